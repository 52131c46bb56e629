import AtRestReading
import AtRestSources
import AtRestSupport

/// Finds the quoted strings of a script. Each quote is judged by what stands around it, and not by a lexer, which one
/// regular expression with a quote in it would lead astray for the rest of a minified file.
enum ScriptLiterals {
  /// Six bytes of escape for each of the text's.
  private static let longestSpelling = 6 * Literal.lengths.upperBound
  private static let neighbourhood = 40
  private static let keywords: [StaticString] = ["return", "case", "default", "yield"]

  static func find(in window: FileWindow, _ receive: Literal.Receiver) throws {
    let script = window.bytes
    let unescaped = ByteBuffer()
    defer { withExtendedLifetime(unescaped) {} }
    var lastEnd = -1
    for index in window.own where script[index] == "\"" || script[index] == "'" || script[index] == "`" {
      guard mayOpen(script, at: index), let end = closingQuote(script, of: index), mayFollow(script[end + 1]) else {
        continue
      }
      var text = script.slice(index + 1, end)
      unescaped.removeAll()
      if Escaping.backslash.decode(text, into: unescaped) { text = unescaped.bytes }
      // What starts at a closing quote is most likely the code between two strings.
      let kind: Literal.Kind = index == lastEnd ? .guess : .string
      if kind == .string { lastEnd = end }
      guard Literal.lengths.contains(text.count) else { continue }
      var literal = Literal(text, at: window.offset + index + 1, kind)
      literal.name = script.nameAssigned(before: index) ?? .empty
      literal.before = script.slice(index - neighbourhood, index)
      try receive(literal)
    }
  }

  private static func mayOpen(_ script: Bytes, at index: Int) -> Bool {
    let previous = script[index - 1]
    if previous.isLetter { return keywords.contains { script.upTo(index).endsIgnoringCase(with: $0) } }
    return index == 0 || previous.isWhitespace || Bytes("(,=:[?+{;&|>").firstIndex(of: previous) != nil
  }

  private static func mayFollow(_ byte: UInt8) -> Bool {
    byte == 0 || byte.isWhitespace || Bytes("),;:]}+.?|&=!>/").firstIndex(of: byte) != nil
  }

  private static func closingQuote(_ script: Bytes, of opening: Int) -> Int? {
    let limit = min(script.count, opening + longestSpelling + 2)
    var index = opening + 1
    while index < limit, script[index] != "\n" {
      if script[index] == script[opening] { return index }
      index += script[index] == "\\" ? 2 : 1
    }
    return nil
  }
}
