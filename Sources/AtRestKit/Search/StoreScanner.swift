import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestSources
import AtRestSupport

/// What the search of one store or name gave.
struct StoreResult: Sendable {
  let path: String
  var hits: HitCollector.Result
  var problems: [ReadProblem] = []
  var remarks = StoreRemarks()
  var keychainItem: KeychainItem?
  var wasDecrypted = false
  /// Whether it stays encrypted although some of the app's values were not tried as its key.
  var isKeySearchPartial = false

  var isEmpty: Bool { hits.sightings.isEmpty && hits.weakMatches.isEmpty && problems.isEmpty && remarks.format == nil }
}

/// Searches one store at a time, on one thread, and keeps its buffers from one to the next.
final class StoreScanner {
  private let collector: HitCollector
  private let traversal: Traversal

  init(matcher: Matcher, context: ReadContext, listsWeakMatches: Bool) {
    collector = HitCollector(matcher: matcher, listsWeakMatches: listsWeakMatches)
    traversal = Traversal(context: context, visitor: collector)
  }

  /// Tries the keys if the store turns out to be encrypted.
  func scan(_ store: Store, keys: [DecryptionKey]) -> StoreResult {
    let result = scan(store, key: nil)
    return result.remarks.lock?.key(among: keys).map { scan(store, key: $0) } ?? result
  }

  func scan(_ store: Store, key: StoreKey?) -> StoreResult {
    let problems = traversal.walk(store, key: key)
    var hits = collector.takeResult()
    if !hits.sightings.isEmpty {
      let leading = traversal.context.registry.leadingSteps(for: store)
      for index in hits.sightings.indices { hits.sightings[index].trail.insert(contentsOf: leading, at: 0) }
    }
    return StoreResult(
      path: store.path, hits: hits, problems: problems, remarks: traversal.remarks, wasDecrypted: key != nil)
  }

  /// Searches the last component of a path. Each folder above it has its own turn.
  func scan(nameOf path: String) -> StoreResult {
    var hits = search(name: path.lastPathPart)
    for index in hits.sightings.indices {
      let encodings = hits.sightings[index].trail.filter { $0.role == .encoding || $0.role == .layer }
      hits.sightings[index].trail = [OwnedStep.fileName] + encodings
    }
    return StoreResult(path: path, hits: hits)
  }

  /// Searches the extended attributes, link target or comment of a path.
  func scan(annotationsOf path: String, _ read: () throws -> [Annotation]) -> StoreResult {
    let problems = traversal.walk(storedSize: 0) {
      for annotation in try read() {
        try annotation.name.withBytes { name in
          try traversal.entry(.part("metadata", name)) { try annotation.value.withBytes(traversal.data) }
        }
      }
    }
    return StoreResult(path: path, hits: collector.takeResult(), problems: problems)
  }

  /// `path` is the file that the item came from.
  func scan(_ item: KeychainItem, path: String) -> StoreResult {
    let problems = traversal.walk(item)
    var hits = collector.takeResult()
    for index in hits.sightings.indices {
      hits.sightings[index].trail.insert(item.step, at: 0)
      if item.isDeleted { hits.sightings[index].isDeleted = true }
    }
    var result = StoreResult(path: path, hits: hits, problems: problems, keychainItem: item)
    result.remarks.format = Format("keychain item")
    return result
  }

  /// Searches a key or a name, however it is encoded.
  func search(name: String) -> HitCollector.Result {
    _ = name.withBytes { traversal.walk(Value($0, .key)) }
    return collector.takeResult()
  }
}

extension OwnedStep {
  static let fileName = OwnedStep(format: "path", role: .part, name: "file name")
}

extension Traversal {
  func walk(_ item: KeychainItem) -> [ReadProblem] {
    walk(storedSize: item.fields.reduce(0) { $0 + $1.value.count }) {
      for (name, value) in item.fields {
        try name.withBytes { try at(.key("keychain", $0)) { try value.withBytes(data) } }
      }
    }
  }
}
