import AtRestModel

/// A JSON value that a person typed. Order, repeated keys and the spelling of numbers are kept.
package struct SavedJSON: Equatable, Sendable {
  package enum Content: Equatable, Sendable {
    case null
    case bool(Bool)
    /// As written, leading zeros included.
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

  /// The values of a file: one for JSON, several for JSON Lines. Comments and trailing commas are accepted.
  package static func values(in text: SavedText) throws -> [SavedJSON] {
    var parser = SavedJSONParser(text)
    return try parser.values()
  }

  /// The value of a file that must hold exactly one.
  package static func value(in text: SavedText) throws -> SavedJSON {
    let values = try values(in: text)
    guard let first = values.first else { throw AuditError("\(text.name): the file is empty. It should hold JSON.") }
    guard values.count == 1 else { throw text.error(line: values[1].line, "more follows the JSON value. Remove it.") }
    return first
  }
}
