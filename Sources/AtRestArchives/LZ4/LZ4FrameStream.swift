import AtRestReading
import AtRestSupport
import CLZ4

/// The decompressed content of an LZ4 frame. Frames that follow one another are joined.
///
/// liblz4 gives nothing of the block in which it meets damage.
final class LZ4FrameStream: ByteStream {
  private static let magic: StaticString = "\u{4}\"M\u{18}"
  private static let shortestHeader = 7

  private let input: BlockInput
  private var context: OpaquePointer?
  /// What liblz4 asks for next, or 0 after a frame. Given no more, it hands over the content before it tests a checksum.
  private var wanted = shortestHeader
  private(set) var consumedCount = 0

  static func hasSignature(_ bytes: Bytes) -> Bool {
    bytes.starts(with: magic) && bytes[4] & 0xC2 == 0x40 && bytes[5] & 0xCF == 0x40
  }

  init(from stream: any ByteStream) {
    input = BlockInput(stream)
    let status = LZ4F_createDecompressionContext(&context, UInt32(LZ4F_VERSION))
    guard LZ4F_isError(status) == 0 else { fatalError("out of memory") }
  }

  deinit { LZ4F_freeDecompressionContext(context) }

  func read(into buffer: MutableBytes) throws -> Int {
    while buffer.count > 0 {
      if wanted == 0 {
        guard try input.continues(with: Self.magic) else { return 0 }
        wanted = Self.shortestHeader
      }
      let offered = input.peek(wanted)
      var consumed = offered.count
      var produced = buffer.count
      let hint = LZ4F_decompress(context, buffer.pointer, &produced, offered.pointer, &consumed, nil)
      guard LZ4F_isError(hint) == 0 else { throw ReadError.corruptBlock }
      _ = try input.take(consumed)
      consumedCount += consumed
      wanted = hint
      if produced > 0 { return produced }
      if consumed == 0 && hint != 0 { throw input.shortage }
    }
    return 0
  }
}
