import AtRestKit

extension Command {
  static let report = Command(
    name: "report", operands: "REPORT.json...", operandCount: 1...Int.max, operandUses: [.read],
    summary: "Merge saved reports, and write them in any format",
    discussion: "The shards of a batch must all be given. The exit code is that of a scan with the same result.",
    options: Option.reporting,
    examples: [
      ("atrest report report.json -o report.html", "Make a page of a saved report"),
      ("atrest report shard-*.json -o all.json", "Merge the shards of a batch"),
    ]
  ) { arguments in
    let report = try Report(merging: arguments.operands.map(Report.init(contentsOfFile:)))
    let detectors = Detector.builtIn.map(\.id) + (report.detectors ?? []) + report.allFindings.map(\.rule)
    return try ReportOutputs(arguments, detectors: detectors).finish(report)
  }
}
