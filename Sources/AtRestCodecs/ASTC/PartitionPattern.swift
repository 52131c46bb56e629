import AtRestSupport

/// Divides a block's pixels among its partitions.
///
/// A hash of the block's seed gives each partition a sawtooth ramp, and a pixel goes to the ramp that is highest there.
struct PartitionPattern {
  private struct Ramp {
    var slopeX = 0
    var slopeY = 0
    var offset = 0

    func height(x: Int, y: Int) -> Int { (slopeX &* x &+ slopeY &* y &+ offset) & 63 }
  }

  private let seed: Int
  private let count: Int
  private let hash: Int

  /// For two partitions or more.
  init(_ block: Block, count: Int) {
    seed = block.bits(at: 13, count: 10)
    self.count = count
    hash = Int(Self.scramble(UInt32(seed + (count - 1) * 1024)))
  }

  /// Writes the number of each pixel's partition.
  func assign(_ footprint: ASTC.Footprint, into partitions: MutableBytes) {
    let scale = footprint.pixelCount < 31 ? 2 : 1
    let ramps = (ramp(0), ramp(1), ramp(2), ramp(3))
    for row in 0..<footprint.height {
      for column in 0..<footprint.width {
        var highest = -1
        func consider(_ ramp: Ramp, of partition: UInt8) {
          let height = ramp.height(x: column &* scale, y: row &* scale)
          guard height > highest else { return }
          highest = height
          partitions[row &* footprint.width &+ column] = partition
        }
        consider(ramps.0, of: 0)
        consider(ramps.1, of: 1)
        consider(ramps.2, of: 2)
        consider(ramps.3, of: 3)
      }
    }
  }

  /// A partition that the block does not have gets a flat ramp, which never wins.
  private func ramp(_ partition: Int) -> Ramp {
    guard partition < count else { return Ramp() }
    let seedShift = seed.bit(1) == 1 ? 4 : 5
    let countShift = count == 3 ? 6 : 5
    let isOdd = seed.bit(0) == 1
    let x = hash.bits(at: 8 * partition, count: 4)
    let y = hash.bits(at: 8 * partition + 4, count: 4)
    return Ramp(
      slopeX: (x * x) &>> (isOdd ? seedShift : countShift), slopeY: (y * y) &>> (isOdd ? countShift : seedShift),
      offset: hash &>> (14 - 4 * partition))
  }

  private static func scramble(_ seed: UInt32) -> UInt32 {
    var value = seed
    value ^= value >> 15
    value &*= 0xEEDE_0891
    value ^= value >> 5
    value &+= value << 16
    value ^= value >> 7
    value ^= value >> 3
    value ^= value << 6
    value ^= value >> 17
    return value
  }
}
