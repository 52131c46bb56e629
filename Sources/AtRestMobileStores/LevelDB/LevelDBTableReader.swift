import AtRestModel
import AtRestReading
import AtRestSupport

/// LevelDB's sorted table: blocks of entries, an index of the blocks, and a footer that leads to the index.
struct LevelDBTableReader: LevelDBFileReader {
  static let files = LevelDBTableReader(signature: .anyFile)
  /// A table of zstd blocks starts as a zstd file does, so this one must be asked before that reader.
  static let startingWithZstd = LevelDBTableReader(signature: .firstByte([0x28]))
  private static let footerSize = 48
  private static let magic: UInt64 = 0xDB47_7524_8B80_FB57

  let format = Format("LevelDB table", .database)
  let signature: Signature

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    guard let store else { return false }
    if probe.isComplete, Self.endsWithFooter(probe.bytes) { return true }
    if store.path.isLevelDBTableName, LevelDBBlock.length(ofFirstIn: probe.bytes) != nil { return true }
    guard !probe.isComplete else { return false }
    guard case .seekable(let source) = try? store.main.open() else { return store.path.isLevelDBTableName }
    let footer = ByteBuffer()
    _ = try? source.read(at: source.size - Self.footerSize, count: Self.footerSize, appendingTo: footer)
    return withExtendedLifetime(footer) { Self.endsWithFooter(footer.bytes) }
  }

  func forEachWrite(in source: any ByteSource, with sink: ValueSink, _ body: (LevelDBWrite) throws -> Void) throws {
    var blocks: [Range<Int>] = []
    let hasIndex = try sink.tolerating { blocks = try indexedBlocks(of: source, with: sink) }
    if !hasIndex { blocks = try checksummedBlocks(of: source, with: sink) }
    for range in blocks {
      try sink.tolerating {
        try LevelDBBlock.withContent(at: range, of: source, with: sink) { block in
          try sink.visit(Value(block, .bytes)) { try writes(in: block, at: range.lowerBound, sink, body) }
        }
      }
    }
    // The block in which the file was cut. The core searches it if the reader gives up.
    if !hasIndex, blocks.isEmpty { throw ReadError.damaged("no block is whole") }
    guard !hasIndex, let end = blocks.last?.upperBound else { return }
    for offset in stride(from: end, to: source.size, by: ScratchMemory.windowSize) {
      try sink.withLevelDBRange(of: source, at: offset, count: ScratchMemory.windowSize) {
        try sink.salvageLevelDBBytes($0, near: offset)
      }
    }
  }

  private static func endsWithFooter(_ bytes: Bytes) -> Bool {
    bytes.count >= footerSize && bytes.littleEndian(UInt64.self, at: bytes.count - 8) == magic
  }

  private func writes(in block: Bytes, at offset: Int, _ sink: ValueSink, _ body: (LevelDBWrite) throws -> Void)
    throws
  {
    let isWhole = try sink.tolerating {
      try LevelDBBlock.forEachEntry(in: block, with: sink) { key, value in
        let trailer = key.littleEndian(UInt64.self, at: key.count - 8)
        guard key.count >= 8, trailer & 0xFF <= 1 else {
          throw ReadError.damaged("LevelDB table: a key of unknown type")
        }
        // The highest number marks a separator in an index block, which is met when the footer is lost.
        guard trailer >> 8 < LevelDBWrite.sequenceLimit - 1 else { return }
        let write = LevelDBWrite(
          key: key.upTo(key.count - 8), value: trailer & 1 == 1 ? value : nil, sequence: trailer >> 8)
        try sink.tolerating { try body(write) }
      }
    }
    if !isWhole { try sink.salvageLevelDBBytes(block, near: offset) }
  }

  private func indexedBlocks(of source: any ByteSource, with sink: ValueSink) throws -> [Range<Int>] {
    var index = 0..<0
    try sink.withLevelDBRange(of: source, at: source.size - Self.footerSize, count: Self.footerSize) { footer in
      guard Self.endsWithFooter(footer) else { throw ReadError.damaged("LevelDB table: the footer is missing") }
      var reader = ByteReader(footer)
      _ = (try reader.varint(), try reader.varint())
      index = try blockRange(&reader, within: 0..<source.size)
    }
    var blocks: [Range<Int>] = []
    try LevelDBBlock.withContent(at: index, of: source, with: sink) { content in
      try LevelDBBlock.forEachEntry(in: content, with: sink) { _, handle in
        var reader = ByteReader(handle)
        // Blocks follow one another, so none can be read twice.
        blocks.append(try blockRange(&reader, within: (blocks.last?.upperBound ?? 0)..<source.size))
      }
    }
    return blocks
  }

  /// The range that a handle names, with the block's trailer.
  private func blockRange(_ reader: inout ByteReader, within bounds: Range<Int>) throws -> Range<Int> {
    let (start, size) = (Int(clamping: try reader.varint()), Int(clamping: try reader.varint()))
    guard bounds.contains(start), size <= bounds.upperBound - start - LevelDBBlock.trailerSize else {
      throw ReadError.damaged("LevelDB table: a block is out of place")
    }
    return start..<start + size + LevelDBBlock.trailerSize
  }

  /// Finds the blocks of a table without an index, each by the checksum at its end.
  private func checksummedBlocks(of source: any ByteSource, with sink: ValueSink) throws -> [Range<Int>] {
    var blocks: [Range<Int>] = []
    var (windowStart, end) = (-1, 0)
    while end > windowStart {
      windowStart = end
      try sink.withLevelDBRange(of: source, at: windowStart, count: ScratchMemory.windowSize) { window in
        try sink.budget.spend(visited: window.count)
        while let length = LevelDBBlock.length(ofFirstIn: window.from(end - windowStart)) {
          blocks.append(end..<end + length)
          end += length
        }
      }
    }
    return blocks
  }
}
