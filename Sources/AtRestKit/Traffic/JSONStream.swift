import AtRestReading
import AtRestSupport

/// Reads JSON a value at a time. `JSONDecoder` needs a whole document in memory, and refuses the unpaired surrogates
/// that mitmproxy writes for bytes that are not text.
struct JSONStream {
  private static let deepestNesting = 1000
  /// About what an item of a list takes besides its text.
  private static let sizeOfItem = 64

  let stream: CaptureStream
  private let escaped = ByteBuffer()
  private let plain = ByteBuffer()

  init(_ stream: CaptureStream) {
    self.stream = stream
  }

  /// Calls `read` for each key of an object, which must read or skip the value. Any other value has no keys.
  func members(_ read: (String) throws -> Void) throws {
    guard try take("{") else { return try skip() }
    if try take("}") { return }
    repeat {
      guard try next() == "\"" else { throw Self.invalid }
      let key = try string()
      try expect(":")
      try read(key)
    } while try take(",")
    try expect("}")
  }

  /// Calls `read` for each element of an array, which must read or skip it. Any other value has no elements.
  func elements(_ read: () throws -> Void) throws {
    guard try take("[") else { return try skip() }
    if try take("]") { return }
    repeat { try read() } while try take(",")
    try expect("]")
  }

  /// As many of an array's elements as there is room for.
  func list<Item>(sizeOf size: (Item) -> Int, _ read: () throws -> Item) throws -> [Item] {
    var items: [Item] = []
    var room = Exchange.largestPart
    try elements {
      guard room > 0 else {
        stream.hasDropped = true
        return try skip()
      }
      let item = try read()
      room -= size(item) + Self.sizeOfItem
      items.append(item)
    }
    return items
  }

  /// A string, a number or a flag, as text. Any other value is empty.
  func string() throws -> String { try text().string }

  /// As `string`, and valid until the next call.
  func text() throws -> Bytes {
    escaped.removeAll()
    plain.removeAll()
    switch try next() {
    case "\"":
      try passString(into: escaped)
      Escaping.backslash.decode(escaped.bytes, into: plain)
    case "{", "[", "n":
      try skip()
    default:
      try passLiteral(into: plain)
    }
    return plain.bytes
  }

  func skip(depth: Int = 0) throws {
    guard depth < Self.deepestNesting else { throw CaptureStream.Fault.malformed("the JSON is nested too deeply") }
    switch try next() {
    case "{": try members { _ in try skip(depth: depth + 1) }
    case "[": try elements { try skip(depth: depth + 1) }
    case "\"": try passString(into: nil)
    default: try passLiteral(into: nil)
    }
  }

  private static var invalid: CaptureStream.Fault { .malformed("the JSON is not valid") }

  /// The next byte that is not white space.
  func next() throws -> UInt8 {
    guard let byte = try stream.peek() else { throw CaptureStream.Fault.cutShort }
    return byte
  }

  private func take(_ character: Unicode.Scalar) throws -> Bool {
    guard try next() == character else { return false }
    stream.advance(1)
    return true
  }

  private func expect(_ character: Unicode.Scalar) throws {
    guard try take(character) else { throw Self.invalid }
  }

  private func passString(into output: ByteBuffer?) throws {
    stream.advance(1)
    while case let bytes = try stream.ahead(2), bytes.count >= 2 {
      var end = 0
      // An escape at the window's edge waits for the next window.
      while end < bytes.count - 1, bytes[end] != "\"" { end += bytes[end] == "\\" ? 2 : 1 }
      stream.pass(end, into: output)
      if bytes[end] == "\"" { return stream.advance(1) }
    }
    throw CaptureStream.Fault.cutShort
  }

  private func passLiteral(into output: ByteBuffer?) throws {
    let bytes = try stream.ahead(512).upTo(512)
    let literal = bytes.upTo(bytes.skip(from: 0) { $0.isAlphanumeric || $0 == "-" || $0 == "+" || $0 == "." })
    if literal.count == bytes.count { throw CaptureStream.Fault.cutShort }
    guard literal[0].isDigit || literal[0] == "-" || literal.isOne(of: ["true", "false", "null"]) else {
      throw Self.invalid
    }
    stream.pass(literal.count, into: output)
  }
}
