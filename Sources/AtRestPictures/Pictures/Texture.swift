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
      let tag = try reader.take(4)
      let chunk = try reader.take(length)
      if tag.equals("HEAD") { header = chunk.from(16) }
      if tag.equals("LZFS") || tag.equals("astc") {
        try self.init(header: header, payload: chunk.from(4), isCompressed: tag.equals("LZFS"))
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

  /// The blocks, row by row.
  func blocks() throws -> ByteBuffer {
    let across = (size.width + footprint.width - 1) / footprint.width
    let down = (size.height + footprint.height - 1) / footprint.height
    let length = across * down * ASTC.bytesPerBlock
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

  func decode(_ blocks: ByteBuffer) throws -> Picture {
    defer { withExtendedLifetime(blocks) {} }
    let pixels = try withReadErrors {
      try ASTC.decode(blocks.bytes, footprint: footprint, width: size.width, height: size.height)
    }
    return Picture(size: size, pixels: pixels)
  }
}
