import AtRestInput
import AtRestModel
import AtRestSupport

/// A JSON object that a person typed. A name that is unknown or repeated is an error, so that a slip is never ignored.
struct SettingsObject {
  let line: Int
  private let text: SavedText
  private let members: [SavedJSON.Member]

  /// Without `names`, any is allowed.
  init(_ json: SavedJSON, in text: SavedText, names: [String]?) throws {
    guard case .object(let members) = json.content else {
      throw text.error(line: json.line, "expected an object, in { }")
    }
    line = json.line
    self.text = text
    self.members = members
    for (index, member) in members.enumerated() {
      if let names, !names.contains(member.key) {
        let hint = member.key.nearest(in: names).first.map { "did you mean \"\($0)\"?" }
        throw text.error(
          line: member.value.line,
          "unknown name \"\(member.key)\"; \(hint ?? "the names are \(names.joined(separator: ", "))")")
      }
      if members[..<index].contains(where: { $0.key == member.key }) {
        throw text.error(line: member.value.line, "\"\(member.key)\" is given twice")
      }
    }
  }

  var names: [String] { members.map(\.key) }

  subscript(name: String) -> SavedJSON? { members.first { $0.key == name && $0.value.content != .null }?.value }

  /// A single value counts as a list of one.
  func list(_ name: String) -> [SavedJSON] {
    if case .array(let items) = self[name]?.content { items } else { self[name].map { [$0] } ?? [] }
  }

  func strings(_ name: String) throws -> [String] { try list(name).map { try string(in: $0, name: name) } }
  func string(_ name: String) throws -> String? { try self[name].map { try string(in: $0, name: name) } }

  func required(_ name: String) throws -> String {
    guard let value = try string(name), !value.allSatisfy(\.isWhitespace) else {
      throw error(at: name, "\"\(name)\" is missing or empty")
    }
    return value
  }

  func choice<Choice: CaseIterable & RawRepresentable<String>>(_ name: String) throws -> Choice? {
    guard let value = try string(name) else { return nil }
    guard let choice = Choice(rawValue: value.lowercased()) else {
      throw error(at: name, "\"\(name)\" must be one of \(Choice.allCases.map(\.rawValue).joined(separator: ", "))")
    }
    return choice
  }

  func error(at name: String, _ message: String) -> AuditError { text.error(line: self[name]?.line ?? line, message) }

  private func string(in json: SavedJSON, name: String) throws -> String {
    switch json.content {
    case .string(let value), .number(let value): return value
    case .bool(let value): return value.description
    default: throw text.error(line: json.line, "\"\(name)\" must be text")
    }
  }
}
