/// What the first bits of a block say about its weights.
struct BlockMode {
  static let bitCount = 11
  static let mostWeights = 64

  let gridWidth: Int
  let gridHeight: Int
  /// A second plane gives one channel weights of its own.
  let planeCount: Int
  let quantization: Quantization

  var weightCount: Int { gridWidth * gridHeight * planeCount }
  var weightBitCount: Int { quantization.sequence.bitCount(of: weightCount) }

  /// Fails for a mode that is reserved, or illegal for the footprint.
  init?(_ mode: Int, footprint: ASTC.Footprint) {
    let hasLargeGrid = mode & 3 == 0
    let precision = mode.bits(at: hasLargeGrid ? 2 : 0, count: 2) << 1 | mode.bit(4)
    guard precision >= 2, let grid = hasLargeGrid ? Self.largeGrid(mode) : Self.smallGrid(mode) else { return nil }
    // One layout spends the bits of both flags on its height.
    let hasFlags = !(hasLargeGrid && mode.bits(at: 7, count: 2) == 2)
    let isFine = hasFlags && mode.bit(9) == 1

    gridWidth = grid.width
    gridHeight = grid.height
    planeCount = hasFlags ? 1 + mode.bit(10) : 1
    quantization = Quantization.ofWeights[precision - 2 + (isFine ? 6 : 0)]
    guard gridWidth <= footprint.width, gridHeight <= footprint.height else { return nil }
    guard weightCount <= Self.mostWeights, weightBitCount >= 24, weightBitCount <= 96 else { return nil }
  }

  private static func smallGrid(_ mode: Int) -> (width: Int, height: Int) {
    let first = mode.bits(at: 5, count: 2)
    let second = mode.bits(at: 7, count: 2)
    switch mode.bits(at: 2, count: 2) {
    case 0: return (second + 4, first + 2)
    case 1: return (second + 8, first + 2)
    case 2: return (first + 2, second + 8)
    default: return second < 2 ? (first + 2, second + 6) : (second, first + 2)
    }
  }

  private static func largeGrid(_ mode: Int) -> (width: Int, height: Int)? {
    let first = mode.bits(at: 5, count: 2)
    switch mode.bits(at: 7, count: 2) {
    case 0: return (12, first + 2)
    case 1: return (first + 2, 12)
    case 2: return (first + 6, mode.bits(at: 9, count: 2) + 6)
    case 3 where first == 0: return (6, 10)
    case 3 where first == 1: return (10, 6)
    default: return nil
    }
  }
}
