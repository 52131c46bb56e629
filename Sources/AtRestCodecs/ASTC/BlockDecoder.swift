import AtRestSupport

/// Decodes blocks of one footprint. It keeps its working memory, and what it has worked out about each block mode.
final class BlockDecoder {
  /// The first nine bits of a block of one colour, which the specification calls a void extent.
  private static let flatBlockMark = 0x1FC

  private let footprint: ASTC.Footprint
  @exclusivity(unchecked) private var gridsByMode = [WeightGrid?](repeating: nil, count: 1 << BlockMode.bitCount)
  @exclusivity(unchecked) private var lastBlock: Block?

  private let memory: ByteBuffer
  private let storedWeights: MutableBytes
  private let colourValues: MutableBytes
  // Each of these has an entry for every pixel.
  private let firstPlane: MutableBytes
  private let secondPlane: MutableBytes
  private let partitions: MutableBytes
  private let tile: MutableBytes

  init(_ footprint: ASTC.Footprint) {
    let tileLength = footprint.pixelCount * RGBA.bytesPerPixel
    let length = BlockMode.mostWeights + ColourLayout.mostValues + 3 * footprint.pixelCount + tileLength
    self.footprint = footprint
    memory = ByteBuffer(capacity: length)
    memory.append(atMost: length) { $0.count }
    var free = memory.mutableBytes
    func take(_ count: Int) -> MutableBytes {
      defer { free = free.from(count) }
      return free.upTo(count)
    }
    storedWeights = take(BlockMode.mostWeights)
    colourValues = take(ColourLayout.mostValues)
    firstPlane = take(footprint.pixelCount)
    secondPlane = take(footprint.pixelCount)
    partitions = take(footprint.pixelCount)
    tile = take(tileLength)
  }

  /// The block's pixels, which are valid until the next call.
  func pixels(of block: Block) -> Bytes {
    if block == lastBlock { return tile.bytes }
    lastBlock = block
    let isFlat = block.bits(at: 0, count: 9) == Self.flatBlockMark
    if isFlat, Self.hasLegalExtent(block) {
      paintFlat(block)
    } else if let grid = grid(of: block), let layout = ColourLayout(block, mode: grid.mode) {
      readWeights(of: block, on: grid)
      paintPartitions(of: block, layout)
    } else {
      fill(red: 255, green: 0, blue: 255, alpha: 255)
    }
    return tile.bytes
  }

  /// A flat block says how far its colour reaches. Nothing here uses that, but a wrong extent makes the block illegal.
  private static func hasLegalExtent(_ block: Block) -> Bool {
    func bound(_ index: Int) -> Int { block.bits(at: 12 + 13 * index, count: 13) }
    guard block.bits(at: 10, count: 2) == 3 else { return false }
    let isUnstated = block.bits(at: 12, count: 52).nonzeroBitCount == 52
    return isUnstated || (bound(0) < bound(1) && bound(2) < bound(3))
  }

  private func paintFlat(_ block: Block) {
    let isHDR = block.bits(at: 9, count: 1) == 1
    func channel(_ index: Int) -> UInt8 {
      let value = block.bits(at: 64 + 16 * index, count: 16)
      return isHDR ? ChannelScale.byte(ofHalf: value) : ChannelScale.byte(ofLinear: value)
    }
    fill(red: channel(0), green: channel(1), blue: channel(2), alpha: channel(3))
  }

  private func fill(red: UInt8, green: UInt8, blue: UInt8, alpha: UInt8) {
    for pixel in 0..<footprint.pixelCount { set(pixel, red: red, green: green, blue: blue, alpha: alpha) }
  }

  @inline(__always) private func set(_ pixel: Int, red: UInt8, green: UInt8, blue: UInt8, alpha: UInt8) {
    let low = UInt32(red) | UInt32(green) << 8
    let high = UInt32(blue) | UInt32(alpha) << 8
    tile.store(littleEndian: low | high << 16, at: pixel &* RGBA.bytesPerPixel)
  }

  private func grid(of block: Block) -> WeightGrid? {
    let bits = block.bits(at: 0, count: BlockMode.bitCount)
    if gridsByMode[bits] == nil, let mode = BlockMode(bits, footprint: footprint) {
      gridsByMode[bits] = WeightGrid(mode, footprint: footprint)
    }
    return gridsByMode[bits]
  }

  private func readWeights(of block: Block, on grid: WeightGrid) {
    let stored = storedWeights.upTo(grid.mode.weightCount)
    grid.mode.quantization.read(block.reversed, at: 0, into: stored)
    grid.stretch(stored.bytes, plane: 0, into: firstPlane)
    if grid.mode.planeCount == 2 { grid.stretch(stored.bytes, plane: 1, into: secondPlane) }
  }

  private func paintPartitions(of block: Block, _ layout: ColourLayout) {
    if layout.partitionCount == 1 {
      partitions.fill(with: 0)
    } else {
      PartitionPattern(block, count: layout.partitionCount).assign(footprint, into: partitions)
    }
    layout.quantization.read(block, at: layout.start, into: colourValues.upTo(layout.valueCount))
    var values = colourValues.bytes
    for partition in 0..<layout.partitionCount {
      let mode = layout.endpointMode(of: partition)
      let count = Endpoints.valueCount(mode: mode)
      paint(partition, between: Endpoints.decode(values.upTo(count), mode: mode), layout)
      values = values.from(count)
    }
  }

  private func paint(_ partition: Int, between endpoints: Endpoints, _ layout: ColourLayout) {
    func weights(_ channel: Int) -> MutableBytes { channel == layout.secondPlaneChannel ? secondPlane : firstPlane }
    let (red, green, blue, alpha) = (weights(0), weights(1), weights(2), weights(3))
    let (first, second) = (endpoints.first, endpoints.second)
    for pixel in 0..<footprint.pixelCount where Int(partitions[pixel]) == partition {
      set(
        pixel,
        red: endpoints.colourScale.blend(first.red, second.red, weight: red[pixel]),
        green: endpoints.colourScale.blend(first.green, second.green, weight: green[pixel]),
        blue: endpoints.colourScale.blend(first.blue, second.blue, weight: blue[pixel]),
        alpha: endpoints.alphaScale.blend(first.alpha, second.alpha, weight: alpha[pixel]))
    }
  }
}
