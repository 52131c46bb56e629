import AtRestSupport

/// Finds text and compressed streams inside binary data of no known format.
package struct Carver {
  /// Shorter text holds nothing that a raw search misses. Any text this long covers an aligned word of eight bytes.
  private static let shortestText = 15
  /// Of zstd and of LZ4.
  private static let frameMagics = [0x28B5_2FFD, 0x0422_4D18]

  private let sink: ValueSink

  package init(sink: ValueSink) {
    self.sink = sink
  }

  package func read(_ value: Value) throws {
    guard value.bytes.count >= Self.shortestText else { return }
    try sink.within(.guess) { try readText(in: value) }
    try readCompressedStreams(in: value)
  }

  private func readText(in value: Value) throws {
    let bytes = value.bytes
    var (position, covered) = (0, 0)
    while position <= bytes.count - 8 {
      position = bytes.skippingUnprintable(from: position) &+ 8
      guard Self.isPrintable(word: bytes.littleEndian(UInt64.self, at: position &- 8)) else { continue }
      let start = covered + bytes.from(covered).skipBack(from: position - covered, while: { $0.isPrintable })
      covered = endOfText(in: bytes, from: position)
      position = covered
      guard covered - start >= Self.shortestText else { continue }
      try sink.at(.position("binary", "offset", value.origin.offset + start)) {
        try sink.within(.layer) { try sink.text(bytes.slice(start, covered)) }
      }
    }
  }

  private func endOfText(in bytes: Bytes, from start: Int) -> Int {
    var end = start
    while true {
      end = bytes.skip(from: end) { $0 &- 0x20 < 0x60 || $0.isWhitespace }
      guard let length = bytes.multibyteSequenceLength(at: end) else { return end }
      end += length
    }
  }

  package func readCompressedStreams(in value: Value) throws {
    // A stream at the very start has been through its own reader.
    var position = value.origin.offset == 0 && value.kind == .bytes && !sink.cursor.isDeleted ? 1 : 0
    var endOfZip = 0
    while position < value.bytes.count {
      let start = value.bytes.nextStreamHeader(from: position)
      let rest = value.bytes.from(start)
      position = start + 1
      if GzipReader.hasSignature(rest) && rest[3] < 0x20 {
        position = try max(position, readStream(GzipReader.self, in: value, at: start))
      } else if rest[0] == 0x78 && Inflater.hasZlibHeader(rest) {
        guard RawDeflateReader.hasValidBlockHeader(rest.from(2)) else { continue }
        let trial = DeflateTrial(rest, framing: .zlib)
        try sink.budget.spend(visited: trial.consumed)
        guard trial.status == .finished || trial.isPlausibleStart else { continue }
        position = try max(position, readStream(ZlibReader.self, in: value, at: start))
      } else if start >= endOfZip && rest.starts(with: "PK\u{3}\u{4}") {
        endOfZip = try readZip(in: value, at: start)
      } else if Self.frameMagics.contains(rest.uint32(at: 0)) {
        position = try max(position, readFrame(in: value, at: start))
      }
    }
  }

  /// Returns where to go on.
  private func readFrame(in value: Value, at start: Int) throws -> Int {
    let rest = value.bytes.from(start)
    let probe = Probe(bytes: rest, isComplete: false)
    guard let reader = sink.formats.reader(for: probe, store: nil) as? any EmbeddedReader else { return start }
    var length = 0
    try attempt(in: value, at: start) { length = try reader.read(startOf: rest, with: sink) }
    // Its decoder has set aside a whole block, which real data seldom makes it do in vain.
    if length == 0 { try sink.budget.spend(visited: 1 << 20) }
    return start + length
  }

  /// Returns where the archive ends.
  private func readZip(in value: Value, at start: Int) throws -> Int {
    let end = value.bytes.firstIndex(of: Bytes("PK\u{5}\u{6}"), from: start).map { $0 + 22 } ?? value.bytes.count
    let archive = value.bytes.slice(start, end)
    guard let zip = sink.formats.reader(for: Probe(bytes: archive, isComplete: true), store: nil) else { return end }
    try attempt(in: value, at: start) { try zip.read(archive, store: nil, with: sink) }
    return end
  }

  /// Runs a reader on what may be a layer, or only look like one by chance.
  private func attempt(in value: Value, at start: Int, _ read: () throws -> Void) throws {
    try sink.at(.position("binary", "offset", value.origin.offset + start)) {
      try sink.within(.guess) {
        try sink.within(.layer) { try sink.tolerating(read) }
      }
    }
  }

  /// Returns where to go on. A broken stream may have run on into the start of a sound one, so it is not passed over.
  private func readStream<Reader: DeflateReader>(_: Reader.Type, in value: Value, at start: Int) throws -> Int {
    let stream = InflatingStream(Reader.framing, borrowing: value.bytes.from(start))
    var isWhole = false
    try sink.at(.position("binary", "offset", value.origin.offset + start)) {
      try sink.at(.layer(Reader.layer)) {
        try sink.within(.guess) {
          try sink.within(.layer) { isWhole = try sink.tolerating { try sink.files.read(stream) } }
        }
      }
    }
    let end = value.bytes.count - stream.unread.count
    try sink.budget.spend(visited: end - start)
    return isWhole ? end : start
  }

  /// A quick test of a few bytes: whether they have a stretch of text, or a stream's header with room behind it.
  static func mayFindSomething(in bytes: Bytes) -> Bool {
    guard bytes.count >= shortestText else { return false }
    var position = 0
    while position <= bytes.count &- 8 {
      if isPrintable(word: bytes.littleEndian(UInt64.self, at: position)) { return true }
      position &+= 8
    }
    return bytes.nextStreamHeader(from: 0) < bytes.count &- 8
  }

  /// Adding 0x60 sets the top bit of each byte from the space upwards.
  @inline(__always) private static func isPrintable(word: UInt64) -> Bool {
    let topBits: UInt64 = 0x8080_8080_8080_8080
    return word & topBits == 0 && (word &+ 0x6060_6060_6060_6060) & topBits == topBits
  }
}
