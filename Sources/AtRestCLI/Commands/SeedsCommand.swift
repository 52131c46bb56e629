import AtRestKit
import Foundation

extension Option {
  fileprivate static let seedsFormat = Option(
    "format", "NAME", short: "f", choices: ["json", "csv", "env"], help: "How to write them, json by default")
  fileprivate static let email = Option(
    "email", "ADDRESS", help: "Your own address, which gets a fresh +tag; or @DOMAIN, if all its mail reaches you")
  fileprivate static let noTag = Option("no-tag", help: "Use the address as it is, for an app that refuses a +")
  fileprivate static let phone = Option("phone", "NUMBER", help: "Your own number, in place of one that reaches nobody")
}

extension Command {
  static let seeds = Command(
    name: "seeds", operands: "", operandCount: 0...0, operandUses: [],
    summary: "Make a fresh set of distinctive test values",
    discussion: "Type them into the app, then give the file to 'atrest scan --seeds'. Edit it freely.",
    options: [.email, .noTag, .phone, .seedsFormat, .output],
    examples: [
      ("atrest seeds -o seeds.json", "Make values to type into the app"),
      ("atrest seeds --email me@corp.example --phone '+44 7700 900123'", "Let a sign-up code reach you"),
    ],
    run: runSeeds)
}

private func runSeeds(_ arguments: Arguments) throws -> Int32 {
  let output = arguments.output
  if let path = output.path, FileManager.default.contents(atPath: path)?.isEmpty == false {
    throw AuditError("\(path) exists, and its values may be in use; remove it or choose another name")
  }
  guard arguments.has(.email) || !arguments.has(.noTag) else { throw AuditError("--no-tag goes with --email") }
  let contact = OwnContact(email: arguments[.email], tagsEmail: !arguments.has(.noTag), phone: arguments[.phone])
  let format = try arguments[.seedsFormat] ?? output.formatByName(among: .seedsFormat)
  try output.write(Seed.makeSet(reaching: contact).text(as: format))
  return 0
}

extension [Seed] {
  /// No value has a comma, a double quote or a backslash, since neither a valid address nor a number has.
  func text(as format: String?) -> String {
    switch format {
    case "csv": "name,value,kind\n" + map { "\($0.name),\($0.value),\($0.kind.rawValue)\n" }.joined()
    case "env": map { "\($0.name)=\(Self.quoted($0.value))\n" }.joined()
    default: map { JSON.of(["name": $0.name, "value": $0.value, "kind": $0.kind.rawValue]) }.json.text
    }
  }

  /// A shell expands `$` and backticks between double quotes.
  private static func quoted(_ value: String) -> String {
    value.contains(where: "$`".contains) && !value.contains("'") ? "'\(value)'" : "\"\(value)\""
  }
}
