import AtRestModel
import AtRestSupport

/// Parses JSON, with errors that say what to change and never quote the text.
struct SavedJSONParser {
  private static let deepestNesting = 64
  private static let escapes: [UInt8: UInt8] = Dictionary(
    uniqueKeysWithValues: zip(#""\/bfnrt"#.utf8, "\"\\/\u{8}\u{C}\n\r\t".utf8))

  private let file: SavedText
  private let bytes: [UInt8]
  private var index = 0
  private var line = 1

  init(_ file: SavedText) {
    self.file = file
    bytes = Array(file.text.utf8)
  }

  mutating func values() throws -> [SavedJSON] {
    var values: [SavedJSON] = []
    while try skipSpace() != 0 {
      values.append(try value(depth: 0))
      _ = try take(",")
    }
    return values
  }

  /// Zero past the end, which saved text never holds.
  private func peek(_ distance: Int = 0) -> UInt8 { index + distance < bytes.count ? bytes[index + distance] : 0 }

  private mutating func advance() {
    if peek() == "\n" { line += 1 }
    index += 1
  }

  /// Passes white space and comments, and returns the byte after them.
  private mutating func skipSpace() throws -> UInt8 {
    while true {
      if peek().isWhitespace {
        advance()
      } else if peek() == 0xC2 && peek(1) == 0xA0 {
        // Indentation that was pasted from a web page is made of no-break spaces.
        index += 2
      } else if peek() == "#" || (peek() == "/" && peek(1) == "/") {
        while peek() != 0 && peek() != "\n" { advance() }
      } else if peek() == "/" && peek(1) == "*" {
        let start = line
        index += 2
        while peek() != 0 && !(peek() == "*" && peek(1) == "/") { advance() }
        guard peek() != 0 else { throw file.error(line: start, "a comment is never closed. End it with */.") }
        index += 2
      } else {
        return peek()
      }
    }
  }

  private mutating func take(_ character: Unicode.Scalar) throws -> Bool {
    guard try skipSpace() == character else { return false }
    advance()
    return true
  }

  private mutating func value(depth: Int) throws -> SavedJSON {
    guard depth < Self.deepestNesting else { throw failure("the JSON is nested too deeply. Flatten it.") }
    let first = try skipSpace()
    let start = line
    let content: SavedJSON.Content =
      switch first {
      case "\"": .string(try string())
      case "[": .array(try items(until: "]") { try $0.value(depth: depth + 1) })
      case "{": .object(try items(until: "}") { try $0.member(depth: depth + 1) })
      default: try literal()
      }
    return SavedJSON(content: content, line: start)
  }

  private mutating func items<Item>(until close: Unicode.Scalar, _ item: (inout Self) throws -> Item) throws -> [Item] {
    advance()
    var items: [Item] = []
    while try !take(close) {
      items.append(try item(&self))
      if try !take(",") && peek() != close {
        throw failure(#"expected a comma or \#(close). Add it, or write a quote inside a value as \"."#)
      }
    }
    return items
  }

  private mutating func member(depth: Int) throws -> SavedJSON.Member {
    guard try skipSpace() == "\"" else { throw failure("expected a key. Put it in straight double quotes.") }
    let key = try string()
    guard try take(":") else { throw failure("expected a colon after the key. Add it.") }
    return SavedJSON.Member(key: key, value: try value(depth: depth))
  }

  private mutating func literal() throws -> SavedJSON.Content {
    let start = index
    while peek().isAlphanumeric || peek() == "-" || peek() == "+" || peek() == "." { advance() }
    let word = String(decoding: bytes[start..<index], as: UTF8.self)
    if word == "null" { return .null }
    if let truth = Bool(word) { return .bool(truth) }
    guard word.wholeMatch(of: /[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?/) != nil else {
      index = start
      throw failure("expected a JSON value. Put text in straight double quotes.")
    }
    return .number(word)
  }

  private mutating func string() throws -> String {
    advance()
    var text: [UInt8] = []
    while peek() != "\"" {
      guard peek() != 0, peek() != "\n" else {
        throw file.error(line: line, #"a string is not closed. Add the quote, and write a line break as \n."#)
      }
      if peek() == "\\" {
        text += try escape()
      } else {
        text.append(peek())
        advance()
      }
    }
    advance()
    return String(decoding: text, as: UTF8.self)
  }

  private mutating func escape() throws -> [UInt8] {
    if let byte = Self.escapes[peek(1)] {
      index += 2
      return [byte]
    }
    guard let unit = codeUnit() else { throw failure(#"a backslash starts no JSON escape. Write it as \\."#) }
    guard let scalar = Unicode.Scalar(unit) ?? codeUnit().flatMap({ Unicode.Scalar(high: unit, low: $0) }) else {
      throw failure(#"a \u escape is half of a character. Type the character itself."#)
    }
    return Array(String(scalar).utf8)
  }

  private mutating func codeUnit() -> UInt32? {
    let digits = (2..<6).map(peek)
    guard peek() == "\\", peek(1) == "u", digits.allSatisfy(\.isHexDigit) else { return nil }
    index += 6
    return digits.reduce(0) { $0 << 4 | UInt32($1.hexValue) }
  }

  private func failure(_ message: String) -> AuditError {
    file.error(line: line, peek() == 0 ? "the JSON ends early. Close every { and [." : message)
  }
}
