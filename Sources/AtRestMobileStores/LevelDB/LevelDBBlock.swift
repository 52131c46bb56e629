import AtRestArchives
import AtRestCodecs
import AtRestReading
import AtRestSupport

/// A block of a table: entries whose keys share prefixes, perhaps compressed, then a compression byte and a checksum.
enum LevelDBBlock {
  static let trailerSize = 5

  /// The length, with its trailer, of the block that the bytes start with.
  static func length(ofFirstIn bytes: Bytes) -> Int? {
    var checksum = LevelDBChecksum()
    for index in 0..<max(0, bytes.count - 4) {
      checksum.add(bytes[index])
      if bytes[index] <= 2, checksum.stored == bytes.littleEndian(UInt32.self, at: index + 1) {
        return index + trailerSize
      }
    }
    return nil
  }

  /// Lends the decompressed block. Its checksum is not tested: a damaged block is still worth reading.
  static func withContent(
    at range: Range<Int>, of source: any ByteSource, with sink: ValueSink, _ body: (Bytes) throws -> Void
  ) throws {
    try sink.withLevelDBRange(of: source, at: range.lowerBound, count: range.count) { block in
      let stored = block.upTo(block.count - trailerSize)
      try sink.budget.spend(visited: stored.count)
      switch block[stored.count] {
      case 0: try body(stored)
      case 1: try withSnappyContent(stored, sink, body)
      case 2: try withZstdContent(stored, sink, body)
      default:
        try sink.salvageLevelDBBytes(stored, near: range.lowerBound)
        throw ReadError(.unsupported, "LevelDB table: a block's compression is unknown")
      }
    }
  }

  static func forEachEntry(
    in block: Bytes, with sink: ValueSink, _ body: (_ key: Bytes, _ value: Bytes) throws -> Void
  ) throws {
    let end = block.count - 4 - 4 * Int(block.littleEndian(UInt32.self, at: block.count - 4))
    guard end >= 0 else { throw ReadError.damaged("LevelDB table: a block's restart points do not fit") }
    var reader = ByteReader(block.upTo(end))
    try sink.memory.withBuffer { key in
      while !reader.isAtEnd {
        let (shared, unshared, valueLength) = (try reader.varint(), try reader.varint(), try reader.varint())
        guard shared <= key.count else { throw ReadError.damaged("LevelDB table: a key shares more than there is") }
        key.truncate(to: Int(shared))
        key.append(try reader.take(unshared))
        try sink.budget.spend(visited: key.count)
        try body(key.bytes, try reader.take(valueLength))
      }
    }
  }

  private static func withSnappyContent(_ stored: Bytes, _ sink: ValueSink, _ body: (Bytes) throws -> Void) throws {
    let damage = { ReadError.damaged("LevelDB table: a Snappy block is corrupt") }
    guard let size = try? Snappy.decompressedSize(of: stored) else { throw damage() }
    try sink.budget.spend(decoded: size)
    try sink.memory.holding(size) {
      try sink.memory.withBuffer { content in
        try content.append(atMost: size) { room in
          do { return try Snappy.decompress(stored, into: room) } catch { throw damage() }
        }
        try body(content.bytes)
      }
    }
  }

  private static func withZstdContent(_ stored: Bytes, _ sink: ValueSink, _ body: (Bytes) throws -> Void) throws {
    let stream = try DecompressingStream(.zstd, from: SourceStream(MemorySource(borrowing: stored)))
    try sink.memory.withBuffer { content in
      func fill(to length: Int) throws -> Bool {
        let before = content.count
        let outcome = Result { try stream.fill(content, to: length) }
        try sink.budget.spend(decoded: content.count - before)
        return try outcome.get()
      }
      guard try fill(to: ScratchMemory.windowSize) else { return try body(content.bytes) }
      let room = sink.memory.available
      try sink.memory.holding(room) {
        guard try !fill(to: room) else { throw sink.memory.tooLargeToHold() }
        try body(content.bytes)
      }
    }
  }
}
