import AtRestReading
import AtRestSupport

/// One write to a key, borrowed from a log or a table.
struct LevelDBWrite {
  static let sequenceLimit: UInt64 = 1 << 56

  let key: Bytes
  /// Nil for a deletion.
  let value: Bytes?
  let sequence: UInt64
  /// False in a torn or corrupt log record, which the database would not apply.
  var isCommitted = true
}

/// A reader of one of LevelDB's two kinds of file. Each file is a store of its own.
protocol LevelDBFileReader: SeekingReader {
  /// Calls `body` for each write, inside a value that has been handed over for searching.
  func forEachWrite(in source: any ByteSource, with sink: ValueSink, _ body: (LevelDBWrite) throws -> Void) throws
}

extension LevelDBFileReader {
  func read(_ source: any ByteSource, store: Store?, with sink: ValueSink) throws {
    let newest = store.map { NewestSequences.around($0, readBy: self, budget: sink.budget) } ?? NewestSequences()
    if !newest.isComplete {
      sink.report(ReadError(.unsupported, "LevelDB: too many keys to tell every old value from a live one"))
    }
    try forEachWrite(in: source, with: sink) { write in
      if write.value != nil, !newest.supersede(write) { return try LevelDBEntry.visit(write, with: sink) }
      try sink.within(.deleted) { try LevelDBEntry.visit(write, with: sink) }
    }
  }
}

extension ValueSink {
  /// Lends a range of a LevelDB file, cut to fit it, without a copy if the file is in memory.
  func withLevelDBRange(of source: any ByteSource, at offset: Int, count: Int, _ body: (Bytes) throws -> Void) throws {
    if let memory = source as? MemorySource { return try body(memory.bytes.from(offset).upTo(count)) }
    try memory.holding(min(count, source.size)) {
      try memory.withBuffer { buffer in
        try source.read(at: offset, count: count, appendingTo: buffer)
        try body(buffer.bytes)
      }
    }
  }

  /// Searches bytes in which no key can be told from a value.
  func salvageLevelDBBytes(_ bytes: Bytes, near offset: Int) throws {
    guard !bytes.isEmpty else { return }
    try at(.position("leveldb", "damaged data near offset", offset)) {
      let value = Value(bytes, .bytes)
      try visit(salvaging: value, isText: value.isText)
    }
  }
}

extension String {
  var isLevelDBLogName: Bool { hasSuffix(".log") }
  var isLevelDBTableName: Bool { hasSuffix(".ldb") || hasSuffix(".sst") }
}
