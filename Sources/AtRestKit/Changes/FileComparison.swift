import AtRestModel
import AtRestReading
import AtRestReports

/// Tells a receiver what became of one file.
struct FileComparison {
  struct Place {
    let container: String
    let path: String
  }

  let receiver: any ChangeReceiver
  let listsUnchanged: Bool
  let registry: FormatRegistry

  /// For a file that only one copy has, or that has the same bytes in both.
  func list(_ store: Store, as kind: Change.Kind, at place: Place, from container: CopiedContainer) {
    start(store, at: place)
    guard receiver.receive(file: Change(kind: kind, value: description(of: store))), kind != .removed else { return }
    let file = container.file(store)
    // Only a first reading tells whether it needs a key.
    file.read { _ in }
    file.read { if !$0.isDeleted && !$0.isSchema { receiver.receive(value: Change(kind, $0)) } }
    reportProblems(of: file)
  }

  func compare(_ old: Store, in earlier: CopiedContainer, with new: Store, in later: CopiedContainer, at place: Place) {
    start(new, at: place)
    let (oldFile, newFile) = (earlier.file(old), later.file(new))
    let values = compareValues(oldFile, newFile)
    let problems = oldFile.problems + newFile.problems
    guard !problems.contains(where: { [.unreadable, .missing].contains($0.error.reason) }) else { return }
    // Where a reader has all of both, the rest of their bytes is free space and bookkeeping.
    let isDecoded = problems.isEmpty && [oldFile, newFile].allSatisfy(\.isDecoded)
    let isExplained = values.hasChanges || (isDecoded && oldFile.hashOfTexts == newFile.hashOfTexts)
    if isExplained && !values.hasChanges && values.hasNewRemnants() {
      let message =
        "\(newFile.name): its live values are the same, but it has new deleted data, which grep and show print"
      receiver.receive(FileProblem(message: message, failsRun: false))
    }
    guard !isExplained || values.hasDoubts || newFile.isOpaque else { return }
    _ = receiver.receive(file: Change(kind: .changed, value: description(of: new), before: description(of: old)))
  }

  func compareValues(_ old: ComparedFile, _ new: ComparedFile) -> ValueComparison {
    let values = ValueComparison(old, new)
    values.run(listingUnchanged: listsUnchanged, receiver.receive(value:))
    reportProblems(of: old)
    reportProblems(of: new)
    if values.isTooLarge {
      let cause = "more than \(ValueTree.mostNodes) values and rows, so they are not compared"
      receiver.receive(FileProblem(ReadError(.limit, cause), in: new.name))
    } else if values.hasDoubts {
      let message = "\(new.name): some values are not compared, since one copy could not be read in full"
      receiver.receive(FileProblem(message: message, failsRun: true))
    }
    return values
  }

  private func start(_ store: Store, at place: Place) {
    receiver.start(
      file: place.path, in: place.container, hasStructure: !["text", "binary"].contains(format(of: store)))
  }

  private func format(of store: Store) -> String { (try? registry.formatName(of: store)) ?? "unreadable" }

  private func description(of store: Store) -> String { "\(format(of: store)), \(store.size.byteSize)" }

  private func reportProblems(of file: ComparedFile) {
    for problem in file.problems { receiver.receive(FileProblem(problem.error, at: problem.trail, in: file.name)) }
  }
}
