import AtRestSupport

/// Cookies as HTTP writes them: in a `Cookie` or `Set-Cookie` header, or in a jar that keeps such lines.
struct CookieHeader {
  private static let attributes: [StaticString] = [
    "path", "domain", "expires", "max-age", "secure", "httponly", "samesite", "partitioned", "priority", "version",
    "comment", "_crt",
  ]

  private static var label: Bytes { Bytes("ookie: ") }

  /// What comes before the first cookie, as in a log.
  private let lead: Bytes
  private let text: Bytes

  /// Nil unless the line is under such a header, names one, or has a cookie's attributes.
  init?(in line: Bytes, at cursor: Cursor) {
    guard cursor.cookie == nil else { return nil }
    var start = 0
    if let offset = line.firstIndex(of: Self.label) {
      start = offset + Self.label.count
    } else if !Self.isHeaderName(cursor.nameOfValue ?? .empty) && !Self.hasAttribute(line) {
      return nil
    }
    lead = line.upTo(start)
    text = line.from(start).unwrapped
    guard Self.startsWithPair(text) else { return nil }
  }

  /// Whether a line could be one by itself, whatever it is called.
  static func mayBe(_ line: Bytes, _ survey: TextSurvey) -> Bool {
    survey.hasSpaceOrSemicolon && (hasAttribute(line) || line.firstIndex(of: label) != nil)
  }

  static func isHeaderName(_ name: Bytes) -> Bool {
    name.endsIgnoringCase(with: "cookie") || name.endsIgnoringCase(with: "cookies")
  }

  private static func hasAttribute(_ line: Bytes) -> Bool {
    guard let semicolon = line.firstIndex(of: UInt8(ascii: ";")) else { return false }
    return name(of: line.from(semicolon + 1).upTo(16).trimmed).isOne(of: attributes)
  }

  private static func name(of field: Bytes) -> Bytes {
    field.upTo(field.upTo(256).skip(from: 0) { $0.isAlphanumeric || Bytes("_-.!#$%*+|~").contains($0) })
  }

  private static func startsWithPair(_ text: Bytes) -> Bool {
    let name = name(of: text)
    return !name.isEmpty && text[name.count] == "="
  }

  /// Hands over each cookie under its name. All else in the line goes to `otherText`.
  func read(with sink: ValueSink, otherText: (Bytes) throws -> Void) throws {
    try otherText(lead)
    var position = 0
    while position < text.count {
      let pair = field(at: &position)
      guard Self.startsWithPair(pair) else {
        try otherText(pair)
        continue
      }
      var cookie = Cookie(name: Self.name(of: pair))
      let firstAttribute = position
      takeAttributes(at: &position, of: &cookie)
      try sink.entry(.key("cookie", cookie.name)) {
        try sink.within(cookie) { try sink.text(pair.from(cookie.name.count + 1)) }
      }
      try otherText(text.slice(firstAttribute, position))
    }
  }

  private func takeAttributes(at position: inout Int, of cookie: inout Cookie) {
    while position < text.count {
      var next = position
      let attribute = field(at: &next)
      let name = Self.name(of: attribute)
      guard name.isOne(of: Self.attributes) else { return }
      position = next
      let value = attribute.from(name.count + 1)
      cookie.isHTTPOnly = cookie.isHTTPOnly == true || name.equalsIgnoringCase(Bytes("httponly"))
      if name.equalsIgnoringCase(Bytes("domain")) { cookie.domain = value }
      if name.equalsIgnoringCase(Bytes("max-age")) { cookie.lifetime = Double(value.upTo(20).string) }
    }
  }

  /// Foundation joins several `Set-Cookie` headers with commas, which dates have too.
  private func field(at position: inout Int) -> Bytes {
    let start = position
    var end = start
    while true {
      end = text.skip(from: end) { $0 != ";" && $0 != "," }
      guard text[end] == ",", text[end + 1] != " " || !Self.startsWithPair(text.from(end + 2)) else { break }
      end += 1
    }
    position = end + 1
    return text.slice(start, end).trimmed
  }
}
