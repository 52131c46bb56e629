import AtRestArchives
import AtRestCodecs
import AtRestReading
import AtRestSupport

/// An ASTC texture in a KTX or AAPL file, the two forms in which iOS keeps snapshots. It borrows the file.
struct Texture {
  let size: PictureSize
  private let footprint: ASTC.Footprint
  private let payload: Bytes
  private let isCompressed: Bool
  /// The orders that the blocks may be in, going by their number.
  private var orders = [BlockOrder.rows]

  static func hasSignature(_ file: Bytes) -> Bool { PictureKind(file)?.isTexture == true }

  /// Whether Apple's frameworks wrote a file that has the signature. A game's tools write plain KTX.
  static func isMadeByApple(_ file: Bytes) -> Bool {
    let metadata = file.from(64).upTo(Int(file.littleEndian(UInt32.self, at: 60)))
    return PictureKind(file) == .aapl || metadata.firstIndex(of: Bytes("Compression_APPLE")) != nil
  }

  init(_ file: Bytes) throws {
    if PictureKind(file) == .aapl { try self.init(aapl: file) } else { try self.init(ktx: file) }
  }

  private init(ktx file: Bytes) throws {
    var reader = try ByteReader(file, at: 60)
    guard file.littleEndian(UInt32.self, at: 12) == 0x0403_0201 else {
      throw ReadError(.unsupported, "a texture that is not little-endian")
    }
    try reader.skip(reader.littleEndian(UInt32.self))
    try reader.skip(4)
    let isCompressed = reader.rest.starts(with: "LZFS")
    try self.init(header: file.from(28), payload: reader.rest.from(isCompressed ? 8 : 0), isCompressed: isCompressed)
  }

  private init(aapl file: Bytes) throws {
    var reader = try ByteReader(file, at: 8)
    var header = Bytes.empty
    while true {
      let length = try reader.littleEndian(UInt32.self)
      let tag = try reader.take(4).string.uppercased()
      let chunk = try reader.take(length)
      if tag == "HEAD" { header = chunk.from(16) }
      if tag == "LZFS" || tag == "ASTC" {
        try self.init(header: header, payload: chunk.from(4), isCompressed: tag == "LZFS")
        if !isCompressed { orders = BlockOrder.possible(for: payload.count / ASTC.bytesPerBlock, in: grid) }
        return
      }
    }
  }

  /// In both forms the header goes on from the format with a base format, the width and the height.
  private init(header: Bytes, payload: Bytes, isCompressed: Bool) throws {
    size = try PictureSize(
      width: header.littleEndian(UInt32.self, at: 8), height: header.littleEndian(UInt32.self, at: 12))
    let format = Int(header.littleEndian(UInt32.self, at: 0))
    let (firstLinear, firstSRGB) = (0x93B0, 0x93D0)
    let index = format - (format >= firstSRGB ? firstSRGB : firstLinear)
    let footprints = ASTC.Footprint.all
    guard footprints.indices.contains(index) else { throw ReadError(.unsupported, "a texture that is not ASTC") }
    footprint = footprints[index]
    self.payload = payload
    self.isCompressed = isCompressed
  }

  private var grid: BlockOrder.Grid {
    BlockOrder.Grid(
      across: (size.width + footprint.width - 1) / footprint.width,
      down: (size.height + footprint.height - 1) / footprint.height)
  }

  /// The blocks, in the order in which they are stored.
  func blocks() throws -> ByteBuffer {
    let length = orders[0].blockCount(in: grid) * ASTC.bytesPerBlock
    let stored = SourceStream(MemorySource(borrowing: payload))
    let stream: any ByteStream = isCompressed ? LZFSEStream(from: stored) : stored
    let blocks = ByteBuffer()
    guard try stream.fill(blocks, to: length) else { throw ReadError.damaged("the texture is cut short") }
    return blocks
  }

  /// Whether all blocks are the same, which leaves no room for anything to be shown.
  static func isUniform(_ blocks: ByteBuffer) -> Bool {
    defer { withExtendedLifetime(blocks) {} }
    return blocks.bytes.from(ASTC.bytesPerBlock) == blocks.bytes.upTo(blocks.count - ASTC.bytesPerBlock)
  }

  /// Nothing in the file is known to say which order it has. The wrong ones leave seams between the blocks.
  func decode(_ blocks: ByteBuffer) throws -> Picture {
    var best = try decode(blocks, in: orders[0])
    for order in orders.dropFirst() {
      let other = try decode(blocks, in: order)
      if seams(in: other) < seams(in: best) { best = other }
    }
    return best
  }

  private func decode(_ blocks: ByteBuffer, in order: BlockOrder) throws -> Picture {
    let rows = order.inRows(blocks, grid: grid)
    defer { withExtendedLifetime(rows) {} }
    let pixels = try withReadErrors {
      try ASTC.decode(rows.bytes, footprint: footprint, width: size.width, height: size.height)
    }
    return Picture(size: size, pixels: pixels)
  }

  /// How much the green changes across the edges of all blocks.
  private func seams(in picture: Picture) -> Int {
    func green(_ x: Int, _ y: Int) -> Int { Int(picture.pixels[(y * size.width + x) * 4 + 1]) }
    var total = 0
    for x in stride(from: footprint.width, to: size.width, by: footprint.width) {
      for y in 0..<size.height { total += abs(green(x, y) - green(x - 1, y)) }
    }
    for y in stride(from: footprint.height, to: size.height, by: footprint.height) {
      for x in 0..<size.width { total += abs(green(x, y) - green(x, y - 1)) }
    }
    return total
  }
}
