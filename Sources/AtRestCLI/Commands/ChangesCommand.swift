import AtRestKit

extension Option {
  fileprivate static let unchanged = Option(
    "unchanged", help: "Also list what is the same in both, such as what signing out left")
  fileprivate static let everyValue = Option("all", help: "Print every value of each file, and long values whole")
}

extension Command {
  static let changes = Command(
    name: "changes", operands: "BEFORE AFTER", operandCount: 2...2, operandUses: [.input],
    summary: "Compare two copies, key by key and row by row",
    discussion: "They can be containers, backups, archives, keychain dumps or single files. Values are not masked.",
    options: [.unchanged, .everyValue, .include, .excludeFiles, .listFormat, .app, .passwordFile]
      + [.evidence, .keyFile, .seedAsKey, .seedsAsKeys, .jobs]
      + Option.limits,
    examples: [
      ("atrest changes fresh signed-in", "See what signing in wrote"),
      ("atrest changes signed-in signed-out --unchanged", "See what signing out removed, and what it left"),
    ],
    exitCodes: [
      (2, "The comparison could not be done."),
      (3, "Something could not be read or compared."),
      (0, "All was compared, whether or not it differs."),
    ],
    run: runChanges)
}

private func runChanges(_ arguments: Arguments) throws -> Int32 {
  let audit = try arguments.audit(of: arguments.operands)
  return try LinePrinter.run(cancelling: audit.cancellation) { lines in
    let printer = ChangePrinter(
      to: lines, isJSON: arguments[.listFormat] == "json", showsAll: arguments.has(.everyValue))
    var comparison = try Comparison(arguments.operands[0], arguments.operands[1], audit: audit, receiver: printer)
    comparison.filter = arguments.pathFilter
    comparison.listsUnchanged = arguments.has(.unchanged)
    try comparison.run()
    return printer.finish().rawValue
  }
}
