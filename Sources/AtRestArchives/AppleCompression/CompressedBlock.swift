import AtRestSupport

/// A block that is decoded piece by piece, so that the size it claims never decides how much memory is used.
protocol CompressedBlock {
  /// Returns false once the block is complete.
  mutating func decodePiece(from input: BlockInput, into output: OutputWindow) throws -> Bool
}

/// Bytes that are stored as they are.
struct PlainBlock: CompressedBlock {
  private var remaining: Int

  init(from input: BlockInput) throws {
    remaining = try input.size()
  }

  mutating func decodePiece(from input: BlockInput, into output: OutputWindow) throws -> Bool {
    guard remaining > 0 else { return false }
    let piece = try input.take(atMost: min(remaining, OutputWindow.pieceSize))
    output.buffer.append(piece)
    remaining -= piece.count
    return remaining > 0
  }
}
