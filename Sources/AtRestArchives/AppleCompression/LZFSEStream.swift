import AtRestReading
import AtRestSupport

/// The decompressed content of an LZFSE stream. Streams that follow one another are joined.
package final class LZFSEStream: ByteStream {
  private let input: BlockInput
  private let output = OutputWindow(reach: 256 << 10)
  private var block: (any CompressedBlock)?

  package init(from stream: any ByteStream) {
    input = BlockInput(stream)
  }

  package func read(into buffer: MutableBytes) throws -> Int { try output.read(into: buffer, decodeMore: decodeMore) }

  private func decodeMore() throws -> Bool {
    if try block?.decodePiece(from: input, into: output) == true { return true }
    block = nil
    let magic = try input.take(4)
    guard magic.starts(with: "bvx") else { throw ReadError.corruptBlock }
    switch Unicode.Scalar(magic[3]) {
    case "-": block = try PlainBlock(from: input)
    case "n": block = try LZVNBlock(from: input)
    case "2": block = try EntropyBlock(from: input)
    case "1": throw ReadError(.unsupported, "an LZFSE block with an unpacked header (bvx1)")
    case "$": return try input.continues(with: "bvx")
    default: throw ReadError.corruptBlock
    }
    return true
  }
}
