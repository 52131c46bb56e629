import AtRestModel
import AtRestReading
import AtRestSupport

/// LevelDB's write-ahead log: batches of writes, split into fragments that do not cross a block's edge.
struct LevelDBLogReader: LevelDBFileReader {
  static let blockSize = 32768
  fileprivate static let batchHeaderSize = 12

  let format = Format("LevelDB log", .database)
  var signature: Signature { .anyFile }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { Self.startsLog(probe.bytes, path: store?.path ?? "") }

  /// A manifest has the same framing, but text where a batch has its sequence number.
  static func startsLog(_ bytes: Bytes, path: String) -> Bool {
    guard let first = Fragment(startOf: bytes.upTo(blockSize)), first.startsRecord,
      first.data.count >= batchHeaderSize, first.data[batchHeaderSize] <= 1,
      first.data.littleEndian(UInt64.self, at: 0) < LevelDBWrite.sequenceLimit,
      first.endsRecord || first.size == blockSize
    else { return false }
    let count = Int(first.data.littleEndian(UInt32.self, at: 8))
    return first.isSound || (count > 0 && count < first.size && path.isLevelDBLogName)
  }

  func forEachWrite(in source: any ByteSource, with sink: ValueSink, _ body: (LevelDBWrite) throws -> Void) throws {
    try sink.memory.withBuffer { buffer in
      var joiner = RecordJoiner(sink: sink, joined: buffer)
      for offset in stride(from: 0, to: source.size, by: Self.blockSize) {
        try sink.withLevelDBRange(of: source, at: offset, count: Self.blockSize) { block in
          try joiner.read(block, at: offset, body)
        }
      }
      try joiner.abandonRecord(body)
    }
  }
}

private struct Fragment {
  static let headerSize = 7

  private let bytes: Bytes
  /// As its header claims.
  let size: Int

  init?(startOf rest: Bytes) {
    guard (1...4).contains(rest[6]) else { return nil }
    size = Self.headerSize + Int(rest.littleEndian(UInt16.self, at: 4))
    bytes = rest.upTo(size)
  }

  var data: Bytes { bytes.from(Self.headerSize) }
  var startsRecord: Bool { bytes[6] <= 2 }
  var endsRecord: Bool { bytes[6] == 1 || bytes[6] == 4 }
  var isSound: Bool {
    bytes.count == size && LevelDBChecksum(bytes.from(6)).stored == bytes.littleEndian(UInt32.self, at: 0)
  }
}

/// Puts fragments together, and reads the batch in each record.
private struct RecordJoiner {
  typealias Body = (LevelDBWrite) throws -> Void

  let sink: ValueSink
  let joined: ByteBuffer
  /// The record whose fragments are in `joined`.
  var open: (offset: Int, isSound: Bool)?

  mutating func read(_ block: Bytes, at blockOffset: Int, _ body: Body) throws {
    var position = 0
    while let fragment = Fragment(startOf: block.from(position)) {
      try sink.budget.spend(visited: fragment.data.count)
      try add(fragment, at: blockOffset + position, body)
      position += fragment.size
    }
    // Zeros are padding, or space that was set aside and never written.
    let rest = block.from(position)
    guard rest.contains(where: { $0 != 0 }) else { return }
    try abandonRecord(body)
    reportDamage(at: blockOffset + position)
    try sink.salvageLevelDBBytes(rest, near: blockOffset + position)
  }

  /// Reads what there is of a record whose end is missing.
  mutating func abandonRecord(_ body: Body) throws {
    guard let offset = open?.offset else { return }
    open?.isSound = false
    reportDamage(at: offset)
    try closeRecord(body)
  }

  private mutating func add(_ fragment: Fragment, at offset: Int, _ body: Body) throws {
    let isSound = fragment.isSound
    if !isSound { reportDamage(at: offset) }
    if fragment.startsRecord {
      try abandonRecord(body)
      if fragment.endsRecord { return try readBatch(fragment.data, at: offset, isSound: isSound, body) }
      open = (offset, true)
    }
    guard open != nil else {
      reportDamage(at: offset)
      return try sink.salvageLevelDBBytes(fragment.data, near: offset)
    }
    guard joined.count < max(ScratchMemory.windowSize, sink.memory.available) else {
      throw sink.memory.tooLargeToHold()
    }
    joined.append(fragment.data)
    if !isSound { open?.isSound = false }
    if fragment.endsRecord { try closeRecord(body) }
  }

  private mutating func closeRecord(_ body: Body) throws {
    guard let record = open else { return }
    open = nil
    defer { joined.removeAll() }
    try sink.memory.holding(joined.count) {
      try readBatch(joined.bytes, at: record.offset, isSound: record.isSound, body)
    }
  }

  private func readBatch(_ batch: Bytes, at offset: Int, isSound: Bool, _ body: Body) throws {
    try sink.visit(Value(batch, .bytes)) {
      var sequence = batch.littleEndian(UInt64.self, at: 0)
      var reader = ByteReader(batch.from(LevelDBLogReader.batchHeaderSize))
      while !reader.isAtEnd {
        let rest = reader.rest
        guard let (key, value) = try? Self.operation(&reader) else {
          if isSound { reportDamage(at: offset) }
          return try sink.salvageLevelDBBytes(rest, near: offset)
        }
        try sink.tolerating {
          try body(LevelDBWrite(key: key, value: value, sequence: sequence, isCommitted: isSound))
        }
        sequence &+= 1
      }
    }
  }

  /// A value that is cut short is still read under its key.
  private static func operation(_ reader: inout ByteReader) throws -> (key: Bytes, value: Bytes?)? {
    let type = try reader.byte()
    guard type <= 1 else { return nil }
    let key = try reader.take(reader.varint())
    guard type == 1 else { return (key, nil) }
    let length = Int(clamping: try reader.varint())
    return (key, try reader.take(min(length, reader.remaining)))
  }

  private func reportDamage(at offset: Int) {
    sink.report(.damaged("LevelDB log: the record at offset \(offset) is cut short or corrupt"))
  }
}
