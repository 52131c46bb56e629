import AtRestSupport

/// Cuts a JSON array of objects into its elements, so that damage to one of them costs no other.
enum JSONObjectBounds {
  /// The object that the text starts with, going by its brackets alone.
  static func object(startingAt text: Bytes) throws(BrokenItem) -> Bytes {
    guard text.isEmpty || text[0] == "{" else { throw BrokenItem(cause: "it is not a JSON object") }
    var depth = 0
    var position = 0
    while position < text.count {
      switch text[position] {
      case "{", "[": depth += 1
      case "}", "]": depth -= 1
      case "\"": position = end(ofStringAt: position, in: text)
      default: break
      }
      position += 1
      if depth == 0 { return text.upTo(position) }
    }
    throw BrokenItem(cause: "it is cut short, or lacks a quote or a bracket")
  }

  /// Where the next element of an array seems to start, after the first byte. It trusts no quote or bracket before it.
  static func startOfNextObject(in text: Bytes) -> Int? {
    var position = 0
    while let brace = text.firstIndex(of: UInt8(ascii: "{"), from: position + 1) {
      let before = text[text.skipBack(from: brace, while: \.isWhitespace) - 1]
      let after = text[text.skip(from: brace + 1, while: \.isWhitespace)]
      if after == "\"" && (before == "," || before == "[") { return brace }
      position = brace
    }
    return nil
  }

  /// The closing quote, or the end of the line if there is none.
  private static func end(ofStringAt start: Int, in text: Bytes) -> Int {
    var position = start + 1
    while position < text.count, text[position] != "\"", text[position] != "\n" {
      position += text[position] == "\\" ? 2 : 1
    }
    return position
  }
}
