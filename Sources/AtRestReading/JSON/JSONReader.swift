import AtRestModel
import AtRestSupport

/// A JSON document. JSON Lines is left to the text decoder, which numbers the lines and hands each back here.
struct JSONReader: FormatReader {
  let format = Format("JSON", .text)
  var signature: Signature { .firstCharacter("{[ \t\r\n") }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    Self.startsDocument(probe.bytes) && !Self.isOneDocumentALine(probe.bytes)
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    let outcome = try JSONWalker.walk(bytes, with: sink)
    let rest = bytes.from(outcome.consumed)
    guard !outcome.isComplete || !rest.trimmed.isEmpty else { return }
    let line = bytes.upTo(outcome.consumed).occurrences(of: 0x0A) + 1
    // Apps cut long strings short all the time, so only a file counts as damaged.
    if !outcome.isComplete && store != nil {
      sink.report(.damaged("JSON: invalid from line \(line), and read as text from there"))
    }
    let text = Value(rest, .bytes, origin: Value.Origin(offset: outcome.consumed, line: line))
    try sink.visit(salvaging: text, isText: text.isText)
  }

  /// Where the first object with a quoted key starts in free text.
  static func firstObject(in text: Bytes, from start: Int) -> Int? {
    var position = start
    while let brace = text.firstIndex(of: UInt8(ascii: "{"), from: position) {
      if startsObject(text.from(brace)) { return brace }
      position = brace + 1
    }
    return nil
  }

  /// Looks as far as the first value, since log lines start with brackets too.
  private static func startsDocument(_ text: Bytes) -> Bool {
    let start = text.skip(from: 0, while: { $0.isWhitespace })
    guard text[start] == "[" else { return startsObject(text.from(start)) }
    let first = text.skip(from: start) { $0 == "[" || $0.isWhitespace }
    if text[first] == "\"" || text[first] == "{" { return true }
    let end = text.skip(from: first, while: JSONWalker.isInLiteral)
    return end > first && text[text.skip(from: end, while: { $0.isWhitespace })] == ","
  }

  private static func startsObject(_ text: Bytes) -> Bool {
    let quote = text.skip(from: 1, while: { $0.isWhitespace })
    guard text[0] == "{", text[quote] == "\"", let key = JSONWalker.string(in: text.upTo(4096), at: quote) else {
      return false
    }
    return text[text.skip(from: key.end, while: { $0.isWhitespace })] == ":"
  }

  private static func isOneDocumentALine(_ text: Bytes) -> Bool {
    guard let newline = text.firstIndex(of: 0x0A) else { return false }
    let last = text[text.skipBack(from: newline, while: { $0.isWhitespace }) - 1]
    let next = text.skip(from: newline, while: { $0.isWhitespace })
    return (last == "}" || last == "]") && next < text.count && text[next] != "," && text[next] != "]"
      && text[next] != "}"
  }
}
