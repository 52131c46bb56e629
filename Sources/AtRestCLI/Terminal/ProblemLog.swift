import AtRestKit

/// Says on standard error what could not be read, between the lines of a command that prints as it goes.
struct ProblemLog {
  /// Of errors, and of warnings. A backup that was cut short lacks thousands of files.
  private static let mostListed = 30

  private let printer: LinePrinter
  private let isSilent: Bool
  private var errors = 0
  private var warnings = 0

  init(between printer: LinePrinter, isSilent: Bool = false) {
    self.printer = printer
    self.isSilent = isSilent
  }

  var hasErrors: Bool { errors > 0 }

  mutating func add(_ problem: FileProblem) {
    if problem.failsRun { errors += 1 } else { warnings += 1 }
    guard !isSilent, (problem.failsRun ? errors : warnings) <= Self.mostListed else { return }
    printer.flush()
    guard !printer.hasFailed else { return }
    if problem.failsRun { Console.error(problem.message) } else { Console.warn(problem.message) }
  }

  func finish() {
    printer.flush()
    let unlisted = max(0, errors - Self.mostListed) + max(0, warnings - Self.mostListed)
    guard !isSilent && unlisted > 0 && !printer.hasFailed else { return }
    Console.warn("and \(unlisted.grouped) more like these; 'atrest scan' lists them as gaps")
  }
}
