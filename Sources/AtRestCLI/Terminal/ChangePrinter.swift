import AtRestKit

/// Prints the differences between two copies as they come: as JSON, or as text under each container and file.
final class ChangePrinter: ChangeReceiver {
  /// Of each kind of change in one file, in text.
  private static let mostValues = 40
  private static let longestValue = 200

  private let printer: LinePrinter
  private let isJSON: Bool
  private let showsAll: Bool
  private let usesColour = Console.usesColour
  private var file = (container: "", path: "", hasStructure: false)
  private var printedContainer: String?
  private var isPathPrinted = false
  private var countsInFile: [Change.Kind: Int] = [:]
  private var hasChanges = false
  private var problems: ProblemLog

  init(to printer: LinePrinter, isJSON: Bool, showsAll: Bool) {
    self.printer = printer
    problems = ProblemLog(between: printer)
    self.isJSON = isJSON
    self.showsAll = showsAll
  }

  func start(file path: String, in container: String, hasStructure: Bool) {
    endFile()
    file = (container, path, hasStructure)
  }

  func receive(file change: Change) -> Bool {
    hasChanges = hasChanges || change.kind != .unchanged
    guard !isJSON else {
      printJSON(change)
      return file.hasStructure || showsAll
    }
    let description = change.before.map { "\($0) → \(change.value)" } ?? change.value
    if isPathPrinted {
      print(change.kind, "the file's other bytes   \(description)", indent: "    ")
    } else {
      printContainer()
      print(change.kind, "\(file.path.printable)   \(change.kind.rawValue): \(description)", indent: "")
      isPathPrinted = true
    }
    return true
  }

  func receive(value change: Change) {
    hasChanges = hasChanges || change.kind != .unchanged
    guard !isJSON else { return printJSON(change) }
    countsInFile[change.kind, default: 0] += 1
    guard showsAll || countsInFile[change.kind, default: 0] <= Self.mostValues else { return }
    if !isPathPrinted {
      printContainer()
      printer.print("  " + file.path.printable)
      isPathPrinted = true
    }
    let remark = change.kind == .removed ? "   (recoverable)" : "   (the old value is recoverable)"
    let text = "\(change.location) = \(values(of: change))".printable
    print(change.kind, text + (change.isRecoverable ? remark : ""), indent: "    ")
  }

  func receive(_ problem: FileProblem) { problems.add(problem) }

  func finish() -> Verdict {
    endFile()
    if !isJSON && !hasChanges {
      printer.print(problems.hasErrors ? "No changes in what could be read." : "No changes.")
    }
    problems.finish()
    return problems.hasErrors ? .incomplete : .clean
  }

  private func endFile() {
    for (kind, count) in countsInFile.sorted(by: { $0.key.rawValue < $1.key.rawValue }) {
      guard !showsAll && count > Self.mostValues else { continue }
      printer.print("      … and \((count - Self.mostValues).grouped) more \(kind.rawValue) (--all lists them)")
    }
    countsInFile = [:]
    isPathPrinted = false
  }

  /// Long ones are shown from just before where they differ.
  private func values(of change: Change) -> String {
    let all = [change.before, change.value].compactMap { $0 }
    guard !showsAll, all.contains(where: { $0.utf8.count > Self.longestValue }) else {
      return all.joined(separator: " → ")
    }
    let shared = zip(change.before?.unicodeScalars ?? "".unicodeScalars, change.value.unicodeScalars).prefix {
      $0 == $1
    }
    let skipped = max(0, shared.count - Self.longestValue / 4)
    return all.map {
      (skipped > 0 ? "…" : "") + String($0.unicodeScalars.dropFirst(skipped)).cut(to: Self.longestValue)
    }
    .joined(separator: " → ")
  }

  private func printContainer() {
    guard printedContainer != file.container else { return }
    if printedContainer != nil { printer.print("") }
    printedContainer = file.container
    printer.print(Colour.bold.applied(to: file.container.printable, if: usesColour))
  }

  private func print(_ kind: Change.Kind, _ text: String, indent: String) {
    let (sign, colour): (String, Colour) =
      switch kind {
      case .added: ("+", .green)
      case .removed: ("-", .red)
      case .changed: ("~", .yellow)
      case .unchanged: ("=", .plain)
      }
    printer.print(indent + colour.applied(to: "\(sign) \(text)", if: usesColour))
  }

  private func printJSON(_ change: Change) {
    let line = JSON.of([
      "container": file.container, "path": file.path, "location": change.location, "change": change.kind.rawValue,
      "value": change.value, "before": change.before, "recoverable": change.isRecoverable,
    ])
    printer.print(line.line)
  }
}
