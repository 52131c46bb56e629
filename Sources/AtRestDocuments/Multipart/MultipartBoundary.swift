import AtRestSupport

/// The line that separates the parts of a multipart body (RFC 2046, section 5.1.1).
struct MultipartBoundary {
  /// Two hyphens, up to 70 characters and the end of the line, with room for writers that overdo it.
  private static let longestLine = 128

  /// With its two leading hyphens.
  let text: Bytes
  /// Where the first part starts.
  let end: Int

  /// A body that is kept apart from its headers names its boundary only by starting with it.
  init?(startOf bytes: Bytes) {
    let start = bytes.starts(with: "\r\n") ? 2 : 0
    guard bytes[start] == "-", bytes[start + 1] == "-",
      let newline = bytes.upTo(Self.longestLine).firstIndex(of: 0x0A, from: start),
      bytes.from(newline + 1).startsIgnoringCase(with: Bytes("Content-"))
    else { return nil }
    text = bytes.slice(start, newline).trimmed
    end = start + text.count
    guard text.count > 2 else { return nil }
  }

  /// How many bytes at the end of a piece may turn out to belong to a boundary.
  var reach: Int { text.count + 4 }

  /// The next boundary, with the line break before it.
  func first(in bytes: Bytes) -> Range<Int>? {
    var position = 0
    while let newline = bytes.firstIndex(of: 0x0A, from: position) {
      position = newline + 1
      guard bytes.from(position).starts(with: text) else { continue }
      // The boundary of a nested body may start with this one.
      let end = position + text.count
      if bytes[end].isWhitespace || bytes.from(end).starts(with: "--") {
        return (bytes[newline - 1] == "\r" ? newline - 1 : newline)..<end
      }
    }
    return nil
  }
}
