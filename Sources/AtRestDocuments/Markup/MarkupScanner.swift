import AtRestSupport

/// Cuts XML or HTML into tokens. It accepts anything: what is not markup is text.
struct MarkupScanner {
  enum Token {
    case text(Bytes)
    case cdata(Bytes)
    case comment(Bytes)
    /// What stands between `<!` or `<?` and `>`.
    case declaration(Bytes)
    case start(name: Bytes, attributes: Bytes, isSelfClosing: Bool)
    /// `attributes` is empty in all but broken documents.
    case end(name: Bytes, attributes: Bytes)
  }

  let text: Bytes
  private(set) var position = 0

  init(_ text: Bytes) {
    self.text = text
  }

  /// A construct that is never closed runs to the end, so no byte is looked at again.
  mutating func next() -> Token? {
    guard position < text.count else { return nil }
    guard startsMarkup(at: position) else { return .text(takeText()) }
    let rest = text.from(position)
    if rest.starts(with: "<!--") { return .comment(take(skipping: 4, until: "-->")) }
    if rest.starts(with: "<![CDATA[") { return .cdata(take(skipping: 9, until: "]]>")) }
    if rest[1] == "!" || rest[1] == "?" { return .declaration(take(skipping: 2, until: ">")) }
    return takeTag()
  }

  /// The content of an HTML element, such as a script, in which `<` starts no tag.
  mutating func takeRawText(of name: Bytes) -> Bytes {
    var end = position
    while let found = text.firstIndex(of: Bytes("</"), from: end) {
      if text.from(found + 2).startsIgnoringCase(with: name) { return take(upTo: found) }
      end = found + 2
    }
    return take(upTo: text.count)
  }

  private func startsMarkup(at index: Int) -> Bool {
    guard text[index] == "<" else { return false }
    let next = text[index + 1]
    return next == "!" || next == "?" || Self.startsName(next == "/" ? text[index + 2] : next)
  }

  private static func startsName(_ byte: UInt8) -> Bool { byte.isLetter || byte == "_" || byte >= 0xC2 }

  static func isInName(_ byte: UInt8) -> Bool {
    byte.isAlphanumeric || byte == "_" || byte == "-" || byte == ":" || byte == "." || byte >= 0x80
  }

  private mutating func take(upTo end: Int) -> Bytes {
    defer { position = end }
    return text.slice(position, end)
  }

  private mutating func take(skipping opener: Int, until closer: StaticString) -> Bytes {
    let start = position + opener
    let end = text.firstIndex(of: Bytes(closer), from: start) ?? text.count
    position = min(text.count, end + closer.utf8CodeUnitCount)
    return text.slice(start, end)
  }

  private mutating func takeText() -> Bytes {
    var end = position
    repeat {
      end = text.firstIndex(of: UInt8(ascii: "<"), from: end + 1) ?? text.count
    } while end < text.count && !startsMarkup(at: end)
    return take(upTo: end)
  }

  private mutating func takeTag() -> Token {
    let isEnd = text[position + 1] == "/"
    let nameStart = position + (isEnd ? 2 : 1)
    let nameEnd = text.skip(from: nameStart, while: Self.isInName)
    var attributes = MarkupAttributes(text.from(nameEnd))
    while attributes.next() != nil {}
    let end = nameEnd + attributes.position
    position = min(text.count, end + 1)
    let (name, inside) = (text.slice(nameStart, nameEnd), text.slice(nameEnd, end))
    if isEnd { return .end(name: name, attributes: inside) }
    let isSelfClosing = text[end - 1] == "/"
    return .start(name: name, attributes: inside, isSelfClosing: isSelfClosing)
  }
}

/// The attributes of a tag, up to its `>`. A value may be quoted, bare or absent.
struct MarkupAttributes: Sequence, IteratorProtocol {
  private let text: Bytes
  private(set) var position = 0

  init(_ text: Bytes) {
    self.text = text
  }

  mutating func next() -> (name: Bytes, value: Bytes?)? {
    let start = text.skip(from: position) { $0.isWhitespace || $0 == "/" }
    position = start
    guard start < text.count, text[start] != ">" else { return nil }
    position = text.skip(from: start + 1) { !$0.isWhitespace && $0 != "=" && $0 != ">" }
    let name = text.slice(start, position)
    let sign = text.skip(from: position, while: { $0.isWhitespace })
    guard text[sign] == "=" else { return (name, nil) }
    let first = text.skip(from: sign + 1, while: { $0.isWhitespace })
    guard text[first] == "\"" || text[first] == "'" else {
      position = text.skip(from: first) { !$0.isWhitespace && $0 != ">" }
      return (name, text.slice(first, position))
    }
    let end = text.firstIndex(of: text[first], from: first + 1) ?? text.count
    position = Swift.min(text.count, end + 1)
    return (name, text.slice(first + 1, end))
  }
}
