import AtRestReading
import AtRestSupport

/// Hands over a key and its value, in the terms of the library that wrote them where the key shows which.
enum LevelDBEntry {
  static let format: StaticString = "leveldb"

  static func visit(_ write: LevelDBWrite, with sink: ValueSink) throws {
    if write.key[0] == FirestoreKey.firstByte, try firestore(write, sink) { return }
    if !write.key.isReadable { return try binaryKeyed(write, sink) }
    if write.key.starts(with: "/server_cache/") { return try realtimeDatabase(write, sink) }
    try sink.entry(.key(format, write.key)) { try write.value.map(sink.data) }
  }

  private static func binaryKeyed(_ write: LevelDBWrite, _ sink: ValueSink) throws {
    try sink.memory.withBuffer { name in
      name.appendReadable(write.key)
      try sink.entry(.key(format, name.bytes)) {
        try sink.data(write.key)
        try write.value.map(sink.data)
      }
    }
  }

  private static func firestore(_ write: LevelDBWrite, _ sink: ValueSink) throws -> Bool {
    try sink.memory.withBuffer { text in
      guard let key = FirestoreKey(write.key, describingIn: text) else { return false }
      try sink.at(.key(FirestoreValue.format, key.path, note: key.numbers)) {
        try sink.visit(Value(write.key, .bytes)) { try sink.visit(Value(key.path, .key)) }
        if let value = write.value { try FirestoreValue.visit(value, inTable: key.table, with: sink) }
      }
      return true
    }
  }

  /// Firebase's Realtime Database keeps each leaf of its tree under its path, as a JSON fragment.
  private static func realtimeDatabase(_ write: LevelDBWrite, _ sink: ValueSink) throws {
    let path = write.key.upTo(write.key.skipBack(from: write.key.count) { $0 == "/" })
    let leafStart = path.skipBack(from: path.count) { $0 != "/" }
    try sink.visit(Value(write.key, .key)) {
      try sink.entry(.key(format, path.upTo(max(1, leafStart - 1)))) {
        try sink.entry(.key(format, path.from(leafStart))) {
          guard let json = write.value else { return }
          try sink.visit(Value(json, .bytes)) {
            let consumed = try JSONWalker.walk(json, with: sink).consumed
            if consumed < json.count { try sink.data(json.from(consumed)) }
          }
        }
      }
    }
  }
}

extension Bytes {
  fileprivate var isReadable: Bool { readableLength == count }

  /// How many of the first bytes are printable UTF-8.
  fileprivate var readableLength: Int {
    var end = skip(from: 0, while: { $0.isPrintable })
    while let length = multibyteSequenceLength(at: end) { end = skip(from: end + length, while: { $0.isPrintable }) }
    return end
  }
}

extension ByteBuffer {
  /// Appends printable text as it is, and other bytes as percent escapes, which masking can see through.
  func appendReadable(_ bytes: Bytes) {
    let digits = Bytes("0123456789ABCDEF")
    var rest = bytes
    while !rest.isEmpty {
      let length = rest.readableLength
      append(rest.upTo(length))
      if length < rest.count {
        append(UInt8(ascii: "%"))
        append(digits[Int(rest[length] >> 4)])
        append(digits[Int(rest[length] & 15)])
      }
      rest = rest.from(length + 1)
    }
  }
}
