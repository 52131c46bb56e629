import AtRestReading
import AtRestSupport

/// Walks a `SerializedScriptValue`, which is how WebKit stores a JavaScript value.
struct ScriptValueWalker {
  private enum Tag: UInt8 {
    case array = 1
    case object, undefined, null, integer, zero, one, `false`, `true`, double, date, file
    case blob = 15
    case string, emptyString, regularExpression, reference
    case buffer = 21
    case bufferView
    case trueObject = 24
    case falseObject, stringObject, emptyStringObject, numberObject, set, map, endOfMap, endOfSet
    case cryptoKey
    case bigInteger = 47
    case bigIntegerObject

    /// Whether a later reference can point to such a value.
    var isObject: Bool {
      switch self {
      case .array, .object, .set, .map, .buffer, .bufferView, .trueObject, .falseObject, .stringObject,
        .emptyStringObject, .numberObject, .bigIntegerObject:
        true
      default: false
      }
    }
  }

  /// Nothing says how long such a value is, so nothing after it can be given a name.
  private struct UnknownTag: Error {}

  private static let terminator: UInt32 = 0xFFFF_FFFF
  private static let pooledText: UInt32 = 0xFFFF_FFFE
  private static let namedProperties: UInt32 = 0xFFFF_FFFD

  private let sink: ValueSink
  private var reader: ByteReader
  private var version: (major: UInt32, minor: UInt32) = (0, 0)
  private var texts: [WebKitText] = []
  private var objectCount = 0

  /// Hands over what can be named, and then whatever text the rest holds.
  static func read(_ bytes: Bytes, with sink: ValueSink) throws {
    var walker = ScriptValueWalker(sink: sink, reader: ByteReader(bytes))
    try sink.within(.layer) {
      do {
        let version = try walker.word()
        walker.version = (version & 0xFF_FFFF, version >> 24)
        try walker.value()
      } catch let error as ReadError {
        sink.report(ReadError(error.reason, "IndexedDB value: \(error)"))
      } catch is UnknownTag {}
      try WebKitTextCarver(sink: sink).read(bytes, from: walker.reader.offset)
    }
  }

  private mutating func value() throws {
    guard let tag = Tag(rawValue: try reader.byte()) else { throw UnknownTag() }
    // A view is counted after its buffer.
    if tag.isObject && tag != .bufferView { objectCount += 1 }
    switch tag {
    case .array: try array()
    case .object: try properties()
    case .set: try set()
    case .map: try map()
    case .undefined, .null, .false, .true, .emptyString, .emptyStringObject, .trueObject, .falseObject: break
    case .zero, .one: try sink.integer(tag == .one ? 1 : 0)
    case .integer: try sink.integer(reader.littleEndian(Int32.self))
    case .double, .date, .numberObject: try sink.real(Double(bitPattern: reader.littleEndian(UInt64.self)))
    case .bigInteger, .bigIntegerObject: try bigInteger()
    case .string, .stringObject: try text().handOver(with: sink)
    case .regularExpression: try strings(2, thenSkip: 0)
    case .blob: try strings(2, thenSkip: version.major >= 11 ? 16 : 8)
    case .file: try strings(4, thenSkip: version.major >= 7 ? 8 : 0)
    case .reference: _ = try poolIndex(among: objectCount)
    case .buffer: try sink.data(reader.take(size()))
    case .bufferView: try bufferView()
    case .cryptoKey: try sink.data(reader.take(word()))
    case .endOfMap, .endOfSet: throw ReadError.damaged("a collection ends that never began")
    }
  }

  // MARK: Collections

  private mutating func properties() throws {
    while !skip(Self.terminator) { try text().asKey(with: sink) { try value() } }
  }

  private mutating func array() throws {
    _ = try word()
    let endsTwice = version.major >= 15 || version == (12, 1)
    while !skip(Self.terminator) {
      if !endsTwice, skip(Self.namedProperties) { return try properties() }
      try element(Int(word()))
    }
    guard endsTwice, !skip(Self.terminator) else { return }
    guard skip(Self.namedProperties) else { throw ReadError.damaged("an array has no end") }
    try properties()
  }

  private mutating func set() throws {
    var index = 0
    while !skip(.endOfSet) {
      try element(index)
      index += 1
    }
    try properties()
  }

  private mutating func map() throws {
    var index = 0
    while !skip(.endOfMap) {
      if skip(.string) {
        try text().asKey(with: sink) { try value() }
      } else {
        for _ in 0..<2 { try element(index) }
      }
      index += 1
    }
    try properties()
  }

  private mutating func element(_ index: Int) throws {
    try sink.at(.index(Step.webKit, index)) { try value() }
  }

  // MARK: Other values

  private mutating func strings(_ count: Int, thenSkip length: Int) throws {
    for _ in 0..<count { try text().handOver(with: sink) }
    try reader.skip(length)
  }

  private mutating func bufferView() throws {
    _ = (try reader.byte(), try size(), try size())
    guard reader.rest[0] == Tag.buffer.rawValue || reader.rest[0] == Tag.reference.rawValue else { throw UnknownTag() }
    try value()
    objectCount += 1
  }

  private mutating func bigInteger() throws {
    let isNegative = try reader.byte() != 0
    let digits = try reader.take(word(), times: 8)
    guard digits.count <= 8 else { return try sink.data(digits) }
    let magnitude = Int128(digits.littleEndian(UInt64.self, at: 0))
    try sink.integer(isNegative ? -magnitude : magnitude)
  }

  // MARK: Fields

  /// Each text is written once, and after that named by its place among those before it.
  private mutating func text() throws -> WebKitText {
    let header = try word()
    if header == Self.pooledText {
      let index = try poolIndex(among: texts.count)
      guard index < texts.count else { throw ReadError.damaged("a reference leads to no text") }
      return texts[index]
    }
    let text = try reader.webKitText(count: header & 0x7FFF_FFFF, isWide: header >> 31 == 0)
    texts.append(text)
    return text
  }

  private mutating func poolIndex(among count: Int) throws -> Int {
    if count <= 0xFF { return Int(try reader.byte()) }
    return count <= 0xFFFF ? Int(try reader.littleEndian(UInt16.self)) : Int(try word())
  }

  private mutating func size() throws -> UInt64 {
    version.major >= 10 ? try reader.littleEndian(UInt64.self) : UInt64(try word())
  }

  private mutating func word() throws -> UInt32 { try reader.littleEndian(UInt32.self) }

  private mutating func skip(_ marker: UInt32) -> Bool {
    reader.rest.littleEndian(UInt32.self, at: 0) == marker && (try? reader.skip(4)) != nil
  }

  private mutating func skip(_ tag: Tag) -> Bool { reader.rest[0] == tag.rawValue && (try? reader.skip(1)) != nil }
}
