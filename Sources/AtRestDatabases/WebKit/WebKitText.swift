import AtRestReading
import AtRestSupport

/// A string as WebKit keeps it, in Latin-1 or UTF-16LE.
struct WebKitText {
  static let empty = WebKitText(bytes: .empty, isWide: false)

  let bytes: Bytes
  let isWide: Bool

  private var isASCII: Bool { !isWide && bytes.allSatisfy { $0 < 0x80 } }
  private var encoding: ForeignEncoding { isWide ? .utf16LittleEndian : .latin1 }

  var string: String {
    let buffer = ByteBuffer()
    append(to: buffer)
    return withExtendedLifetime(buffer) { buffer.bytes.string }
  }

  func append(to buffer: ByteBuffer) { encoding.transcode(bytes, into: buffer) }

  func handOver(with sink: ValueSink) throws {
    guard !bytes.isEmpty else { return }
    try isASCII ? sink.text(bytes) : sink.text(bytes, encoding: encoding)
  }

  /// Runs `body` for the value that this text is the name of.
  func asKey(with sink: ValueSink, _ body: () throws -> Void) throws {
    if isASCII { return try sink.entry(.key(Step.webKit, bytes), body) }
    try sink.memory.withBuffer { name in
      append(to: name)
      try sink.entry(.key(Step.webKit, name.bytes), body)
    }
  }
}

extension ByteReader {
  mutating func webKitText(count: UInt32, isWide: Bool) throws -> WebKitText {
    WebKitText(bytes: try take(count, times: isWide ? 2 : 1), isWide: isWide)
  }

  /// A string as `origin` files and the network cache write it. A null one is read as empty.
  mutating func persistentText() throws -> WebKitText {
    let count = try littleEndian(UInt32.self)
    guard count != .max else { return .empty }
    let isNarrow = try byte()
    guard isNarrow <= 1 else { throw ReadError.damaged("a string at offset \(offset) has no known encoding") }
    return try webKitText(count: count, isWide: isNarrow == 0)
  }
}

extension Step {
  static var webKit: StaticString { "webkit" }

  static func webKitPart(_ name: StaticString) -> Step { .part(webKit, Bytes(name)) }
}

extension ValueSink {
  /// Runs `body` inside a part of a WebKit store, or right here if the part's name is not known.
  func at(webKitPart name: String?, format: StaticString = Step.webKit, _ body: () throws -> Void) throws {
    guard let name else { return try body() }
    try name.withBytes { try at(.part(format, $0), body) }
  }
}
