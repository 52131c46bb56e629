import AtRestKit

extension Command {
  static let diff = Command(
    name: "diff", operands: "OLD.json NEW.json", operandCount: 2...2, operandUses: [.read],
    summary: "Say which findings are new, fixed or unchanged between two reports",
    discussion: "Findings are matched by fingerprint. One whose exposure got worse counts as new.",
    options: [.listFormat, .output, .failOn, .allowGaps],
    examples: [("atrest diff last-release.json report.json", "See what a release changed")],
    run: runDiff)
}

private func runDiff(_ arguments: Arguments) throws -> Int32 {
  let output = arguments.output
  let format = try arguments[.listFormat] ?? output.formatByName(among: .listFormat)
  let old = try Report(contentsOfFile: arguments.operands[0])
  var current = try Report(contentsOfFile: arguments.operands[1])
  guard old.shard?.number == current.shard?.number, old.shard?.count == current.shard?.count else {
    throw AuditError("the reports are not of the same shard; merge each set with 'atrest report' first")
  }
  current.omit(arguments.listingWhatFails(current.omitted))
  let diff = ReportDiff(from: old, to: current)
  var options = RenderOptions()
  options.colour = output.path == nil && Console.usesColour
  options.width = output.path == nil ? Console.width : nil
  try output.write(format == "json" ? diff.json.text : diff.text(in: current, options: options))
  for error in current.errors { Console.error("\(arguments.operands[1]): \(error)") }
  current.compare(withBaseline: old)
  return current.verdict(failingOn: arguments.failOn, allowingGaps: arguments.has(.allowGaps)).rawValue
}
