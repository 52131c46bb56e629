import AtRestFormats
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// Finds the seeds that one app has stored as salted hashes. It walks again only the stores that may hold one.
struct VerifierSearch {
  /// One container's stores, and what their search gave.
  struct Holder {
    let stores: [Store]
    var results: [StoreResult]
  }

  /// A store or a keychain item, by the index of its result.
  private struct Source {
    let holder: Int
    let result: Int
    var store: Store?
  }

  /// How many bytes of an app's stores are walked again: of any store, and of those that speak of a salt.
  private static let bytesOfAny = 8 << 20
  private static let bytesOfTelling = 128 << 20
  /// Where a database has its schema.
  private static let headSize = 256 << 10
  private static let largestSaltFile = 128

  let audit: Audit

  private var effort: Int { min(max(1, audit.limits.keyEffort), 1 << 20) }

  func addSightings(to holders: inout [Holder]) {
    guard !audit.seeds.isEmpty else { return }
    let sources = chooseSources(in: &holders)
    guard !sources.isEmpty else { return }
    let gathered = gather(from: sources, in: holders)
    let trials = VerifierTrials(of: gathered, seeds: audit.seeds, effort: effort, cancellation: audit.cancellation)
    let bySource = Dictionary(grouping: gathered.suspects.indices) { gathered.suspects[$0].source }
    for (index, source) in sources.enumerated() {
      var found: [Sighting] = []
      var isPartial = gathered.overflowing.contains(index)
      for suspect in bySource[index] ?? [] {
        if let sighting = Sighting(of: gathered.suspects[suspect], proofs: trials.proofs) {
          found.append(sighting)
        } else if trials.cutShort.contains(suspect) {
          isPartial = true
        }
      }
      // Any write would copy all the results.
      if isPartial { holders[source.holder].results[source.result].isVerifierSearchPartial = true }
      guard !found.isEmpty else { continue }
      let leading = source.store.map(audit.registry.leadingSteps) ?? []
      holders[source.holder].results[source.result].add(verifiers: found, leading: leading)
    }
  }

  /// Keychain items, and then the smallest stores. A telling one that is left out is marked.
  private func chooseSources(in holders: inout [Holder]) -> [Source] {
    var items: [Source] = []
    var files: [(source: Source, size: Int)] = []
    for (index, holder) in holders.enumerated() {
      items += holder.results.indices.filter { holder.results[$0].keychainItem != nil }.map {
        Source(holder: index, result: $0)
      }
      let flagged = holder.results.indices.filter { holder.results[$0].summary.isWorthVerifying }
      guard !flagged.isEmpty else { continue }
      let byPath = Dictionary(flagged.map { (holder.results[$0].path, $0) }) { first, _ in first }
      for store in holder.stores {
        if let result = byPath[store.path] {
          files.append((Source(holder: index, result: result, store: store), store.size))
        }
      }
    }
    var anyLeft = Self.bytesOfAny * effort
    var tellingLeft = Self.bytesOfTelling * effort
    var chosen = items
    for (source, size) in files.sorted(by: { $0.size < $1.size }) {
      if size <= anyLeft {
        anyLeft -= size
        chosen.append(source)
      } else if isTelling(source, summary: holders[source.holder].results[source.result].summary) {
        if size <= tellingLeft {
          tellingLeft -= size
          chosen.append(source)
        } else {
          holders[source.holder].results[source.result].isVerifierSearchPartial = true
        }
      }
    }
    return chosen
  }

  private func isTelling(_ source: Source, summary: StoreSummary) -> Bool {
    guard summary.verifierSign != .pbkdf2, let head = try? source.store?.main.head(Self.headSize) else { return true }
    defer { withExtendedLifetime(head) {} }
    let bytes = head.bytes
    return [Bytes("salt"), Bytes("Salt"), Bytes("SALT")].contains { word in
      var position = 0
      while let start = bytes.firstIndex(of: word, from: position) {
        position = start + word.count
        if !Base64.isDigit(bytes[position]) || bytes[position] == "_" { return true }
      }
      return false
    }
  }

  private func gather(from sources: [Source], in holders: [Holder]) -> VerifierGatherer {
    let gatherer = VerifierGatherer(effort: effort)
    // Problems were listed on the first visit, and OCR is too slow to repeat.
    let walker = StoreWalker(context: audit.readContext(registry: .withoutPrograms), visitor: gatherer)
    func walk(_ store: Store, keys: StoreKeys) {
      gatherer.finishRecords()
      _ = walker.walk(store, keys: keys)
    }
    for (index, source) in sources.enumerated() {
      let result = holders[source.holder].results[source.result]
      gatherer.start(source: index, name: result.keychainItem?.step.name ?? "")
      if let store = source.store { walk(store, keys: result.keys) }
      for field in result.keychainItem?.fields ?? [] where field.name == "data" {
        _ = field.value.withBytes { walker.walk(Value($0, .bytes)) }
      }
    }
    // A file that is only a salt lends it to the others.
    gatherer.start(source: sources.count, name: "")
    for store in holders.lazy.flatMap(\.stores) where store.size <= Self.largestSaltFile {
      if store.main.name.withBytes({ $0.mentions("salt") }) { walk(store, keys: StoreKeys()) }
    }
    gatherer.finishRecords()
    return gatherer
  }
}

extension StoreSummary {
  /// A salt and a digest in one value look like ciphertext.
  fileprivate var isWorthVerifying: Bool {
    mayHoldVerifier || opaque.places.contains { $0.samples.allSatisfy { StoredDigest.mayBeJoined(size: $0.size) } }
  }
}
