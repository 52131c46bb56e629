import AtRestModel
import AtRestReading

/// A reader for one of the compressions that libarchive undoes.
protocol CompressionReader: StreamingReader {
  static var compression: Compression { get }
  static var layer: StaticString { get }
}

extension CompressionReader {
  var format: Format { Format(Self.layer.description) }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { Self.compression.hasSignature(probe.bytes) }

  func read(_ stream: any ByteStream, with sink: ValueSink) throws {
    try sink.budget.spend(visited: 1 << 10)  // Setting up a decompressor is work, however little it produces.
    let content = try DecompressingStream(Self.compression, from: stream)
    try sink.at(.layer(Self.layer)) { try sink.files.read(content) }
  }
}

struct XZReader: CompressionReader {
  static let compression = Compression.xz
  static let layer: StaticString = "xz"
  var signature: Signature { .firstByte([0xFD]) }
}

struct LZMAReader: CompressionReader {
  static let compression = Compression.lzma
  static let layer: StaticString = "lzma"
  var signature: Signature { .firstByte([0x5D]) }
}

struct Bzip2Reader: CompressionReader {
  static let compression = Compression.bzip2
  static let layer: StaticString = "bzip2"
  var signature: Signature { .firstCharacter("B") }
}

struct ZstdReader: CompressionReader {
  static let compression = Compression.zstd
  static let layer: StaticString = "zstd"
  var signature: Signature { .firstByte([0x28, 0x50]) }
}
