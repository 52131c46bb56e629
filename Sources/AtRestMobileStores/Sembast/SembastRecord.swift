import AtRestSupport

/// One line of a sembast file: `{"key":1,"store":"shop","value":…}`, or the same with `"deleted":true`.
struct SembastRecord {
  /// Both as they are written in JSON. The main store has no name.
  struct Identity: Hashable {
    var store = Bytes.empty
    var key = Bytes.empty
  }

  private(set) var members: [(name: Bytes, json: Bytes)] = []
  private(set) var identity = Identity()
  private(set) var isTombstone = false

  /// Nil unless the line is a whole object with a key. sembast too passes over a line that was cut short.
  init?(_ line: Bytes) {
    var position = 0
    while line[position] == (position == 0 ? "{" : ",") {
      let colon = Self.endOfValue(in: line, from: position + 1)
      let end = Self.endOfValue(in: line, from: colon + 1)
      guard line[colon] == ":", let name = Self.content(ofString: line.slice(position + 1, colon).trimmed) else {
        return nil
      }
      let json = line.slice(colon + 1, end).trimmed
      members.append((name, json))
      if name.equals("key") { identity.key = json }
      if name.equals("store") { identity.store = json }
      if name.equals("deleted") { isTombstone = json.equals("true") }
      position = end
    }
    guard line.from(position).trimmed.equals("}"), !identity.key.isEmpty else { return nil }
  }

  /// What is between the quotes, or nil if it is no string.
  static func content(ofString json: Bytes) -> Bytes? { json[0] == "\"" ? json.slice(1, json.count - 1) : nil }

  /// The first separator that is outside strings and brackets.
  private static func endOfValue(in line: Bytes, from start: Int) -> Int {
    var depth = 0
    var isInString = false
    var position = start
    while position < line.count {
      switch line[position] {
      case "\"": isInString.toggle()
      case "\\": position += 1
      case _ where isInString: break
      case "{", "[": depth += 1
      case "}" where depth > 0, "]" where depth > 0: depth -= 1
      case "}" where depth == 0, "," where depth == 0, ":" where depth == 0: return position
      default: break
      }
      position += 1
    }
    return line.count
  }
}
