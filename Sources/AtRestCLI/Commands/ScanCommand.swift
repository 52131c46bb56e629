import AtRestInput
import AtRestKit

extension Option {
  fileprivate static let seed = Option("seed", "NAME=VALUE", repeatable: true, help: "A value to look for")
  fileprivate static let seeds = Option(
    "seeds", "FILE", repeatable: true,
    help: "Values to look for: JSON, CSV, .env, or one a line; - reads standard input")
  fileprivate static let expect = Option(
    "expect", "NAME", repeatable: true,
    help: "A control seed that must be found, else exit 2; it does not count towards --fail-on")
  fileprivate static let noDetect = Option("no-detect", help: "Report seeds only")
  fileprivate static let weakMatches = Option(
    "weak-matches", help: "List the matches of short seeds inside longer words and in binary data")
  fileprivate static let everywhere = Option("everywhere", help: "With --app, also look for the seeds outside that app")
  fileprivate static let deep = Option("deep", help: "Also look for the seeds under a single-byte XOR, which is slower")
  fileprivate static let reveal = Option("reveal", help: "Show values in the report instead of masking them")
  fileprivate static let jobs = Option("jobs", "N", short: "j", help: "How many threads to use; one a core by default")
  fileprivate static let reportFormat = Option(
    "format", "NAME", short: "f", choices: ReportFormat.all.map(\.name), help: "The report's format")
}

extension Command {
  static let scan = Command(
    name: "scan", operands: "INPUT...", operandCount: 1...Int.max,
    summary: "Say where each test value is stored, and who can read it there",
    discussion:
      "An input is an app's container, a backup, a zip or tar, a full file system, a keychain dump, or any other "
      + "folder or file. Its kind is recognised from its content, and it is never changed.",
    options: [
      .seed, .seeds, .expect, .noDetect, .weakMatches, .evidence, .app, .everywhere, .passwordFile, .keyFile, .deep,
      .ocr, .reportFormat,
      .output, .reveal, .failOn, .allowGaps, .jobs,
    ]
      + Option.limits,
    examples: [
      ("atrest scan container --seeds seeds.json", "Audit a container"),
      ("atrest scan container --seed password=tamarind-4471 --format json -o report.json", "One value, as JSON"),
      ("atrest scan container --seeds seeds.json --evidence backup", "Add protection classes from a backup"),
      ("atrest scan backup --app com.example.app --seeds seeds.json", "One app in a backup"),
      ("atrest scan container --seeds seeds.json --expect username --fail-on high", "Gate a build"),
    ],
    run: runScan)
}

private func runScan(_ arguments: Arguments) throws -> Int32 {
  let progress = ProgressLine()
  defer { progress?.finish() }
  var audit = try arguments.audit(of: arguments.operands, pausing: progress)
  audit.seeds = try arguments.all(.seed).map(Seed.init(argument:))
  audit.searchesEverywhere = arguments.has(.everywhere)
  guard !audit.searchesEverywhere || !audit.apps.isEmpty else { throw AuditError("--everywhere goes with --app") }
  for path in arguments.all(.seeds) {
    let file = try SeedsFile(path: path, firstNumber: audit.seeds.count { $0.name.hasPrefix("seed-") } + 1)
    audit.seeds += file.seeds
    audit.warnings += file.warnings
  }
  audit.expected = arguments.all(.expect)
  audit.detects = !arguments.has(.noDetect)
  audit.isDeep = arguments.has(.deep)
  audit.reveals = arguments.has(.reveal)
  audit.listsWeakMatches = arguments.has(.weakMatches)
  audit.jobs = try arguments.number(.jobs, in: 1...256) ?? audit.jobs
  let output = try OutputFile(path: arguments[.output], outside: audit.inputs + audit.evidence)
  let format =
    ReportFormat.all.first { $0.name == arguments[.reportFormat] }
    ?? ReportFormat.all.first { output.path?.hasSuffix(".\($0.fileExtension)") == true } ?? .text

  audit.onProgress = progress.map { line in { @Sendable in line.update($0) } }
  let start = ContinuousClock.now
  progress?.start()
  let report = try audit.run()
  progress?.finish()

  var options = RenderOptions()
  options.colour = output.path == nil && Console.usesColour
  options.seconds = (ContinuousClock.now - start) / .seconds(1)
  report.warnings.forEach(Console.warn)
  if !report.containers.isEmpty || format != .text { try output.write(format.render(report, options: options)) }
  report.errors.forEach(Console.error)
  return report.verdict(failingOn: arguments.failOn, allowingGaps: arguments.has(.allowGaps)).rawValue
}
