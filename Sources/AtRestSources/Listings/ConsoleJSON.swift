import AtRestInput
import AtRestSupport

/// JSON among what Frida's console prints around it.
enum ConsoleJSON {
  /// The text with all but its JSON blanked, so that lines keep their numbers.
  static func isolated(in text: SavedText) throws -> SavedText {
    var json: [UInt8] = []
    var depth = 0
    var unclosedLine: Int?
    for line in text.lines {
      try line.text.withBytes { whole in
        let bytes = withoutPrompt(whole.trimmed)
        if let unclosedLine, bytes[0] == "{" { throw brokenRecord(at: unclosedLine, in: text) }
        unclosedLine = nil
        if depth > 0 || startsJSON(bytes) {
          let startsRecord = depth == 0 && bytes[0] == "{"
          depth = max(0, depth + nesting(of: bytes))
          if startsRecord && depth == 1 { unclosedLine = line.number }
          json += bytes
        } else if isPartOfRecord(bytes) {
          throw brokenRecord(at: line.number, in: text)
        }
      }
      json.append(0x0A)
    }
    return try SavedText(json, name: text.name)
  }

  private static func brokenRecord(at line: Int, in text: SavedText) -> any Error {
    text.error(line: line, "a record is cut short. Put each on one line, from { to }, or capture the listing again.")
  }

  /// Output can follow a prompt, such as `[iPhone::App ]-> `, on its line.
  private static func withoutPrompt(_ line: Bytes) -> Bytes {
    guard line[0] == "[", !startsJSON(line), let arrow = line.firstIndex(of: Bytes("]->")) else { return line }
    return line.from(arrow + 3).trimmed
  }

  private static func startsJSON(_ line: Bytes) -> Bool {
    let next = line.from(1).trimmed
    return line[0] == "{" || (line[0] == "[" && (next.isEmpty || next[0] == "{" || next[0] == "\""))
  }

  private static func isPartOfRecord(_ line: Bytes) -> Bool {
    let keys = [Bytes(#""path""#), Bytes(#""protection""#), Bytes(#""excludedFromBackup""#)]
    return line[0] != "#" && !line.starts(with: "//") && keys.contains { line.firstIndex(of: $0) != nil }
  }

  /// How many more brackets the line opens than it closes.
  private static func nesting(of line: Bytes) -> Int {
    var (depth, index, isInString) = (0, 0, false)
    while index < line.count {
      switch line[index] {
      case "\\": index += 1
      case "\"": isInString.toggle()
      case "{", "[": depth += isInString ? 0 : 1
      case "}", "]": depth -= isInString ? 0 : 1
      default: break
      }
      index += 1
    }
    return depth
  }
}
