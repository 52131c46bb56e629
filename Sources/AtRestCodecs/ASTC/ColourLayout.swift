/// Where a block keeps its endpoint colours, and in what form.
struct ColourLayout {
  static let mostValues = 18

  let partitionCount: Int
  let start: Int
  let valueCount: Int
  let quantization: Quantization
  /// The channel that takes its weights from the second plane, counting red as 0.
  let secondPlaneChannel: Int?
  /// Four bits for each partition.
  private let endpointModes: Int

  /// Fails for an illegal block.
  init?(_ block: Block, mode: BlockMode) {
    partitionCount = block.bits(at: 11, count: 2) + 1
    guard partitionCount < 4 || mode.planeCount == 1 else { return nil }
    start = partitionCount == 1 ? 17 : 29

    // Fields that only some blocks have lie just below the weights.
    var end = Block.bitCount - mode.weightBitCount
    let selector = block.bits(at: 23, count: 2)
    if partitionCount == 1 {
      endpointModes = block.bits(at: 13, count: 4)
    } else if selector == 0 {
      endpointModes = block.bits(at: 25, count: 4) * 0x1111
    } else {
      let extraBits = 3 * partitionCount - 4
      end -= extraBits
      let field = block.bits(at: end, count: extraBits) << 4 | block.bits(at: 25, count: 4)
      endpointModes = Self.mixedModes(field, lowestClass: selector - 1, count: partitionCount)
    }
    if mode.planeCount == 2 { end -= 2 }
    secondPlaneChannel = mode.planeCount == 2 ? block.bits(at: end, count: 2) : nil

    var count = 0
    for partition in 0..<partitionCount {
      count += Endpoints.valueCount(mode: endpointModes.bits(at: 4 * partition, count: 4))
    }
    guard count <= Self.mostValues, let fitting = Quantization.ofColours(count: count, within: end - start) else {
      return nil
    }
    valueCount = count
    quantization = fitting
  }

  func endpointMode(of partition: Int) -> Int { endpointModes.bits(at: 4 * partition, count: 4) }

  /// The field has a bit for each partition that raises its class, then two bits for each that pick within the class.
  private static func mixedModes(_ field: Int, lowestClass: Int, count: Int) -> Int {
    var modes = 0
    for partition in 0..<count {
      let modeClass = lowestClass + field.bit(partition)
      let mode = modeClass << 2 | field.bits(at: count + 2 * partition, count: 2)
      modes |= mode &<< (4 * partition)
    }
    return modes
  }
}
