import AtRestReading
import AtRestSupport
import CLZ4

/// One block of LZ4, without any framing.
enum LZ4Block {
  /// No block expands further.
  static let highestRatio = 255
  /// liblz4 refuses a copy near the end of its room, where another encoder may have put one.
  static let spareRoom = 64

  /// Returns how many bytes it wrote. `history` is what came before the block.
  static func decompress(_ payload: Bytes, after history: Bytes = .empty, into room: MutableBytes) throws -> Int {
    let count = LZ4_decompress_safe_usingDict(
      UnsafeRawPointer(payload.pointer).assumingMemoryBound(to: CChar.self),
      UnsafeMutableRawPointer(room.pointer).assumingMemoryBound(to: CChar.self),
      Int32(clamping: payload.count), Int32(clamping: room.count),
      UnsafeRawPointer(history.pointer).assumingMemoryBound(to: CChar.self), Int32(history.count))
    guard count >= 0 else { throw ReadError.corruptBlock }
    return Int(count)
  }
}
