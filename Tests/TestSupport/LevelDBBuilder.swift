import AtRestMobileStores
import AtRestSupport

/// LevelDB's logs and tables.
package enum LevelDBBuilder {
  /// A nil value is a deletion.
  package typealias Write = (key: [UInt8], value: [UInt8]?)

  package enum BlockCompression: UInt8, CaseIterable, Sendable {
    case none, snappy, zstd
  }

  /// A log with a batch for each write, numbered up from `sequence`.
  package static func log(_ writes: [Write], from sequence: Int = 1) -> [UInt8] {
    var log: [UInt8] = []
    for (index, write) in writes.enumerated() {
      var batch = UInt64(sequence + index).littleEndianBytes + UInt32(1).littleEndianBytes
      batch += [write.value == nil ? 0 : 1] + ProtobufBuilder.sized(write.key)
      batch += write.value.map(ProtobufBuilder.sized) ?? []
      append(record: batch, to: &log)
    }
    return log
  }

  package static func append(record: [UInt8], to log: inout [UInt8]) {
    var (rest, isFirst) = (record[...], true)
    while !rest.isEmpty {
      while 32768 - log.count % 32768 < 7 { log.append(0) }
      let data = rest.prefix(32768 - log.count % 32768 - 7)
      rest = rest.dropFirst(data.count)
      let type: UInt8 = isFirst ? (rest.isEmpty ? 1 : 2) : (rest.isEmpty ? 4 : 3)
      log += checksum([type] + data) + UInt16(data.count).littleEndianBytes
      log += [type] + data
      isFirst = false
    }
  }

  /// A table of the writes in the order given, numbered up from `sequence`, with two in each block.
  package static func table(_ writes: [Write], from sequence: Int = 1, compression: BlockCompression = .snappy)
    -> [UInt8]
  {
    var table: [UInt8] = []
    func addBlock(_ entries: [(key: [UInt8], value: [UInt8])]) -> [UInt8] {
      let stored = compressed(block(entries), compression) + [compression.rawValue]
      defer { table += stored + checksum(stored) }
      return ProtobufBuilder.varint(table.count) + ProtobufBuilder.varint(stored.count - 1)
    }
    let entries = writes.enumerated().map { index, write in
      let trailer = UInt64(sequence + index) << 8 | (write.value == nil ? 0 : 1)
      return (key: write.key + trailer.littleEndianBytes, value: write.value ?? [])
    }
    let index = stride(from: 0, to: entries.count, by: 2).map { start in
      let pair = Array(entries[start...].prefix(2))
      return (key: pair[pair.count - 1].key, value: addBlock(pair))
    }
    let handles = addBlock([]) + addBlock(index)
    return table + handles + [UInt8](repeating: 0, count: 40 - handles.count)
      + UInt64(0xDB47_7524_8B80_FB57).littleEndianBytes
  }

  private static func block(_ entries: [(key: [UInt8], value: [UInt8])]) -> [UInt8] {
    var (block, previous): ([UInt8], [UInt8]) = ([], [])
    for (key, value) in entries {
      let shared = zip(previous, key).prefix { $0 == $1 }.count
      block += [shared, key.count - shared, value.count].flatMap { ProtobufBuilder.varint($0) }
      block += key[shared...] + value
      previous = key
    }
    return block + [0, 0, 0, 0, 1, 0, 0, 0]
  }

  private static func compressed(_ bytes: [UInt8], _ compression: BlockCompression) -> [UInt8] {
    switch compression {
    case .none:
      return bytes
    case .snappy:
      return SnappyBuilder.compress(bytes)
    case .zstd:
      // A frame of one stored block, which holds up to 128 KiB.
      let header: [UInt8] = [0x28, 0xB5, 0x2F, 0xFD, 0xA0] + UInt32(bytes.count).littleEndianBytes
      return header + UInt32(bytes.count << 3 | 1).littleEndianBytes.prefix(3) + bytes
    }
  }

  private static func checksum(_ bytes: [UInt8]) -> [UInt8] {
    bytes.withBytes { LevelDBChecksum($0).stored.littleEndianBytes }
  }
}
