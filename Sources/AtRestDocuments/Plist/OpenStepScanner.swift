import AtRestSupport

/// Cuts the text of an OpenStep property list into tokens.
struct OpenStepScanner {
  enum Token {
    case punctuation(UInt8)
    case bare(Bytes)
    /// With its escapes still in it.
    case quoted(Bytes)
    case hex(Bytes)
    /// GNUstep's `<[…]>`.
    case base64(Bytes)
    /// GNUstep's `<*I5>` and the like, or `NSData`'s description `{length = 2, bytes = 0x6162}`.
    case verbatim(Bytes)
    case comment(Bytes)
    case invalid
    /// The text has run out, perhaps in the middle of a token.
    case end(isClean: Bool)
  }

  private let text: Bytes
  private var position = 0

  init(_ text: Bytes) {
    self.text = text
  }

  /// Apple allows only ASCII here, but other writers leave any script unquoted.
  private static func isInBareString(_ byte: UInt8) -> Bool {
    byte.isAlphanumeric || byte >= 0x80 || byte == "_" || byte == "$" || byte == "+" || byte == "/" || byte == ":"
      || byte == "." || byte == "-"
  }

  mutating func next() -> Token {
    position = text.skip(from: position, while: { $0.isWhitespace })
    guard position < text.count else { return .end(isClean: true) }
    let rest = text.from(position)
    switch rest[0] {
    case "{" where Self.startsDataDescription(rest):
      return take(skipping: 1, until: "}", as: Token.verbatim)
    case "{", "}", "(", ")", "=", ";", ",":
      position += 1
      return .punctuation(rest[0])
    case "\"", "'": return takeQuoted(rest)
    case "<" where rest[1] == "*": return take(skipping: 3, until: ">", as: Token.verbatim)
    case "<" where rest[1] == "[": return take(skipping: 2, until: "]>", as: Token.base64)
    case "<":
      let end = rest.skip(from: 1) { $0.isHexDigit || $0.isWhitespace }
      return end == rest.count || rest[end] == ">" ? take(skipping: 1, until: ">", as: Token.hex) : .invalid
    case "/" where rest[1] == "*": return take(skipping: 2, until: "*/", as: Token.comment)
    case "/" where rest[1] == "/":
      let end = rest.firstIndex(of: 0x0A) ?? rest.count
      position += end
      return .comment(rest.slice(2, end))
    default:
      let end = rest.skip(from: 0, while: Self.isInBareString)
      position += end
      return end > 0 ? .bare(rest.upTo(end)) : .invalid
    }
  }

  private static func startsDataDescription(_ text: Bytes) -> Bool {
    text.starts(with: "{length = ") && text.from(text.skip(from: 10, while: { $0.isDigit })).starts(with: ", bytes = ")
  }

  private mutating func take(skipping opener: Int, until closer: StaticString, as token: (Bytes) -> Token) -> Token {
    let start = position + opener
    guard let end = text.firstIndex(of: Bytes(closer), from: start) else { return .end(isClean: false) }
    position = end + closer.utf8CodeUnitCount
    return token(text.slice(start, end))
  }

  private mutating func takeQuoted(_ rest: Bytes) -> Token {
    var end = 1
    while end < rest.count, rest[end] != rest[0] { end += rest[end] == "\\" ? 2 : 1 }
    guard end < rest.count else { return .end(isClean: false) }
    position += end + 1
    return .quoted(rest.slice(1, end))
  }
}
