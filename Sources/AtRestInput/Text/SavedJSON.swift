import AtRestModel
import Foundation
import Synchronization

/// A value in a user's JSON, as `JSONDecoder` reads it. Order, repeated keys and the spelling of numbers are kept.
/// Comments and trailing commas are accepted.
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
  /// Where it stands in the lines that it was read from, joined by line feeds, in UTF-16 units.
  package let range: Range<Int>

  /// The value of a whole file.
  package static func value(in file: SavedText) throws -> SavedJSON { try value(on: file.nonBlankLines, of: file) }

  /// The value that some lines of a file hold. Foundation's errors may quote a secret, so none is passed on.
  package static func value(on lines: [SavedText.Line], of file: SavedText) throws -> SavedJSON {
    let (json, spellings, ends) = Spelling.separate(lines)
    guard let first = spellings.first else { throw AuditError("\(file.name): the file is empty. It should hold JSON.") }
    if let stray = spellings.first(where: \.isStray) {
      throw file.error(line: stray.line, "not JSON. Put text between straight double quotes, on one line.")
    }
    if let decoded = try? Decoded(json) {
      var unread = spellings[...]
      var unreadEnds = ends[...]
      return try SavedJSON(decoded, spellings: &unread, ends: &unreadEnds, in: file)
    }
    // Foundation does not say where it stopped, so the commonest slip is looked for.
    if let next = spellings.first(where: \.lacksSeparator) {
      throw file.error(
        line: next.line, "more follows a JSON value without a comma or a colon. Add one, or remove the rest.")
    }
    throw file.error(
      line: first.line, "the JSON that starts here lacks a comma, a colon, a quote or a bracket, or more follows it.")
  }

  private init(
    _ decoded: Decoded, spellings: inout ArraySlice<Spelling>, ends: inout ArraySlice<Int>, in file: SavedText
  ) throws {
    guard let spelling = spellings.popFirst() else { throw AuditError("\(file.name): not JSON.") }
    line = spelling.line
    switch decoded {
    case .scalar(let scalar):
      content = scalar
    case .array(let items):
      content = .array(try items.map { try SavedJSON($0, spellings: &spellings, ends: &ends, in: file) })
    case .object(let members):
      content = .object(
        try members.map { key, value in
          spellings = spellings.dropFirst()
          return Member(key: key, value: try SavedJSON(value, spellings: &spellings, ends: &ends, in: file))
        })
    case .other where spelling.isNumber:
      content = .number(spelling.text)
    case .other:
      throw file.error(line: line, #"text holds a tab or a broken escape. Write a backslash as \\ and a tab as \t."#)
    case .tooDeep:
      throw file.error(line: line, "the JSON is nested too deeply. Flatten it.")
    }
    let end = spelling.opens ? ends.popFirst() : nil
    range = spelling.range.lowerBound..<(end ?? spelling.range.upperBound)
  }
}

/// Where and how a key or a value is written, which `JSONDecoder` does not tell. A list or an object is its bracket.
private struct Spelling {
  private static let string = #""[^\n]*?(?<!\\)(?:\\\\)*+""#
  private static let word = #"[^\[\]\{\},:#/ \t\n\u00A0]+|/"#
  /// Line ends, comments, a last comma, and the no-break spaces that come with text from a web page.
  private static let filler = #"\n|(?:#|//)[^\n]*|/\*[\s\S]*?\*/|,(?=\s*\z)|\u00A0"#
  private static let pattern = try! NSRegularExpression(pattern: #"(\#(filler))|\#(string)|[\[\{]|([\]\}])|\#(word)"#)

  let line: Int
  let range: Range<Int>
  let text: String
  /// It follows a key or a value, with no comma or colon between them.
  let lacksSeparator: Bool

  /// The lines as strict JSON, the spellings in it, and where each list and object ends.
  static func separate(_ lines: [SavedText.Line]) -> (json: String, spellings: [Spelling], ends: [Int]) {
    let typed = lines.map(\.text).joined(separator: "\n")
    let units = Array(typed.utf16)
    var json = units
    var spellings: [Spelling] = []
    var ends: [Int] = []
    var lineIndex = 0
    var previousEnd = 0
    for match in pattern.matches(in: typed, range: NSRange(location: 0, length: units.count)) {
      let range = match.range.lowerBound..<match.range.upperBound
      if match.range(at: 2).location != NSNotFound {
        ends.append(range.upperBound)
      } else if match.range(at: 1).location == NSNotFound {
        let mark = json[previousEnd..<range.lowerBound].last { $0 != 0x20 && $0 != 0x09 }
        let isFirstInside = mark == nil && (spellings.last?.opens ?? true)
        spellings.append(
          Spelling(
            line: lines[lineIndex].number, range: range, text: String(decoding: units[range], as: UTF16.self),
            lacksSeparator: !isFirstInside && mark != 0x2C && mark != 0x3A))
        previousEnd = range.upperBound
      } else {
        lineIndex += units[range].count { $0 == 0x0A }
        json.replaceSubrange(range, with: repeatElement(0x20, count: range.count))
      }
    }
    return (String(decoding: json, as: UTF16.self), spellings, ends)
  }

  var opens: Bool { text == "[" || text == "{" }
  private var isString: Bool { text.utf8.count > 1 && text.utf8.first == 0x22 && text.utf8.last == 0x22 }
  var isNumber: Bool { "-0123456789".contains(text.prefix(1)) && Double(text) != nil }
  var isStray: Bool { !isString && !opens && !["true", "false", "null"].contains(text) && !isNumber }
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
