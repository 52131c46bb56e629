import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// Searches one file at a time for a pattern, on one thread, and keeps its buffers from one to the next.
final class FileSearcher {
  typealias Turn = OrderedOutput<PatternSearch.Event>.Turn

  private let search: PatternSearch
  private let registry: FormatRegistry
  private let collector: MatchCollector
  private let walker: StoreWalker
  private let pathSearcher: PatternSearcher
  private var result = PatternSearch.FileResult()
  private var hasSentPlaceholder = false

  init(_ search: PatternSearch, context: ReadContext) {
    self.search = search
    registry = context.registry
    collector = MatchCollector(search.pattern, jobs: search.audit.jobs)
    walker = StoreWalker(context: context, visitor: collector)
    pathSearcher = PatternSearcher(search.pattern)
  }

  func search(_ file: SearchedFile, in turn: Turn) {
    let container = file.source.target.container
    let place = PatternSearch.Place(
      container: container.id, path: file.path, shownPath: file.source.shownPath(of: file.path),
      isInput: file.source.target.fullPath(of: file.path) == file.source.target.inputName && file.hasContent)
    result = PatternSearch.FileResult(place: place, isFile: file.hasContent && container.kind != .remainder)
    hasSentPlaceholder = false
    collector.receive = { [unowned self] in send($0, in: turn) }
    if let store = file.store { search(store, of: file.source, in: turn) }
    if !file.keychains.isEmpty { search(file.keychains) }
    // The tester named an input, and may have chosen its name.
    for name in file.names where !place.isInput { search(nameOf: name, in: turn) }
    if let read = file.annotations { note(walker.walk(annotations: read), of: []) }
    collector.receive = { _ in false }
    turn.add(.finished(result))
  }

  /// Returns whether more lines are wanted.
  private func send(_ line: MatchedLine, in turn: Turn) -> Bool {
    guard result.lineCount < search.mostLines else { return false }
    guard !(search.isLiveOnly && line.isDeleted) else { return true }
    if line.isInPlaceholder {
      guard !hasSentPlaceholder else { return true }
      hasSentPlaceholder = true
    }
    result.lineCount += 1
    if let text = search.describe?(line, result.place) { turn.add(.text(text), size: text.utf8.count) }
    return result.lineCount < search.mostLines && !turn.isPutOff
  }

  private func search(_ store: Store, of source: SearchedSource, in turn: Turn) {
    collector.leading = registry.leadingSteps(for: store)
    var problems = walker.walk(store)
    // Keys are looked for in turn, since there is a limit to share and the outcome must not depend on timing.
    if source.target.mayHaveKeys(for: walker.summary), turn.claim(),
      case let summary = walker.summary, case let keys = source.keys.withLock({ $0.keys(for: store, given: summary) }),
      !keys.isEmpty
    {
      _ = collector.finish()
      turn.discard()
      result.lineCount = 0
      problems = walker.walk(store, keys: keys)
    }
    problems += source.target.problemsOfShutValues(in: walker.summary)
    result.unreadPictures = walker.summary.unreadPictures
    note(problems, of: collector.leading)
  }

  private func search(_ groups: [Container]) {
    let items = groups.flatMap { group in (group.keychain?.items ?? []).map { (owner: group.id, item: $0) } }
    let dump = search.searchesTextOfDumps ? groups.lazy.compactMap { $0.keychain?.dump }.first : nil
    let size = items.reduce(dump?.file.size ?? 0) { $0 + $1.item.size }
    let problems = walker.walk(storedSize: size) { sink in
      let text = try dump?.file.load()
      defer { withExtendedLifetime(text) {} }
      try sink.visit(Value(text?.bytes ?? .empty, .bytes)) {
        for (owner, item) in items {
          result.place.container = owner
          collector.leading = [item.step]
          if item.isDeleted {
            try sink.within(.deleted) { try item.handOver(with: sink) }
          } else {
            try item.handOver(with: sink)
          }
        }
        collector.leading = []
        guard let other = dump?.otherText else { return }
        try other.name.withBytes { try sink.at(.part("keychain", $0)) { try sink.files.read(other.open().stream) } }
      }
    }
    note(problems, of: [])
  }

  /// Searches the last part of a path however it is encoded, and else whatever runs into it.
  private func search(nameOf path: String, in turn: Turn) {
    let before = result.lineCount
    collector.leading = [.fileName]
    note(path.lastPathPart.withBytes { walker.walk(Value($0, .key)) }, of: [])
    guard result.lineCount == before else { return }
    path.withBytes { path in
      let name = path.skipBack(from: path.count) { $0 != "/" }
      pathSearcher.forEachMatch(in: path) { match in
        guard match.lowerBound < name && match.upperBound >= name else { return match.upperBound }
        var line = MatchedLine([match], in: path, isText: true)
        line.location = OwnedStep.fileName.text
        _ = send(line, in: turn)
        return .max
      }
    }
  }

  /// Ends a walk.
  private func note(_ problems: [ReadProblem], of leading: [OwnedStep]) {
    let shortfall = collector.finish()
    collector.leading = []
    let path = result.place.shownPath
    result.problems += problems.map { FileProblem($0.error, at: leading + $0.trail, in: path) }
    result.hasGivenUp = result.hasGivenUp || shortfall.hasGivenUp || pathSearcher.hasGivenUp
    guard shortfall.hasTooManyRawMatches && result.lineCount < search.mostLines else { return }
    let cause = "too many different matches in its raw bytes, so some that are in no value may be left out"
    result.problems.append(FileProblem(ReadError(.limit, cause), in: path))
  }
}
