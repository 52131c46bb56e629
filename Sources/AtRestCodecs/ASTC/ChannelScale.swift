/// What the numbers in a channel mean. Either kind is blended at 16 bits, and stands for a half-precision float.
enum ChannelScale {
  /// Endpoints of 8 bits, from 0 to 1.
  case linear
  /// Endpoints of 12 bits.
  case logarithmic

  private static let halfOfOne = 0x3C00

  /// The byte that lies `weight` sixty-fourths of the way between two endpoints.
  @inline(__always) func blend(_ first: Int, _ second: Int, weight: UInt8) -> UInt8 {
    let sum = first &* (64 &- Int(weight)) &+ second &* Int(weight)
    switch self {
    case .linear: return Self.byte(ofLinear: (sum &* 257 &+ 32) >> 6)
    case .logarithmic: return Self.byte(ofLogarithm: (sum &* 16 &+ 32) >> 6)
    }
  }

  static func byte(ofLinear value: Int) -> UInt8 {
    // A half has 11 significant bits, and the conversion to it drops the rest.
    let dropped = Int.bitWidth &- (value >> 11).leadingZeroBitCount
    let kept = (value &>> dropped) &<< dropped
    return UInt8(truncatingIfNeeded: (kept &* 255 &+ 0x8000) >> 16)
  }

  /// Takes the bits of a half, since `Float16` is missing on Intel Macs.
  static func byte(ofHalf half: Int) -> UInt8 {
    if half.bit(15) == 1 { return 0 }
    if half >= halfOfOne { return 255 }
    // A subnormal is misread here, but rounds to 0 either way.
    let significand = 0x400 | half & 0x3FF
    let shift = 25 - half >> 10
    return UInt8(truncatingIfNeeded: (significand * 255 + 1 &<< (shift - 1)) &>> shift)
  }

  /// Three straight lines approximate the curve between one power of two and the next.
  @inline(never) private static func byte(ofLogarithm value: Int) -> UInt8 {
    let fraction = value & 0x7FF
    let curved =
      switch fraction {
      case ..<512: 3 * fraction
      case ..<1536: 4 * fraction - 512
      default: 5 * fraction - 2048
      }
    return byte(ofHalf: (value >> 11) << 10 | curved >> 3)
  }
}
