import AtRestSupport

/// The 128 bits of a block, counted from the lowest bit of its first byte.
struct Block: Equatable {
  static let bitCount = 128

  private let low: UInt64
  private let high: UInt64

  init(_ bytes: Bytes) {
    self.init(low: bytes.littleEndian(UInt64.self, at: 0), high: bytes.littleEndian(UInt64.self, at: 8))
  }

  private init(low: UInt64, high: UInt64) {
    self.low = low
    self.high = high
  }

  /// Weights are stored from the last bit downwards.
  var reversed: Block { Block(low: Self.reverse(high), high: Self.reverse(low)) }

  /// Up to 63 bits, from a position inside the block.
  func bits(at start: Int, count: Int) -> Int {
    // The shift is in two steps because one of 64 would wrap around.
    let word = start < 64 ? low &>> start | (high &<< 1) &<< (63 &- start) : high &>> (start &- 64)
    return Int(truncatingIfNeeded: word).bits(at: 0, count: count)
  }

  private static func reverse(_ word: UInt64) -> UInt64 {
    func swapping(_ word: UInt64, mask: UInt64, distance: UInt64) -> UInt64 {
      (word & mask) &<< distance | (word &>> distance) & mask
    }
    let nibbles = swapping(word.byteSwapped, mask: 0x0F0F_0F0F_0F0F_0F0F, distance: 4)
    let pairs = swapping(nibbles, mask: 0x3333_3333_3333_3333, distance: 2)
    return swapping(pairs, mask: 0x5555_5555_5555_5555, distance: 1)
  }
}

extension Int {
  func bits(at start: Int, count: Int) -> Int { (self &>> start) & ((1 &<< count) &- 1) }
  func bit(_ position: Int) -> Int { (self &>> position) & 1 }

  /// The lowest bits, read as two's complement.
  func signed(bitCount: Int) -> Int { bits(at: 0, count: bitCount) - bit(bitCount - 1) &<< bitCount }
}
