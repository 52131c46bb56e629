import AtRestFormats
import AtRestModel
import AtRestReading
import AtRestSupport

/// What a walk handed over, for tests of readers.
package struct Recording {
  package struct Leaf: Equatable, Sendable {
    package let location: String
    package let bytes: [UInt8]
    package let kind: Value.Kind
    package let isDeleted: Bool

    package var text: String { String(decoding: bytes, as: UTF8.self) }
  }

  /// The values that no reader took apart, in order.
  package let leaves: [Leaf]
  package let problems: [ReadProblem]
  package let summary: StoreSummary

  /// Walks the first store of these files.
  package init(
    files: [(path: String, bytes: [UInt8])], limits: Limits = Limits(), key: StoreKey? = nil,
    registry: FormatRegistry = .standard
  ) {
    let recorder = Recorder()
    let store = FileSet(files.map { Entry(path: $0.path, bytes: $0.bytes) }).stores()[0]
    (problems, summary) =
      (try? WorkerPool.run(jobs: 2) { workers in
        let context = ReadContext(registry: registry, limits: limits, workers: workers)
        let walker = StoreWalker(context: context, visitor: recorder)
        return (walker.walk(store, keys: StoreKeys(store: key)), walker.summary)
      }) ?? ([], StoreSummary())
    leaves = recorder.leaves
    FuzzCorpus.add(files, as: summary.format?.id ?? "text")
  }

  package init(_ bytes: [UInt8], limits: Limits = Limits()) {
    self.init(files: [("file", bytes)], limits: limits)
  }

  package init(_ text: String) {
    self.init(Array(text.utf8))
  }

  /// The locations of the leaves that are exactly this text.
  package func locations(of text: String, deleted: Bool = false) -> [String] {
    leaves.filter { $0.bytes == Array(text.utf8) && $0.isDeleted == deleted }.map(\.location)
  }

  package var gapReasons: [Gap.Reason] { problems.map(\.error.reason) }
}

private final class Recorder: ForkingVisitor {
  let wantsNumbers = true
  let wantsLeaves = true
  let longestMatch = 0
  var leaves: [Recording.Leaf] = []

  func leaf(_ value: Value, at cursor: Cursor) {
    leaves.append(
      Recording.Leaf(
        location: cursor.trail.map(OwnedStep.init).location, bytes: value.bytes.array, kind: value.kind,
        isDeleted: cursor.isDeleted))
  }

  func forks() -> @Sendable () -> any ForkingVisitor { { Recorder() } }
  func finishPart() -> any Sendable { leaves }
  func join(_ part: any Sendable) { leaves += part as? [Recording.Leaf] ?? [] }
}
