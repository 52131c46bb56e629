import AtRestModel
import AtRestSupport

/// Seeds as `NAME=VALUE` lines. Nothing is expanded, and an escape that dialects disagree on is refused.
struct EnvSeeds {
  /// The start of a line, up to its `=`.
  struct Assignment {
    let name: String
    let isExported: Bool
    /// The number of bytes up to and including the sign.
    let length: Int
    /// Whether the sign could be the padding of base64.
    let endsInSigns: Bool

    init?(_ line: String) {
      guard let sign = line.utf8.firstIndex(of: UInt8(ascii: "=")) else { return nil }
      let words = String(decoding: line.utf8[..<sign], as: UTF8.self).split(whereSeparator: \.isWhitespace)
      isExported = words.count > 1 && ["export", "set"].contains(words[0].lowercased())
      name = words.dropFirst(isExported ? 1 : 0).joined(separator: " ")
      guard name.couldBeSeedName else { return nil }
      length = line.utf8[...sign].count
      endsInSigns = line.utf8[sign...].allSatisfy { $0 == "=" || $0.isWhitespace }
    }
  }

  private let collector: SeedCollector
  private var file: SavedText { collector.file }

  init(_ collector: SeedCollector) {
    self.collector = collector
  }

  static func recognizes(_ file: SavedText, hint: SeedFile.Hint) -> Bool {
    let lines = file.lines.map(\.text).filter { !isBlankOrComment($0) }
    let assignments = lines.compactMap(Assignment.init)
    let filled = assignments.filter { !$0.endsInSigns }
    if assignments.contains(where: \.isExported) { return true }
    if hint == .env { return !filled.isEmpty || assignments.contains(where: \.name.isTelltaleSeedName) }
    let isShouted = filled.count > 1 && filled.allSatisfy { !$0.name.contains(where: \.isLowercase) }
    return assignments.count == lines.count && (isShouted || filled.contains(where: \.name.isTelltaleSeedName))
  }

  private static func isBlankOrComment(_ line: String) -> Bool { line.first { !$0.isWhitespace } ?? "#" == "#" }

  func read(hint: SeedFile.Hint) throws {
    var lines = file.lines[...]
    while let line = lines.popFirst() {
      if Self.isBlankOrComment(line.text) { continue }
      guard let assignment = Assignment(line.text) else {
        throw file.error(line: line.number, "expected NAME=VALUE. Give the value a name, or start the line with #.")
      }
      let isMixedCase = assignment.name.contains(where: \.isUppercase) && assignment.name.contains(where: \.isLowercase)
      if hint != .env && !assignment.isExported && isMixedCase {
        collector.warn(line: line.number, "read as NAME=VALUE. Put the line in double quotes if it is one whole value.")
      }
      let rest = Array(line.text.utf8.dropFirst(assignment.length))
      let start = rest.drop(while: \.isWhitespace)
      let value =
        if let quote = start.first, quote == "\"" || quote == "'" {
          try quoted(start.dropFirst(), by: quote, line: line.number, following: &lines)
        } else {
          unquoted(rest, line: line.number)
        }
      if start.first != UInt8(ascii: "'") && value.contains("${") {
        collector.warn(line: line.number, "the value was taken as written: variables are not expanded.")
      }
      try collector.add(name: assignment.name, value: value, line: line.number)
    }
  }

  private func unquoted(_ bytes: [UInt8], line: Int) -> String {
    let comment = bytes.indices.dropFirst().first { bytes[$0] == "#" && bytes[$0 - 1].isWhitespace }
    let text = String(decoding: bytes[..<(comment ?? bytes.count)], as: UTF8.self)
    if comment != nil {
      collector.warn(line: line, "what follows a space and # was taken for a comment. Quote the value to keep it.")
    } else if text != text.withoutOuterSpace {
      collector.warn(line: line, ListSeeds.trimmedSpace)
    }
    return text.withoutOuterSpace
  }

  /// Reads up to the closing quote, which may be on one of the following lines.
  private func quoted(
    _ start: ArraySlice<UInt8>, by quote: UInt8, line: Int, following: inout ArraySlice<SavedText.Line>
  ) throws -> String {
    var (rest, value) = (start, [UInt8]())
    while rest.first != quote {
      guard let byte = rest.popFirst() else {
        guard let next = following.popFirst() else {
          throw file.error(line: line, "a quote is never closed. Close it.")
        }
        value.append(UInt8(ascii: "\n"))
        rest = ArraySlice(next.text.utf8)
        continue
      }
      let escaped = byte == "\\" && quote == "\"" ? rest.first : nil
      if let escaped, #"\$`nrt"#.utf8.contains(escaped) {
        throw file.error(
          line: line,
          "a backslash in double quotes could be an escape or part of the value. Write the value in single quotes, "
            + "exactly as it was typed.")
      }
      value.append(escaped == quote ? rest.removeFirst() : byte)
    }
    guard Self.isBlankOrComment(String(decoding: rest.dropFirst(), as: UTF8.self)) else {
      throw file.error(line: line, "text follows the closing quote. Put the whole value in the other kind of quotes.")
    }
    return String(decoding: value, as: UTF8.self)
  }
}
