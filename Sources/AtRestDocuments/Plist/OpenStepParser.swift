import AtRestReading
import AtRestSupport

/// The grammar of OpenStep property lists. It runs once without a sink to judge the text, and once with one.
struct OpenStepParser {
  /// Deeper text is not claimed, and so is read line by line.
  private static let deepest = 100

  private let sink: ValueSink?
  private var scanner: OpenStepScanner
  private var token = OpenStepScanner.Token.invalid
  private var depth = 0
  /// Whether there was an assignment or a quoted element. A remark in brackets, such as `(a, b)`, has neither.
  private var isDistinctive = false

  static func accepts(_ probe: Probe) -> Bool {
    var parser = OpenStepParser(sink: nil, scanner: OpenStepScanner(probe.bytes))
    let isWhole = (try? parser.document()) ?? false
    if !probe.isComplete, case .end = parser.token { return parser.isDistinctive }
    // A description of an array has a line for each element.
    let isListing = probe.bytes.starts(with: "(\n") || probe.bytes.starts(with: "{(\n")
    return isWhole && (parser.isDistinctive || isListing)
  }

  static func walk(_ text: Bytes, with sink: ValueSink) throws {
    var parser = OpenStepParser(sink: sink, scanner: OpenStepScanner(text))
    guard try parser.document() else { throw ReadError.damaged("invalid after a valid start") }
  }

  private mutating func advance() throws {
    token = scanner.next()
    while case .comment(let text) = token {
      if let sink { try sink.at(.position("plist", "comment")) { try sink.text(text.trimmed) } }
      token = scanner.next()
    }
  }

  private func isAt(_ character: Unicode.Scalar) -> Bool {
    if case .punctuation(let byte) = token { byte == character } else { false }
  }

  private var isAtEnd: Bool {
    if case .end(isClean: true) = token { true } else { false }
  }

  private mutating func take(_ character: Unicode.Scalar) throws -> Bool {
    guard isAt(character) else { return false }
    try advance()
    return true
  }

  /// A dictionary or an array, or the entries without braces that make a `.strings` file.
  private mutating func document() throws -> Bool {
    try advance()
    guard isAt("{") || isAt("(") else { return try entries() && isAtEnd }
    guard try value() else { return false }
    try advance()
    return isAtEnd
  }

  /// Stays at the value's last token, so that a comment after it is not taken for a part of it.
  private mutating func value() throws -> Bool {
    if isAt("{") || isAt("(") { return try container() }
    switch token {
    case .bare(let text), .verbatim(let text):
      try sink?.text(text)
    case .quoted(let text):
      isDistinctive = true
      if text.firstIndex(of: UInt8(ascii: "\\")) == nil {
        try sink?.text(text)
      } else {
        try sink?.decoded(as: .text) { OpenStepEscapes.decode(text, into: $0) }
      }
    case .hex(let digits): try sink?.decoded { Hex.decode(digits, into: $0) }
    case .base64(let digits): try sink?.decoded { Base64.decode(digits, into: $0) }
    case .punctuation, .comment, .invalid, .end: return false
    }
    return true
  }

  private mutating func container() throws -> Bool {
    guard depth < Self.deepest else { return false }
    depth += 1
    defer { depth -= 1 }
    guard try take("{") else { return try elements() }
    // `NSSet` describes itself as `{( … )}`.
    return try (isAt("(") ? elements() && take(")") : entries()) && isAt("}")
  }

  private mutating func elements() throws -> Bool {
    try advance()
    var index = 0
    repeat {
      if isAt(")") { break }
      guard try value(at: .index("plist", index)) else { return false }
      index += 1
    } while try take(",")
    return isAt(")")
  }

  private mutating func entries() throws -> Bool {
    while !isAtEnd && !isAt("}") {
      guard try entry(), try take(";") || (depth > 0 && isAt("}")) else { return false }
    }
    return true
  }

  private mutating func entry() throws -> Bool {
    switch token {
    case .bare(let name): return try entry(named: name)
    case .quoted(let name):
      guard let sink, name.firstIndex(of: UInt8(ascii: "\\")) != nil else { return try entry(named: name) }
      return try sink.memory.withBuffer { decoded in
        OpenStepEscapes.decode(name, into: decoded)
        return try entry(named: decoded.bytes)
      }
    default: return false
    }
  }

  private mutating func entry(named name: Bytes) throws -> Bool {
    let step = Step.key("plist", name)
    try sink?.entry(step) {}
    try advance()
    // In a `.strings` file a key may stand for its own value.
    guard try take("=") else { return isAt(";") }
    isDistinctive = true
    return try value(at: step)
  }

  private mutating func value(at step: Step) throws -> Bool {
    var isValid = false
    if let sink { try sink.at(step) { isValid = try value() } } else { isValid = try value() }
    if isValid { try advance() }
    return isValid
  }
}
