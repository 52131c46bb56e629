import AtRestKit

extension Command {
  static let generate = Command(
    name: "generate", operands: "man|bash|zsh|fish", operandCount: 1...1, operandUses: [],
    summary: "Print the man page or a shell's completions",
    discussion: "The packages have them already.",
    options: [],
    examples: [("source <(atrest generate bash)", "Complete commands and options in this shell")],
    run: runGenerate)
}

private func runGenerate(_ arguments: Arguments) throws -> Int32 {
  let writers = ["man": ManPage.text, "bash": Completions.bash, "zsh": Completions.zsh, "fish": Completions.fish]
  guard let write = writers[arguments.operands[0]] else {
    throw AuditError("generate takes one of man, bash, zsh, fish")
  }
  try Console.write(write(AtRest.commands).map { $0 + "\n" }.joined())
  return 0
}
