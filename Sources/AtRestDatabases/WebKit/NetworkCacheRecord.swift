import AtRestReading
import AtRestSupport

/// One record of WebKit's network cache.
struct NetworkCacheRecord {
  struct Sections {
    let headers: Bytes
    /// Empty if the body is in a file of its own.
    let body: Bytes
    /// Whether the sizes that the record states add up to its length.
    let isWhole: Bool
  }

  private static let hashSize = 20
  /// Both hashes of the key, the time, and the hash of the headers.
  private static let headerSizeOffset = 3 * hashSize + 8
  private static let bodyHashOffset = headerSizeOffset + 8

  /// The site of the page that made the request.
  let partition: WebKitText
  let url: WebKitText
  /// A record that is no response lists the requests that a page went on to make.
  let isResponse: Bool
  /// All that follows the key.
  let rest: Bytes

  /// Needs only the start of the file.
  init?(_ bytes: Bytes) {
    var reader = ByteReader(bytes)
    guard (1..<64).contains(bytes.littleEndian(UInt32.self, at: 0)), (try? reader.skip(4)) != nil,
      let partition = try? reader.persistentText(), let type = try? reader.persistentText().bytes,
      type.equals("Resource") || type.equals("SubResources"), let url = try? reader.persistentText(),
      (try? reader.persistentText()) != nil
    else { return nil }
    (self.partition, self.url, isResponse, rest) = (partition, url, type.equals("Resource"), reader.rest)
  }

  /// In hexadecimal, it names the body's file in `Blobs`.
  var bodyHash: Bytes { rest.from(Self.bodyHashOffset).upTo(Self.hashSize) }

  func sections() throws -> Sections {
    var reader = try ByteReader(rest, at: Self.headerSizeOffset)
    let headerSize = Int(clamping: try reader.littleEndian(UInt64.self))
    try reader.skip(Self.hashSize)
    let bodySize = try reader.littleEndian(UInt64.self)
    let isInline = try reader.byte() == 1
    try reader.skip(Self.hashSize)
    let (headers, body) = (reader.rest.upTo(headerSize), reader.rest.from(headerSize))
    return Sections(
      headers: headers, body: body, isWhole: headers.count == headerSize && body.count == (isInline ? bodySize : 0))
  }
}
