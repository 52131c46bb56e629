/// A flag of a command. It is declared once; parsing and help are derived from that.
struct Option: Sendable {
  /// Without the dashes.
  let name: String
  /// What help calls its value. Nil for a switch.
  var valueName: String?
  var shortName: Character?
  var isRepeatable = false
  /// The only values that it takes, if there is such a list.
  var choices: [String] = []
  /// Nil unless its value is a path.
  let pathUse: PathUse?
  let help: String

  /// A `FILE` counts as read and a `PATH` as an input, unless the option `writes` it.
  init(
    _ name: String, _ valueName: String? = nil, short: Character? = nil, repeatable: Bool = false,
    choices: [String] = [], writes: Bool = false, help: String
  ) {
    self.name = name
    self.valueName = valueName
    shortName = short
    isRepeatable = repeatable
    self.choices = choices
    pathUse =
      switch valueName {
      case "FILE": writes ? .written : .read
      case "PATH": writes ? .written : .input
      default: nil
      }
    self.help = help
  }

  var flag: String { "--\(name)" }
  var spellings: [String] { [flag] + (shortName.map { ["-\($0)"] } ?? []) }
  var takesPath: Bool { pathUse != nil }

  /// `-o, --output FILE`.
  var synopsis: String { (shortName.map { "-\($0), " } ?? "") + flag + (valueName.map { " \($0)" } ?? "") }

  var helpWithChoices: String { choices.isEmpty ? help : "\(help): \(choices.joined(separator: ", "))" }
}

/// A subcommand of `atrest`.
struct Command: Sendable {
  let name: String
  /// Its operands as help shows them, such as `INPUT...`.
  let operands: String
  let operandCount: ClosedRange<Int>
  /// For each operand, or nil for one that is no path on this computer. The last holds for all that follow.
  let operandUses: [PathUse?]
  let summary: String
  let discussion: String
  let options: [Option]
  let examples: [(command: String, purpose: String)]
  /// Returns the exit code.
  let run: @Sendable (Arguments) throws -> Int32

  func takes(_ option: Option) -> Bool { options.contains { $0.name == option.name } }

  func use(ofOperand index: Int) -> PathUse? { operandUses.prefix(index + 1).last ?? nil }
}
