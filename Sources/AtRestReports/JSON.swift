/// A JSON value for writing. Unlike `JSONEncoder`, it keeps keys in a chosen order and writes nulls.
package enum JSON {
  case null
  case bool(Bool)
  case integer(Int)
  case string(String)
  case array([JSON])
  /// An array whose elements are made as they are written.
  case list(count: Int, element: (Int) -> JSON)
  case object([(key: String, value: JSON)])
  /// Whatever a value encodes itself as.
  case encodable(any Encodable)

  package static func of(_ members: KeyValuePairs<String, any JSONWritable>) -> JSON {
    .object(members.map { ($0.key, $0.value.json) })
  }

  /// Without the members that have no value.
  package static func ofPresent(_ members: [(String, (any JSONWritable)?)]) -> JSON {
    .object(members.compactMap { key, value in value.map { (key, $0.json) } })
  }

  /// Indented, with a final newline.
  package var text: String { JSONWriter.text(of: self, isIndented: true) }

  /// On one line.
  package var line: String { JSONWriter.text(of: self, isIndented: false) }
}

package protocol JSONWritable {
  var json: JSON { get }
}

extension JSON: JSONWritable {
  package var json: JSON { self }
}

extension String: JSONWritable {
  package var json: JSON { .string(self) }
}

extension Int: JSONWritable {
  package var json: JSON { .integer(self) }
}

extension Bool: JSONWritable {
  package var json: JSON { .bool(self) }
}

extension Optional: JSONWritable where Wrapped: JSONWritable {
  package var json: JSON { self?.json ?? .null }
}

extension Array: JSONWritable where Element: JSONWritable {
  package var json: JSON { .array(map(\.json)) }
}
