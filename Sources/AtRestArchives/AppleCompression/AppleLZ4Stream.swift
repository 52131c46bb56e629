import AtRestReading
import AtRestSupport

/// The decompressed content of LZ4 blocks in Apple's framing. Streams that follow one another are joined.
///
/// liblz4 decompresses a block at once, and gives nothing of the block in which it meets damage.
package final class AppleLZ4Stream: ByteStream {
  private static let reach = 64 << 10
  private static let largestBlock = 16 << 20

  private let input: BlockInput
  private let output = OutputWindow(reach: reach)
  private var plainBlock: PlainBlock?

  package init(from stream: any ByteStream) {
    input = BlockInput(stream)
  }

  package func read(into buffer: MutableBytes) throws -> Int { try output.read(into: buffer, decodeMore: decodeMore) }

  private func decodeMore() throws -> Bool {
    if try plainBlock?.decodePiece(from: input, into: output) == true { return true }
    plainBlock = nil
    let magic = try input.take(4)
    guard magic.starts(with: "bv4") else { throw ReadError.corruptBlock }
    switch Unicode.Scalar(magic[3]) {
    case "-": plainBlock = try PlainBlock(from: input)
    case "1": try decodeBlock()
    case "$": return try input.continues(with: "bv4")
    default: throw ReadError.corruptBlock
    }
    return true
  }

  private func decodeBlock() throws {
    let (size, payloadSize) = (try input.size(), try input.size())
    guard size <= LZ4Block.highestRatio * payloadSize else { throw ReadError.corruptBlock }
    guard max(size, payloadSize) <= Self.largestBlock else {
      throw ReadError(.unsupported, "an LZ4 block of more than \(Self.largestBlock >> 20) MiB")
    }
    let payload = try input.take(payloadSize)
    let written = try output.buffer.append(atMost: size + LZ4Block.spareRoom) { room in
      let history = output.buffer.bytes.from(output.buffer.count - Self.reach)
      return try LZ4Block.decompress(payload, after: history, into: room)
    }
    guard written == size else { throw ReadError.corruptBlock }
  }
}
