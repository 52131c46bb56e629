/// A JSON value for writing. Unlike `JSONEncoder`, it keeps keys in a chosen order and writes nulls.
package enum JSON {
  case null
  case bool(Bool)
  case integer(Int)
  case string(String)
  case array([JSON])
  case object([(key: String, value: JSON)])

  package static func of(_ members: KeyValuePairs<String, any JSONWritable>) -> JSON {
    .object(members.map { ($0.key, $0.value.json) })
  }

  /// Without the members that have no value.
  package static func ofPresent(_ members: [(String, (any JSONWritable)?)]) -> JSON {
    .object(members.compactMap { key, value in value.map { (key, $0.json) } })
  }

  /// Indented, with a final newline.
  package var text: String {
    var output = ""
    write(to: &output, indent: "")
    return output + "\n"
  }

  /// On one line.
  package var line: String {
    var output = ""
    write(to: &output, indent: nil)
    return output
  }

  private var isScalar: Bool {
    switch self {
    case .array, .object: false
    default: true
    }
  }

  private func write(to output: inout String, indent: String?) {
    switch self {
    case .null: output += "null"
    case .bool(let value): output += value.description
    case .integer(let value): output += value.description
    case .string(let value): Self.write(value, to: &output)
    case .array(let items): Self.write(items.map { (nil, $0) }, within: ("[", "]"), to: &output, indent: indent)
    case .object(let members): Self.write(members.map { ($0, $1) }, within: ("{", "}"), to: &output, indent: indent)
    }
  }

  private static func write(
    _ items: [(key: String?, value: JSON)], within brackets: (String, String), to output: inout String, indent: String?
  ) {
    let indent = items.count <= 6 && items.allSatisfy(\.value.isScalar) ? nil : indent
    let inner = indent.map { $0 + "  " }
    output += brackets.0
    for (index, item) in items.enumerated() {
      if index > 0 { output += inner == nil ? ", " : "," }
      if let inner { output += "\n" + inner }
      if let key = item.key {
        write(key, to: &output)
        output += ": "
      }
      item.value.write(to: &output, indent: inner)
    }
    if let indent { output += "\n" + indent }
    output += brackets.1
  }

  private static func write(_ text: String, to output: inout String) {
    var quoted = ""
    for scalar in text.unicodeScalars {
      if scalar == "\"" || scalar == "\\" { quoted += "\\" }
      quoted.unicodeScalars.append(scalar)
    }
    output += "\"" + quoted.escaping { "\\u" + String($0.value | 0x10000, radix: 16).dropFirst() } + "\""
  }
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
