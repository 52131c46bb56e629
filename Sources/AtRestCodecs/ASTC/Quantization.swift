import AtRestSupport

/// A number of levels that weights or colour values are stored in, with the value that each level stands for.
final class Quantization: Sendable {
  /// Weights run from 0 to 64. A block mode picks one of these by its index.
  static let ofWeights = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32].map { levels in
    Quantization(levels: levels, value: weight)
  }
  /// Colour values run from 0 to 255. The finest comes first.
  private static let ofColours = [256, 192, 160, 128, 96, 80, 64, 48, 40, 32, 24, 20, 16, 12, 10, 8, 6].map { levels in
    Quantization(levels: levels, value: colour)
  }

  let sequence: IntegerSequence
  private let values: [Int]

  private init(levels: Int, value: (_ level: Int, _ levels: Int) -> Int) {
    sequence = IntegerSequence(levels: levels)
    values = table(count: levels) { value($0, levels) }
  }

  /// A block does not state how its colours are stored: they take the finest form that fits.
  static func ofColours(count: Int, within bitCount: Int) -> Quantization? {
    ofColours.first { $0.sequence.bitCount(of: count) <= bitCount }
  }

  func read(_ block: Block, at start: Int, into output: MutableBytes) {
    sequence.read(block, at: start, into: output)
    for index in 0..<output.count { output[index] = UInt8(truncatingIfNeeded: values[Int(output[index])]) }
  }

  private static func weight(level: Int, of levels: Int) -> Int {
    if levels == 3 || levels == 5 { return level * 64 / (levels - 1) }
    let value =
      switch levels {
      case 6: scaled(level, of: levels, step: 50, pattern: "0000000")
      case 10: scaled(level, of: levels, step: 28, pattern: "0000000")
      case 12: scaled(level, of: levels, step: 23, pattern: "b000b0b")
      case 20: scaled(level, of: levels, step: 13, pattern: "b0000b0")
      case 24: scaled(level, of: levels, step: 11, pattern: "cb000cb")
      default: repeated(level, of: levels, toFill: 6)
      }
    return value > 32 ? value + 1 : value
  }

  private static func colour(level: Int, of levels: Int) -> Int {
    switch levels {
    case 6: scaled(level, of: levels, step: 204, pattern: "000000000")
    case 10: scaled(level, of: levels, step: 113, pattern: "000000000")
    case 12: scaled(level, of: levels, step: 93, pattern: "b000b0bb0")
    case 20: scaled(level, of: levels, step: 54, pattern: "b0000bb00")
    case 24: scaled(level, of: levels, step: 44, pattern: "cb000cbcb")
    case 40: scaled(level, of: levels, step: 26, pattern: "cb0000cbc")
    case 48: scaled(level, of: levels, step: 22, pattern: "dcb000dcb")
    case 80: scaled(level, of: levels, step: 13, pattern: "dcb0000dc")
    case 96: scaled(level, of: levels, step: 11, pattern: "edcb000ed")
    case 160: scaled(level, of: levels, step: 6, pattern: "edcb0000e")
    case 192: scaled(level, of: levels, step: 5, pattern: "fedcb000f")
    default: repeated(level, of: levels, toFill: 8)
    }
  }

  /// Widens a level that has only plain bits.
  @inline(never) private static func repeated(_ level: Int, of levels: Int, toFill width: Int) -> Int {
    var value = 0
    var length = 0
    while length < width {
      value = value * levels + level
      length += levels.trailingZeroBitCount
    }
    return value &>> (length - width)
  }

  /// Widens a level that has a digit, to one bit fewer than the pattern has.
  ///
  /// The digit counts steps. The pattern places the plain bits, `b` being bit 1. Bit 0 mirrors the result.
  @inline(never) private static func scaled(_ level: Int, of levels: Int, step: Int, pattern: StaticString) -> Int {
    var offset = 0
    for letter in Bytes(pattern) {
      let bit = letter == UInt8(ascii: "0") ? 0 : level.bit(Int(letter - UInt8(ascii: "a")))
      offset = offset * 2 + bit
    }
    let digit = level &>> levels.trailingZeroBitCount
    let value = (digit * step + offset) >> 2
    let highest = (1 &<< (pattern.utf8CodeUnitCount - 1)) - 1
    return level.bit(0) == 1 ? highest - value : value
  }
}
