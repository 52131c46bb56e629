import AtRestReading
import AtRestSupport

/// Hands over the values of one box, once they are in clear.
struct HiveWalker {
  /// Steps borrow their names, so these are made once.
  private static let fieldNames = (0...255).map { MemorySource(Array("field \($0)".utf8)) }

  private let sink: ValueSink
  private var schema = HiveSchema()

  init(sink: ValueSink) {
    self.sink = sink
  }

  mutating func read(_ value: Bytes) throws {
    guard try schema.fit(value, paying: sink) else {
      // Without its type byte, what an adapter wrote may be a format of its own.
      return try sink.data(value.from(value[0] >= HiveToken.firstCustomType ? 1 : 0))
    }
    var reader = ByteReader(value)
    try readValue(&reader)
  }

  private func readValue(_ reader: inout ByteReader, type: UInt8? = nil) throws {
    try read(HiveToken(from: &reader, type: type), &reader)
  }

  private func read(_ token: HiveToken, _ reader: inout ByteReader) throws {
    switch token {
    case .nothing: break
    case .number(let number): try sink.real(number)
    case .text(let text): try sink.text(text)
    case .data(let data): try sink.data(data)
    case .list(let count, let elementType):
      for index in 0..<count { try sink.at(.index("hive", index)) { try readValue(&reader, type: elementType) } }
    case .map(let count):
      for index in 0..<count { try readPair(&reader, index: index) }
    case .custom(let type, let fieldCount):
      guard !schema.isEnum(type) else { break }
      for _ in 0..<fieldCount {
        let name = Self.fieldNames[Int(try reader.byte())]
        try sink.at(.part("hive", name.bytes)) { try readValue(&reader) }
      }
    }
  }

  private func readPair(_ reader: inout ByteReader, index: Int) throws {
    let key = try HiveToken(from: &reader)
    if case .text(let name) = key { return try sink.entry(.key("hive", name)) { try readValue(&reader) } }
    try sink.at(.index("hive", index)) {
      try read(key, &reader)
      try readValue(&reader)
    }
  }
}
