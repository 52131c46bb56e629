import AtRestSupport

/// Hands over the keys and values of one JSON value as it reads them, and stops at the first thing that is not JSON.
/// It is passed the sink, since a stored one would be retained for every value.
package struct JSONWalker {
  /// Fewer numbers are unlikely to be the bytes of anything.
  private static let shortestByteArray = 4

  private let text: Bytes
  private let sieve: Sieve?
  private var position = 0

  /// Returns how far it got, and whether that was the end of the value.
  package static func walk(_ text: Bytes, with sink: ValueSink) throws -> (consumed: Int, isComplete: Bool) {
    var walker = JSONWalker(text: text, sieve: sink.sieve(over: text))
    let isComplete = try walker.value(sink)
    return (walker.position, isComplete)
  }

  private init(text: Bytes, sieve: Sieve?) {
    self.text = text
    self.sieve = sieve
  }

  @inline(__always) static func isInLiteral(_ byte: UInt8) -> Bool {
    byte.isAlphanumeric || byte == "-" || byte == "+" || byte == "."
  }

  /// The string whose opening quote is at `quote`. `end` is just past the closing one.
  @inline(__always) static func string(in text: Bytes, at quote: Int) -> (content: Bytes, end: Int, isEscaped: Bool)? {
    var (index, isEscaped) = (quote &+ 1, false)
    while index < text.count {
      index = text.nextQuote(from: index)
      if text[index] == "\"" { return (text.slice(quote &+ 1, index), index &+ 1, isEscaped) }
      if text[index] == "\\" {
        isEscaped = true
        index &+= 1
      }
      index &+= 1
    }
    return nil
  }

  /// The next byte that is not white space.
  @inline(__always) private mutating func peek() -> UInt8 {
    position = text.skip(from: position, while: { $0.isWhitespace })
    return text[position]
  }

  @inline(__always) private mutating func take(_ character: Unicode.Scalar) -> Bool {
    guard peek() == character else { return false }
    position &+= 1
    return true
  }

  private mutating func value(_ sink: ValueSink) throws -> Bool {
    switch peek() {
    case "{": return try object(sink)
    case "[": return try array(sink)
    case "\"":
      guard let string = Self.string(in: text, at: position) else { return false }
      position = string.end
      if string.isEscaped {
        try sink.decoded(as: .text) { Escaping.backslash.decode(string.content, into: $0) }
      } else {
        try sink.text(string.content)
      }
      return true
    default:
      guard let (literal, isNumber) = literal() else { return false }
      position &+= literal.count
      if isNumber || sink.wants.leaves { try sink.visit(Value(literal, .number)) }
      return true
    }
  }

  @inline(__always) private func literal() -> (text: Bytes, isNumber: Bool)? {
    let literal = text.slice(position, text.skip(from: position, while: Self.isInLiteral))
    let isNumber = literal[0].isDigit || literal[0] == "-"
    let isValid = isNumber || literal.equals("true") || literal.equals("false") || literal.equals("null")
    return isValid ? (literal, isNumber) : nil
  }

  /// Steps over a string, a number or a flag that would come to nothing, and returns whether it did.
  @inline(__always) private mutating func passOverValue(under name: Sieve.Name, _ sink: ValueSink) -> Bool {
    guard let sieve else { return false }
    if peek() == "\"" {
      guard let string = Self.string(in: text, at: position), !string.isEscaped,
        sieve.drops(text: string.content, under: name, sink)
      else { return false }
      position = string.end
    } else {
      guard let (literal, _) = literal(), sieve.drops(digits: literal, under: name, sink) else { return false }
      position &+= literal.count
    }
    return true
  }

  private mutating func object(_ sink: ValueSink) throws -> Bool {
    position &+= 1
    let firstMember = position
    var count = 0
    repeat {
      if take("}") { return true }
      guard peek() == "\"", let key = Self.string(in: text, at: position) else { return false }
      let start = position
      position = key.end
      guard take(":") else {
        position = start
        return false
      }
      count &+= 1
      if let sieve, !key.isEscaped, case let name = sieve.name(key.content, sink),
        sieve.drops(key: key.content, as: name, sink), passOverValue(under: name, sink)
      {
        continue
      }
      let isComplete =
        if key.isEscaped {
          try member(escapedName: key.content, sink)
        } else if Siblings.mayExplain(key.content) && count <= Siblings.mostMembers {
          try member(name: key.content, among: siblings(from: firstMember), sink)
        } else {
          try member(name: key.content, sink)
        }
      guard isComplete else { return false }
    } while take(",")
    return take("}")
  }

  /// An object's members as far as its first nested one, since looking past that would cost a pass at every depth.
  @inline(never) private func siblings(from start: Int) -> Siblings {
    var siblings = Siblings()
    var ahead = self
    ahead.position = start
    for _ in 0..<Siblings.mostMembers {
      guard let key = ahead.takeString(), ahead.take(":"), let value = ahead.takeString() ?? ahead.takeLiteral()
      else { break }
      if !value.equals("null") { siblings.add(key, value) }
      guard ahead.take(",") else { break }
    }
    return siblings
  }

  /// With its escapes as they are.
  private mutating func takeString() -> Bytes? {
    guard peek() == "\"", let string = Self.string(in: text, at: position) else { return nil }
    position = string.end
    return string.content
  }

  private mutating func takeLiteral() -> Bytes? {
    let literal = text.slice(position, text.skip(from: position, while: Self.isInLiteral))
    position &+= literal.count
    return literal.isEmpty ? nil : literal
  }

  private mutating func member(name: Bytes, among siblings: Siblings, _ sink: ValueSink) throws -> Bool {
    var isComplete = true
    try siblings.entry(.key("json", name), with: sink) { isHex in
      var ahead = self
      guard isHex, let digits = ahead.takeString(), digits.count.isMultiple(of: 2), digits.allSatisfy(\.isHexDigit)
      else {
        isComplete = try value(sink)
        return
      }
      self = ahead
      try sink.at(.spelling("hex")) { try sink.decoded { Hex.decode(digits, into: $0) } }
    }
    return isComplete
  }

  @inline(__always) private mutating func member(name: Bytes, _ sink: ValueSink) throws -> Bool {
    var isComplete = false
    try sink.entry(.key("json", name)) { isComplete = try value(sink) }
    return isComplete
  }

  private mutating func member(escapedName: Bytes, _ sink: ValueSink) throws -> Bool {
    try sink.memory.withBuffer { name in
      Escaping.backslash.decode(escapedName, into: name)
      return try member(name: name.bytes, sink)
    }
  }

  private mutating func array(_ sink: ValueSink) throws -> Bool {
    position &+= 1
    if peek().isDigit { try readAsBytes(sink) }
    if peek() == "\"" { try readAsWords(sink) }
    let name = peek() == "{" ? nil : sieve?.nameOfElements(sink)
    var index = -1
    repeat {
      if take("]") { return true }
      index &+= 1
      if let name, passOverValue(under: name, sink) { continue }
      var isComplete = false
      try sink.at(.index("json", index)) { isComplete = try value(sink) }
      guard isComplete else { return false }
    } while take(",")
    return take("]")
  }

  private func readAsWords(_ sink: ValueSink) throws {
    var ahead = self
    try WordList.read(with: sink) {
      if ahead.take("]") { return nil }
      defer { _ = ahead.take(",") }
      return ahead.takeString() ?? .empty
    }
  }

  /// Node's `Buffer`, Dart's `Uint8List` and Swift's `[UInt8]` are all written as arrays of numbers.
  private func readAsBytes(_ sink: ValueSink) throws {
    try sink.memory.withBuffer { bytes in
      var ahead = self
      repeat {
        _ = ahead.peek()
        let digits = text.slice(ahead.position, text.skip(from: ahead.position, while: { $0.isDigit }))
        guard (1...3).contains(digits.count),
          let byte = UInt8(exactly: digits.reduce(0) { $0 * 10 + Int($1.hexValue) })
        else { return }
        bytes.append(byte)
        ahead.position += digits.count
      } while ahead.take(",")
      guard bytes.count >= Self.shortestByteArray, ahead.take("]") else { return }
      try sink.at(.spelling("byte array")) { try sink.within(.guess) { try sink.data(bytes.bytes) } }
    }
  }
}
