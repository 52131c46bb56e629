import AtRestKit
import Foundation

extension Option {
  fileprivate static let png = Option("png", "FILE", writes: true, help: "Write a snapshot out as a PNG instead")
}

extension Command {
  static let show = Command(
    name: "show", operands: "INPUT [PATH]", operandCount: 1...2, operandUses: [.input, nil],
    summary: "Print one file, decoded, a located value a line",
    discussion:
      "PATH is as a report or 'atrest ls' gives it, and is not needed for a single file. Values are not masked.",
    options: [.app, .passwordFile, .keyFile, .ocr, .png, .listFormat] + Option.limits,
    examples: [
      ("atrest show container Library/Caches/com.example.app/Cache.db", "Read the cached requests"),
      ("atrest show Model.sqlite | grep '^deleted'", "See what can be recovered from a database"),
    ],
    run: runShow)
}

private func runShow(_ arguments: Arguments) throws -> Int32 {
  let path = arguments.operands.dropFirst().first
  let audit = try arguments.audit(of: [arguments.operands[0]])
  let viewer = try FileViewer(audit, path: path)
  if arguments.has(.png) {
    try viewer.png().withBytes(arguments.output.write)
    return 0
  }
  let describe = arguments[.listFormat] == "json" ? jsonLine : textLine
  let problems = try LinePrinter.run(cancelling: audit.cancellation) { printer in
    try viewer.show { printer.print(describe($0)) }
  }
  for problem in problems {
    let place = problem.trail.isEmpty ? "" : ", at \(problem.trail.location)"
    Console.warn("\(path ?? arguments.operands[0]) (\(problem.error.reason.rawValue)): \(problem.error)\(place)")
  }
  return (problems.contains(where: \.error.reason.failsRun) ? Verdict.incomplete : .clean).rawValue
}

private func textLine(_ line: FileViewer.Line) -> String {
  ((line.isDeleted ? "deleted: " : "") + (line.location.isEmpty ? "" : "\(line.location) = ") + line.value).printable
}

private func jsonLine(_ line: FileViewer.Line) -> String {
  JSON.of(["location": line.location, "value": line.value, "state": line.isDeleted ? "deleted" : "live"]).line
}
