import AtRestModel
import AtRestReading
import AtRestSupport

/// The wrapping that the records of WebKit's network cache and of Cache Storage share: a key, sizes, and two sections.
struct CacheFile {
  struct Sections {
    let headers: Bytes
    /// Empty if the body is in a file of its own.
    let body: Bytes
    /// Whether the sizes that the record states add up to its length.
    let isWhole: Bool

    func readBody(of format: Format, steps: StaticString, with sink: ValueSink) throws {
      if !body.isEmpty { try sink.at(.part(steps, Bytes("response body"))) { try sink.data(body) } }
      if !isWhole { sink.report(.damaged("\(format.id): its sizes do not add up to its length")) }
    }
  }

  private static let hashSize = 20
  /// Both hashes of the key, the time, and the hash of the headers.
  private static let headerSizeOffset = 3 * hashSize + 8
  private static let bodyHashOffset = headerSizeOffset + 8

  let partition: WebKitText
  let type: WebKitText
  let identifier: WebKitText
  /// All that follows the key.
  private let rest: Bytes

  /// Needs only the start of the file.
  init?(_ bytes: Bytes) {
    var reader = ByteReader(bytes)
    guard (1..<64).contains(bytes.littleEndian(UInt32.self, at: 0)), (try? reader.skip(4)) != nil,
      let partition = try? reader.persistentText(), let type = try? reader.persistentText(),
      let identifier = try? reader.persistentText(), (try? reader.persistentText()) != nil
    else { return nil }
    self.partition = partition
    self.type = type
    self.identifier = identifier
    rest = reader.rest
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
