import AtRestReading
import AtRestSupport

/// The extent of a zstd frame in memory (RFC 8878, section 3.1.1).
///
/// libarchive gives nothing of a small frame that has no end, or that other data follows, so it is shown just the frame.
struct ZstdFrame {
  static let magic: UInt32 = 0xFD2F_B528
  private static let emptyLastBlock: StaticString = "\u{1}\0\0"
  private static let largestBlock = 128 << 10

  /// Up to the end of the last block that is whole.
  let bytes: Bytes
  let isFinished: Bool

  /// Nil unless a frame with a whole block starts here.
  init?(startOf data: Bytes) {
    let descriptor = Int(data[4])
    guard data.littleEndian(UInt32.self, at: 0) == Self.magic, descriptor & 8 == 0 else { return nil }
    let isSingleSegment = descriptor & 0x20 != 0
    let contentSizeField = [isSingleSegment ? 1 : 0, 2, 4, 8][descriptor >> 6]
    let firstBlock = 5 + (isSingleSegment ? 0 : 1) + [0, 1, 2, 4][descriptor & 3] + contentSizeField
    var end = firstBlock
    var isFinished = false
    while !isFinished {
      let header = Int(data.littleEndian(UInt16.self, at: end)) | Int(data[end + 2]) << 16
      let kind = header >> 1 & 3
      let next = end + 3 + (kind == 1 ? 1 : header >> 3)
      guard kind != 3, header >> 3 <= Self.largestBlock, next <= data.count else { break }
      end = next
      isFinished = header & 1 == 1
    }
    guard end > firstBlock else { return nil }
    let checksumSize = isFinished ? descriptor & 4 : 0
    bytes = data.upTo(end + checksumSize)
    self.isFinished = isFinished
  }

  func content(with sink: ValueSink) throws -> any ByteStream {
    try sink.budget.spend(visited: bytes.count + (1 << 10))
    var unread = bytes
    var ending = isFinished ? Bytes.empty : Bytes(Self.emptyLastBlock)
    let input = ClosureStream { buffer in
      if unread.isEmpty { swap(&unread, &ending) }
      let count = buffer.copy(from: unread)
      unread = unread.from(count)
      return count
    }
    return try DecompressingStream(.zstd, from: input)
  }
}

extension ZstdReader: EmbeddedReader {
  func read(startOf bytes: Bytes, with sink: ValueSink) throws -> Int {
    guard let frame = ZstdFrame(startOf: bytes) else { return 0 }
    let content = try frame.content(with: sink)
    try sink.at(.layer(Self.layer)) { try sink.files.read(content) }
    return frame.isFinished ? frame.bytes.count : 0
  }
}
