import AtRestKit
import Foundation

extension Option {
  fileprivate static let seedsFormat = Option(
    "format", "NAME", short: "f", choices: ["json", "csv", "env"], help: "How to write them, json by default")
}

extension Command {
  static let seeds = Command(
    name: "seeds", operands: "", operandCount: 0...0, operandUses: [],
    summary: "Make a fresh set of distinctive test values",
    discussion: "Type them into the app, then give the file to 'atrest scan --seeds'. Edit it freely.",
    options: [.seedsFormat, .output],
    examples: [("atrest seeds -o seeds.json", "Make values to type into the app")],
    run: runSeeds)
}

private func runSeeds(_ arguments: Arguments) throws -> Int32 {
  let output = arguments.output
  if let path = output.path, FileManager.default.contents(atPath: path)?.isEmpty == false {
    throw AuditError("\(path) exists, and its values may be in use; remove it or choose another name")
  }
  let seeds = Seed.makeSet()
  switch try arguments[.seedsFormat] ?? output.formatByName(among: .seedsFormat) {
  case "csv":
    try output.write("name,value,kind\n" + seeds.map { "\($0.name),\($0.value),\($0.kind.rawValue)\n" }.joined())
  case "env":
    try output.write(seeds.map { "\($0.name)=\"\($0.value)\"\n" }.joined())
  default:
    try output.write(seeds.map { JSON.of(["name": $0.name, "value": $0.value, "kind": $0.kind.rawValue]) }.json.text)
  }
  return 0
}
