import AtRestModel
import AtRestSupport

/// A reader for deflate data in one of its three framings.
protocol DeflateReader: StreamingReader {
  static var framing: Inflater.Framing { get }
  static var layer: StaticString { get }
}

extension DeflateReader {
  var format: Format { Format(Self.layer.description) }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    try read(inflating: InflatingStream(Self.framing, borrowing: bytes), with: sink)
  }

  func read(_ stream: any ByteStream, with sink: ValueSink) throws {
    try read(inflating: InflatingStream(Self.framing, from: stream), with: sink)
  }

  private func read(inflating stream: InflatingStream, with sink: ValueSink) throws {
    try sink.at(.layer(Self.layer)) { try sink.files.read(stream) }
    if !stream.unread.isEmpty {
      // Not decoded by content: a long series of streams would count as that many nested layers.
      let rest = Value(stream.unread, .bytes)
      try sink.visit(salvaging: rest, isText: rest.isText)
    }
  }
}

struct GzipReader: DeflateReader {
  static let framing = Inflater.Framing.gzip
  static let layer: StaticString = "gzip"
  var signature: Signature { .firstByte([0x1F]) }

  static func hasSignature(_ bytes: Bytes) -> Bool { bytes[0] == 0x1F && bytes[1] == 0x8B && bytes[2] == 8 }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { Self.hasSignature(probe.bytes) }
}

struct ZlibReader: DeflateReader {
  static let framing = Inflater.Framing.zlib
  static let layer: StaticString = "zlib"
  /// Deflate with each of the window sizes.
  var signature: Signature { .firstByte((0...7).map { $0 << 4 | 8 }) }

  /// The header is only two bytes, and ordinary words pass it.
  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    guard Inflater.hasZlibHeader(probe.bytes), !probe.bytes.looksLikeText else { return false }
    let trial = DeflateTrial(probe.bytes, framing: .zlib)
    return trial.status == .finished || trial.isPlausibleStart
  }
}

/// What `NSData.compressed(using: .zlib)` writes. It has no header, so it is known only by trying.
struct RawDeflateReader: DeflateReader {
  static let framing = Inflater.Framing.raw
  static let layer: StaticString = "deflate"
  var signature: Signature { .guess }

  func mayKnowShortValue(startingWith byte: UInt8) -> Bool { byte >> 1 & 3 != 3 }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    guard Self.couldStartBlock(probe.bytes) else { return false }
    let trial = DeflateTrial(probe.bytes, framing: .raw)
    return trial.status == .finished
      ? trial.consumed == probe.bytes.count || trial.consumed >= 64 : trial.isPlausibleStart
  }

  /// Refuses most noise without starting zlib.
  private static func couldStartBlock(_ bytes: Bytes) -> Bool {
    let isLast = bytes[0] & 1 == 1
    // Short data is a single block, unless its writer flushed it.
    guard
      isLast || bytes.count > 256 || bytes.bigEndian(UInt32.self, at: bytes.count - 4) == 0xFFFF
        || bytes.bigEndian(UInt32.self, at: bytes.count - 6) == 0xFFFF
        || bytes.bigEndian(UInt32.self, at: bytes.count - 9) == 0xFFFF
    else { return false }
    // The seven zero bits that end a block of fixed codes, and the padding, reach into the last byte.
    if isLast && bytes[0] >> 1 & 3 == 1 { return bytes.count >= 64 || bytes[bytes.count - 1] == 0 }
    return hasValidBlockHeader(bytes)
  }

  static func hasValidBlockHeader(_ bytes: Bytes) -> Bool {
    switch bytes[0] >> 1 & 3 {
    case 0: bytes.littleEndian(UInt16.self, at: 1) == ~bytes.littleEndian(UInt16.self, at: 3)
    case 1: true
    case 2: bytes[0] >> 3 < 30 && bytes[1] & 31 < 30 && hasCompleteLengthCode(bytes)
    default: false
    }
  }

  /// A dynamic block starts with a Huffman code for its code lengths, which must use up its code space exactly.
  private static func hasCompleteLengthCode(_ bytes: Bytes) -> Bool {
    let count = Int(bytes.littleEndian(UInt32.self, at: 0) >> 13 & 15) + 4
    var (lengths, space) = (bytes.littleEndian(UInt64.self, at: 2) >> 1, 0)
    for _ in 0..<count {
      space &+= (128 &>> Int(lengths & 7)) & 127
      lengths >>= 3
    }
    return space == 128
  }
}

extension Bytes {
  /// Whether these start with a gzip or zlib stream, beyond all chance.
  package var isSurelyDeflated: Bool {
    let isGzip = GzipReader.hasSignature(self) && self[3] < 0x20
    guard isGzip || Inflater.hasZlibHeader(self) else { return false }
    let trial = DeflateTrial(self, framing: isGzip ? .gzip : .zlib)
    return trial.status == .finished || (trial.status != .failed && trial.consumed >= (isGzip ? 256 : 900))
  }
}

/// The outcome of inflating the start of some bytes.
struct DeflateTrial {
  private static let sampleSize = 4096

  let status: Inflater.Status
  let consumed: Int
  private let produced: Int

  init(_ bytes: Bytes, framing: Inflater.Framing) {
    let (inflater, output) = (Inflater(framing), ByteBuffer(capacity: Self.sampleSize))
    var step = (consumed: 0, produced: 0, status: Inflater.Status.failed)
    output.append(atMost: Self.sampleSize) { room in
      step = inflater.inflate(bytes, into: room)
      return step.produced
    }
    (consumed, produced, status) = step
  }

  /// Noise soon refers to bytes before the start, or hits an invalid code.
  var isPlausibleStart: Bool {
    produced == Self.sampleSize || (produced > 0 && consumed >= (status == .failed ? 256 : 40))
  }
}
