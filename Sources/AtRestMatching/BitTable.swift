import AtRestSupport

/// A set of four-byte words that may also hold others, by chance. Asking it touches no reference count, so threads can
/// share it.
struct BitTable: @unchecked Sendable {
  private static let sizes = 12...26

  private let storage: ByteBuffer
  private let bits: Bytes
  private let shift: UInt32

  /// About one other word in `bitsPerWord` passes for a member.
  init(_ words: [UInt32], bitsPerWord: Int) {
    let size = Int.bitWidth - (words.count * bitsPerWord).leadingZeroBitCount
    let clamped = min(max(size, Self.sizes.lowerBound), Self.sizes.upperBound)
    let shift = UInt32(32 - clamped)
    storage = ByteBuffer()
    storage.append(atMost: 1 << (clamped - 3)) { room in
      room.fill(with: 0)
      for slot in words.lazy.map({ Self.slot(of: $0, shift: shift) }) { room[slot >> 3] |= 1 << (slot & 7) }
      return room.count
    }
    self.shift = shift
    bits = storage.bytes
  }

  @inline(__always) func mayHold(_ word: UInt32) -> Bool {
    let slot = Self.slot(of: word, shift: shift)
    // The shift keeps every slot within the table.
    let group = UnsafeRawPointer(bits.pointer).load(fromByteOffset: (slot >> 6) &* 8, as: UInt64.self)
    return UInt64(littleEndian: group) &>> UInt64(truncatingIfNeeded: slot) & 1 != 0
  }

  @inline(__always) private static func slot(of word: UInt32, shift: UInt32) -> Int {
    Int((word &* 0x9E37_79B1) &>> shift)
  }
}
