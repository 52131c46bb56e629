import AtRestKit
import Foundation

extension Option {
  fileprivate static let reportFormat = Option(
    "format", "NAME", short: "f", repeatable: true, choices: ReportFormat.all.map(\.name),
    help: "The format, where the output's name does not say it")
  fileprivate static let reportOutput = Option(
    "output", "FILE", short: "o", repeatable: true, writes: true,
    help: "Write a report to a file that only you can read, or to -; repeat it for several formats")
  fileprivate static let baseline = Option(
    "baseline", "FILE", help: "An earlier JSON report; only new findings fail the run")
  fileprivate static let title = Option("title", "TEXT", help: "The report's title, such as the app's name and version")
  fileprivate static let places = Option(
    "places", help: "List every place under its issue, with the command that shows it")

  /// For the commands that end in a report.
  static let reporting: [Option] = [
    .reportFormat, .reportOutput, .title, .places, .minSeverity, .skipRule, .baseline, .failOn, .allowGaps, .config,
    .noConfig,
  ]
}

/// The last step of `scan` and `report`: the baseline, the accepted findings, the files and the exit code.
final class ReportOutputs {
  private let arguments: Arguments
  private let omission: Omission?
  private let baseline: Report?
  private let outputs: [(file: OutputFile, format: ReportFormat)]

  /// Checks all that it can before the work starts.
  init(_ arguments: Arguments, detectors: [String]) throws {
    self.arguments = arguments
    omission = try arguments.omission(detectors: detectors)
    baseline = try arguments[.baseline].map(Report.init(contentsOfFile:))
    let files = arguments.outputs.isEmpty ? [.standard] : arguments.outputs
    let given = arguments.all(.reportFormat)
    guard given.isEmpty || given.count == files.count else {
      throw AuditError("give one --format for each --output, or none and let the files' names say it")
    }
    outputs = try files.enumerated().map { index, file in
      let name = given.isEmpty ? try file.formatByName(among: .reportFormat) : given[index]
      return (file, ReportFormat.all.first { $0.name == name } ?? .text)
    }
  }

  var includesClientReport: Bool { outputs.contains { $0.format == .html || $0.format == .markdown } }

  /// Whether standard output is kept for a report that a program reads.
  var needsStandardOutput: Bool { outputs.contains { $0.file.isStandard && $0.format != .text } }

  func finish(_ report: Report, seconds: Double? = nil) -> Int32 {
    let report = marked(report)
    var options = RenderOptions()
    options.seconds = seconds
    options.failOn = arguments.failOn
    options.allowsGaps = arguments.has(.allowGaps)
    options.listsPlaces = arguments.has(.places)
    var outputs = outputs
    // A person at a terminal still wants to see the result.
    if outputs.allSatisfy({ $0.file.path != nil }), Console.isTerminal(STDOUT_FILENO) {
      outputs.append((.standard, .text))
    }
    let isReadable = !report.containers.isEmpty || report.errors.isEmpty
    let showsText = isReadable && outputs.contains { $0.file.path == nil && $0.format == .text }
    if !showsText || !Console.isTerminal(STDOUT_FILENO) { Console.warn(report.warnings) }
    var verdict = report.verdict(failingOn: options.failOn, allowingGaps: options.allowsGaps)
    for (file, format) in outputs where isReadable || format != .text || file.path != nil {
      options.colour = file.path == nil && Console.usesColour
      options.width = file.path == nil ? Console.width : nil
      do {
        try file.write(pieces: { try format.write(report, options: options, to: $0) })
      } catch {
        Console.error("\(error)")
        verdict = .failed
      }
    }
    Console.error(report.errors)
    if !showsText && !report.gaps.isEmpty {
      Console.warn("\(report.gaps.count.counting("gap")): not everything was searched")
    }
    return verdict.rawValue
  }

  /// With the title, the baseline and the accepted findings, and without what is to be left out.
  func marked(_ plain: Report) -> Report {
    var report = plain.whole
    if let title = arguments[.title] { report.title = Console.masked([title])[0] }
    if let baseline { report.compare(withBaseline: baseline) }
    var accepted = arguments.configuration?.accepted ?? []
    for (index, reason) in Console.masked(accepted.map(\.reason)).enumerated() { accepted[index].reason = reason }
    report.apply(accepted, today: Configuration.today)
    report.omit(arguments.listingWhatFails(omission ?? plain.omitted))
    return report
  }
}
