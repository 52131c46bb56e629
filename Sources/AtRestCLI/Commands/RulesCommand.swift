import AtRestKit

extension Command {
  static let rules = Command(
    name: "rules", operands: "", operandCount: 0...0, operandUses: [],
    summary: "List the rules and detectors",
    discussion: "The severity is where a finding starts; exposure can raise it one step.",
    options: [.detectors, .listFormat],
    examples: [("atrest rules --detectors ours.json", "Check your own detectors against their examples")],
    run: runRules)
}

private func runRules(_ arguments: Arguments) throws -> Int32 {
  let rules = try Rule.builtIn + arguments.detectors().map(\.rule)
  if arguments[.listFormat] == "json" {
    try Console.write(
      rules.map { JSON.of(["id": $0.id, "severity": $0.severity?.rawValue, "summary": $0.summary]) }.json.text)
  } else {
    let rows = rules.map { [$0.id.printable, $0.severity?.rawValue ?? "by kind", $0.summary.printable] }
    try Console.write(TextTable(rows).lines.map { $0 + "\n" }.joined())
  }
  return 0
}
