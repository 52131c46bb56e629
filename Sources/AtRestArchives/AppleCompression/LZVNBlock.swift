import AtRestReading
import AtRestSupport

/// A `bvxn` block: opcodes that each give some literals and a copy. Apple uses it for short inputs.
struct LZVNBlock: CompressedBlock {
  /// Two bytes of opcode and 271 literals.
  private static let longestInstruction = 273

  private var missingOutput: Int
  private var unreadPayload: Int
  private var distance = 0

  init(from input: BlockInput) throws {
    missingOutput = try input.size()
    unreadPayload = try input.size()
  }

  mutating func decodePiece(from input: BlockInput, into output: OutputWindow) throws -> Bool {
    var reader = ByteReader(input.peek(min(unreadPayload, 4 << 10)))
    var hasMore = true
    repeat {
      hasMore = try decodeInstruction(&reader, into: output)
    } while hasMore && output.hasRoom && reader.remaining >= Self.longestInstruction
    unreadPayload -= try input.take(reader.offset).count
    guard hasMore || (missingOutput == 0 && unreadPayload == 0) else { throw ReadError.corruptBlock }
    return hasMore
  }

  /// Returns false at the end marker.
  private mutating func decodeInstruction(_ reader: inout ByteReader, into output: OutputWindow) throws -> Bool {
    let opcode = Int(try reader.byte())
    var (literalCount, copyCount) = (0, 0)
    switch opcode {
    case 0x06:
      try reader.skip(7)
      return false
    case 0x0E, 0x16: break
    case 0x1E, 0x26, 0x2E, 0x36, 0x3E, 0x70...0x7F, 0xD0...0xDF: throw ReadError.corruptBlock
    case 0xE0: literalCount = Int(try reader.byte()) + 16
    case 0xE1...0xEF: literalCount = opcode & 15
    case 0xF0: copyCount = Int(try reader.byte()) + 16
    case 0xF1...0xFF: copyCount = opcode & 15
    case 0xA0...0xBF:
      let operand = Int(try reader.littleEndian(UInt16.self))
      literalCount = (opcode >> 3) & 3
      copyCount = (opcode & 7) * 4 + (operand & 3) + 3
      distance = operand >> 2
    default:
      literalCount = opcode >> 6
      copyCount = ((opcode >> 3) & 7) + 3
      switch opcode & 7 {
      case 7: distance = Int(try reader.littleEndian(UInt16.self))
      case 6: break
      case let high: distance = high * 256 + Int(try reader.byte())
      }
    }
    missingOutput -= literalCount + copyCount
    guard missingOutput >= 0 else { throw ReadError.corruptBlock }
    // Literals that are cut short are still content.
    output.buffer.append(reader.rest.upTo(literalCount))
    try reader.skip(literalCount)
    try output.copy(copyCount, distance: distance)
    return true
  }
}
