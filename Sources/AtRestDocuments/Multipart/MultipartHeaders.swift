import AtRestReading
import AtRestSupport

/// The headers of one part of a multipart body.
struct MultipartHeaders {
  private static let longest = 16 << 10

  /// Up to the start of the content. Empty if no blank line ends them.
  private(set) var text = Bytes.empty
  /// The name of the form's field, unless it is too long for a location.
  private(set) var name: Bytes?

  /// `part` starts just after a boundary, so with the end of that line.
  init(startOf part: Bytes) {
    let head = part.upTo(Self.longest)
    guard var start = head.firstIndex(of: 0x0A), head.upTo(start).trimmed.isEmpty else { return }
    var disposition = Bytes.empty
    while let end = head.firstIndex(of: 0x0A, from: start + 1) {
      let line = head.slice(start, end).trimmed
      if line.isEmpty {
        text = head.upTo(end + 1)
        name = Self.fieldName(in: disposition).flatMap { (1...RowKey.longest).contains($0.count) ? $0 : nil }
        return
      }
      if line.startsIgnoringCase(with: Bytes("Content-Disposition:")) { disposition = line }
      start = end
    }
  }

  private static func fieldName(in disposition: Bytes) -> Bytes? {
    var rest = disposition
    while let semicolon = rest.firstIndex(of: UInt8(ascii: ";")) {
      rest = rest.from(semicolon + 1).trimmed
      guard rest.startsIgnoringCase(with: Bytes("name=")) else { continue }
      let value = rest.from(5)
      if value[0] == "\"" { return value.slice(1, value.skip(from: 1) { $0 != "\"" }) }
      return value.upTo(value.skip(from: 0) { $0 != ";" })
    }
    return nil
  }
}
