import AtRestFormats
import AtRestModel
import AtRestSupport

/// What a traversal handed over, for tests of readers.
package struct Recording {
  package struct Leaf: Equatable {
    package let location: String
    package let bytes: [UInt8]
    package let kind: Value.Kind
    package let isDeleted: Bool

    package var text: String { String(decoding: bytes, as: UTF8.self) }
  }

  /// The values that no reader took apart, in order.
  package let leaves: [Leaf]
  package let problems: [ReadProblem]
  package let remarks: StoreRemarks

  /// Walks the first store of these files.
  package init(
    files: [(path: String, bytes: [UInt8])], limits: Limits = Limits(), key: StoreKey? = nil,
    registry: FormatRegistry = .standard
  ) {
    let recorder = Recorder()
    let store = FileSet(files.map { Entry(path: $0.path, bytes: $0.bytes) }).stores(registry: registry)[0]
    (problems, remarks) =
      (try? WorkerPool.run(jobs: 2) { workers in
        let context = ReadContext(registry: registry, limits: limits, workers: workers)
        let traversal = Traversal(context: context, visitor: recorder)
        return (traversal.walk(store, key: key), traversal.remarks)
      }) ?? ([], StoreRemarks())
    leaves = recorder.leaves
    FuzzCorpus.add(files, as: remarks.format?.id ?? "text")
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

private final class Recorder: ValueVisitor {
  let wantsNumbers = true
  let wantsLeaves = true
  let longestMatch = 0
  var leaves: [Recording.Leaf] = []

  func leaf(_ value: Value, in traversal: Traversal) {
    leaves.append(
      Recording.Leaf(
        location: traversal.trail.map(OwnedStep.init).location, bytes: value.bytes.array, kind: value.kind,
        isDeleted: traversal.isDeleted))
  }

  func fork() -> any ValueVisitor { Recorder() }
  func join(_ fork: any ValueVisitor) { leaves += (fork as? Recorder)?.leaves ?? [] }
}
