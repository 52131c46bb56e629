import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSupport

/// Opens what is encrypted in one app, searches that too, and notes where each key lies.
struct Unlocking {
  private struct Slot {
    let container: Int
    let result: Int
  }

  let audit: Audit
  let scanners: ObjectPool<StoreScanner>
  let workers: WorkerPool
  let progress: ProgressCounter
  /// Lists a container that turns out to hold a key.
  let list: (AuditTarget) -> SearchedContainer

  /// Replaces the result of each store in which something opens. A key joins the results of the container that it lies
  /// in, and the app's bundle joins the containers for that.
  func unlock(_ containers: inout [SearchedContainer]) {
    var slots: [Slot] = []
    var stores: [KeyedStore] = []
    // A key that lies in several containers is reported in the one whose store it opens.
    let order = (containers.indices.filter { containers[$0].hasSomethingShut } + containers.indices).withoutRepeats
    for (holder, owner) in order.enumerated() {
      let searched = containers[owner]
      for (index, result) in searched.results.enumerated() where searched.target.mayHaveKeys(for: result.summary) {
        guard let store = searched.listing.files.store(at: result.path) else { continue }
        slots.append(Slot(container: owner, result: index))
        stores.append(KeyedStore(store, in: holder, summary: result.summary))
      }
    }
    guard let first = slots.first else { return }
    let search = makeSearch(in: order.map { containers[$0] })
    var opened: [Int: StoreResult] = [:]
    KeyedStore.unlock(&stores, by: search) { stores, changed in
      let jobs = changed.map { (store: stores[$0].store, keys: stores[$0].keys) }
      let results = workers.map(jobs.count) { [scanners] index in
        scanners.withObject { $0.scan(jobs[index].store, keys: jobs[index].keys) }
      }
      for (index, result) in zip(changed, results) { opened[index] = result }
      return results.map(\.summary)
    }
    progress.advance { $0.isSearchingForKeys = false }

    let origins = KeyOrigin.all(of: search, audit: audit) { plainCopy(ofSeed: $0, in: containers) }
    var findings = KeyFindings(keys: search.keys, origins: origins)
    for (index, slot) in slots.enumerated() {
      var result = containers[slot.container].results[slot.result]
      if let later = opened[index] {
        result = findings.judged(later, insteadOf: result, storeKey: stores[index].numberOfStoreKey)
      }
      result.shut = ShutPlace.all(in: stores[index], of: result)
      containers[slot.container].results[slot.result] = result
    }
    containers[first.container].keyNotes += search.sources.loadedConstants?.notes ?? []
    containers[first.container].provedKeys = findings.provedKeys
    findings.addKeys(to: &containers, listing: list)
  }

  private func makeSearch(in holders: [SearchedContainer]) -> KeySearch {
    let sources = KeySources(
      holders: holders.map { KeySources.Holder(target: $0.target, stores: $0.stores, items: $0.items) },
      bundle: holders.firstResult { $0.target.bundle() }, audit: audit, workers: workers)
    return KeySearch(in: sources, audit: audit, workers: workers) { [progress] count in
      progress.advance {
        $0.isSearchingForKeys = true
        $0.keysTried += count
      }
    }
  }

  private func plainCopy(ofSeed seed: Int, in containers: [SearchedContainer]) -> KeyOrigin? {
    for searched in containers where searched.target.holdsAppsOwnValues {
      for result in searched.results where result.keychainItem == nil {
        let plain = result.hits.sightings.first { $0.seedIndex == seed && !$0.isWeak && !$0.isDigest }
        guard let plain else { continue }
        let bytes = Array(audit.seeds[seed].value.utf8)
        let candidate = KeyCandidate(bytes: bytes, path: result.path, trail: plain.trail, isDeleted: plain.isDeleted)
        return KeyOrigin(source: .inFile, target: searched.target, candidate: candidate)
      }
    }
    return nil
  }
}
