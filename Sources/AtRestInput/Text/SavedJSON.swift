import AtRestModel
import Foundation
import Synchronization

/// A value in a user's JSON, as `JSONDecoder` reads it. Order, repeated keys and the spelling of numbers are kept.
package struct SavedJSON: Equatable, Sendable {
  package enum Content: Equatable, Sendable {
    case null
    case bool(Bool)
    /// As written, since a card number or an amount would not survive as a `Double`.
    case number(String)
    case string(String)
    case array([SavedJSON])
    case object([Member])
  }

  package struct Member: Equatable, Sendable {
    package let key: String
    package let value: SavedJSON
  }

  package let content: Content
  /// Where the value starts.
  package let line: Int

  /// The value of a whole file.
  package static func value(in file: SavedText) throws -> SavedJSON { try value(on: file.nonBlankLines, of: file) }

  /// The value that some lines of a file hold. Foundation's errors may quote a secret, so none is passed on.
  package static func value(on lines: [SavedText.Line], of file: SavedText) throws -> SavedJSON {
    guard let first = lines.first else { throw AuditError("\(file.name): the file is empty. It should hold JSON.") }
    var spellings = lines.flatMap(Spelling.all)[...]
    if let decoded = try? Decoded(lines.map(\.text).joined(separator: "\n")) {
      let value = try SavedJSON(decoded, spellings: &spellings, in: file)
      if spellings.isEmpty { return value }
    }
    if let stray = spellings.first(where: \.isStray) {
      throw file.error(
        line: stray.line, "not JSON. Put text in straight double quotes, and remove comments and no-break spaces.")
    }
    throw file.error(
      line: first.number, "the JSON that starts here lacks a comma, a colon, a quote or a bracket, or more follows it.")
  }

  private init(_ decoded: Decoded, spellings: inout ArraySlice<Spelling>, in file: SavedText) throws {
    guard let spelling = spellings.popFirst() else { throw AuditError("\(file.name): not JSON.") }
    line = spelling.line
    switch decoded {
    case .scalar(let scalar):
      content = scalar
    case .array(let items):
      content = .array(try items.map { try SavedJSON($0, spellings: &spellings, in: file) })
    case .object(let members):
      content = .object(
        try members.map { key, value in
          spellings = spellings.dropFirst()
          return Member(key: key, value: try SavedJSON(value, spellings: &spellings, in: file))
        })
    case .other where spelling.isNumber:
      content = .number(spelling.text)
    case .other:
      throw file.error(line: line, #"text holds a tab or a broken escape. Write a backslash as \\ and a tab as \t."#)
    case .tooDeep:
      throw file.error(line: line, "the JSON is nested too deeply. Flatten it.")
    }
  }
}

/// Where and how a key or a value is written, which `JSONDecoder` does not tell. A list or an object is its bracket.
private struct Spelling {
  private static let pattern = try! NSRegularExpression(pattern: #""(?:[^"\\]++|\\.)*+"|[\[{]|[^\[\]\{\},: \t]+"#)

  let line: Int
  let text: String

  static func all(in line: SavedText.Line) -> [Spelling] {
    let text = NSString(string: line.text)
    return pattern.matches(in: line.text, range: NSRange(location: 0, length: text.length))
      .map { Spelling(line: line.number, text: text.substring(with: $0.range)) }
  }

  var isNumber: Bool { Double(text) != nil }
  var isStray: Bool { !isNumber && text.utf8.first != 0x22 && !["[", "{", "true", "false", "null"].contains(text) }
}

private enum Decoded: Decodable {
  case scalar(SavedJSON.Content)
  case array([Decoded])
  case object([(key: String, value: Decoded)])
  /// A number, or text that cannot be unescaped.
  case other
  case tooDeep

  private static let deepestNesting = 64

  /// Each key is given a number, or the decoder would lose their order and all but one of a repeated key.
  init(_ text: String) throws {
    let decoder = JSONDecoder()
    let keysSeen = Atomic(0)
    decoder.keyDecodingStrategy = .custom { path in
      NumberedKey(number: keysSeen.add(1, ordering: .relaxed).newValue, name: path.last?.stringValue ?? "")
    }
    self = try decoder.decode(Decoded.self, from: Data(text.utf8))
  }

  init(from decoder: any Decoder) throws {
    let value = try decoder.singleValueContainer()
    if value.decodeNil() {
      self = .scalar(.null)
    } else if let text = try? value.decode(String.self) {
      self = .scalar(.string(text))
    } else if let flag = try? value.decode(Bool.self) {
      self = .scalar(.bool(flag))
    } else if decoder.codingPath.count > Self.deepestNesting {
      self = .tooDeep
    } else if let object = try? decoder.container(keyedBy: NumberedKey.self) {
      let keys = object.allKeys.sorted { $0.number < $1.number }
      self = .object(try keys.map { ($0.name, try object.decode(Decoded.self, forKey: $0)) })
    } else {
      self = (try? value.decode([Decoded].self)).map(Decoded.array) ?? .other
    }
  }
}

private struct NumberedKey: CodingKey {
  let number: Int
  let name: String

  var stringValue: String { "\(number) \(name)" }
  var intValue: Int? { nil }
}

extension NumberedKey {
  init?(stringValue: String) {
    let digits = String(stringValue.utf8.prefix { $0 != 0x20 }) ?? ""
    guard let number = Int(digits) else { return nil }
    self.init(number: number, name: String(stringValue.unicodeScalars.dropFirst(digits.count + 1)))
  }

  init?(intValue: Int) { nil }
}
