import AtRestFindings
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// What the search of one store or name gave.
struct StoreResult: Sendable {
  let path: String
  var hits: HitCollector.Result
  var problems: [ReadProblem] = []
  var summary = StoreSummary()
  /// Kept where there is a sighting, so that judging it need not open the file again.
  var start: FileStart?
  /// What it was read with.
  var keys = StoreKeys()
  var keychainItem: KeychainItem?
  var shut: [ShutPlace] = []
  /// Where each of its keys lies, by number, for what is found after the key search.
  var openings: [Int: Sighting.Opening] = [:]
  var numberOfStoreKey: Int?
  /// Whether a bound kept some seed from being tested against what seems to be a salted hash.
  var isVerifierSearchPartial = false

  var isEmpty: Bool {
    hits.sightings.isEmpty && hits.weakMatches.isEmpty && hits.secrets.isEmpty && hits.exhaustedDetectors.isEmpty
      && problems.isEmpty && summary.format == nil && summary.opaque.places.isEmpty && !summary.mayHoldVerifier
  }
}

/// Searches one store at a time, on one thread, and keeps its buffers from one to the next.
final class StoreScanner {
  private let collector: HitCollector
  private let walker: StoreWalker
  private let registry: FormatRegistry
  private let pathScanner: Matcher.Scanner

  init(matcher: Matcher, context: ReadContext, listsWeakMatches: Bool) {
    collector = HitCollector(matcher: matcher, listsWeakMatches: listsWeakMatches)
    registry = context.registry
    walker = StoreWalker(context: context, visitor: collector)
    pathScanner = Matcher.Scanner(matcher)
  }

  func scan(_ listed: Store, keys: StoreKeys = StoreKeys()) -> StoreResult {
    let settle = listed.main.settle ?? { $0 }
    guard let store = settle(listed) else { return StoreResult(path: listed.path, hits: .init()) }
    let problems = walker.walk(store, keys: keys)
    var result = StoreResult(
      path: store.path, hits: collector.takeResult(), problems: problems, summary: walker.summary, keys: keys)
    guard !result.hits.sightings.isEmpty else { return result }
    if !walker.startOfStore.isEmpty { result.start = FileStart(walker.startOfStore) }
    let leading = registry.leadingSteps(for: store)
    for index in result.hits.sightings.indices { result.hits.sightings[index].lead(with: leading) }
    return result
  }

  /// Searches the last component of a path, and whatever runs into it. Each folder above it has its own turn.
  func scan(nameOf path: String, below root: String) -> StoreResult {
    var hits = search(name: path.lastPathPart)
    for index in hits.sightings.indices {
      let encodings = hits.sightings[index].trail.filter { $0.role == .encoding || $0.role == .layer }
      hits.sightings[index].trail = [OwnedStep.fileName] + encodings
    }
    hits.sightings += sightings(runningIntoNameOf: root.appendingPath(path))
    return StoreResult(path: path, hits: hits)
  }

  /// A seed with a slash in it makes folders of itself.
  private func sightings(runningIntoNameOf path: String) -> [Sighting] {
    let matcher = pathScanner.matcher
    var sightings: [Sighting] = []
    ("/" + path).withBytes { path in
      let name = path.skipBack(from: path.count) { $0 != "/" }
      pathScanner.scan(path) { match in
        guard match.target < matcher.seeds.count, match.range.lowerBound < name, match.range.upperBound >= name,
          !match.needsWordBoundaries || path.isWholeWord(match.range),
          !sightings.contains(where: { $0.seedIndex == match.target })
        else { return }
        let text = path.slice(match.range.lowerBound, match.range.upperBound).string
        sightings.append(
          Sighting(
            subject: .seed(match.target), trail: [.fileName], isDigest: matcher.isDigest(form: match.form),
            isInKey: true, stored: StoredText(text)))
      }
    }
    return sightings
  }

  /// Searches the extended attributes, link target or comment of a path.
  func scan(annotationsOf path: String, _ read: () throws -> [Annotation]) -> StoreResult {
    let problems = walker.walk(annotations: read)
    return StoreResult(path: path, hits: collector.takeResult(), problems: problems)
  }

  /// `path` is the file that the item came from.
  func scan(_ item: KeychainItem, path: String) -> StoreResult {
    let problems = walker.walk(item)
    var hits = collector.takeResult()
    for index in hits.sightings.indices {
      hits.sightings[index].lead(with: [item.step])
      if item.isDeleted { hits.sightings[index].isDeleted = true }
    }
    var result = StoreResult(path: path, hits: hits, problems: problems, keychainItem: item)
    result.summary.format = Format("keychain item")
    return result
  }

  /// Searches a key or a name, however it is encoded.
  func search(name: String) -> HitCollector.Result {
    _ = name.withBytes { walker.walk(Value($0, .key)) }
    return collector.takeResult()
  }
}

extension OwnedStep {
  static let fileName = OwnedStep(format: "path", role: .part, name: "file name")
}

extension StoreWalker {
  func walk(_ item: KeychainItem) -> [ReadProblem] { walk(storedSize: item.size, item.handOver) }

  func walk(annotations read: () throws -> [Annotation]) -> [ReadProblem] {
    walk(storedSize: 0) { sink in
      for annotation in try read() {
        try annotation.name.withBytes { name in
          try sink.entry(.part("metadata", name)) { try annotation.value.withBytes(sink.data) }
        }
      }
    }
  }
}

extension KeychainItem {
  var size: Int { fields.reduce(0) { $0 + $1.value.count } }

  func handOver(with sink: ValueSink) throws {
    for (name, value) in fields {
      try name.withBytes { try sink.at(.key("keychain", $0)) { try value.withBytes(sink.data) } }
    }
  }
}
