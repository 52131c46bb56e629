import AtRestModel
import AtRestReading
import AtRestSupport

/// Opens the encrypted stores of one app whose keys it has stored too.
struct Unlocking {
  let audit: Audit
  let scanners: ObjectPool<StoreScanner>
  let workers: WorkerPool

  /// Replaces the result of each store that opens. A key that lies in a file joins the results of its container.
  func unlock(_ containers: inout [SearchedContainer]) {
    let locked = containers.indices.flatMap { owner in
      containers[owner].results.enumerated().compactMap { index, result in
        result.summary.lock.map { (owner: owner, index: index, lock: $0) }
      }
    }
    // A key that lies in several containers is reported in the one whose store it opens.
    let order = (locked.map(\.owner) + containers.indices).withoutRepeats
    let holders = order.map { (containers[$0].stores, containers[$0].items) }
    let search = KeySearch(for: locked.map(\.lock), in: holders, audit: audit)
    var discoveries: [KeySearch.Discovery] = []
    var slowSearchesLeft = KeySearch.mostSlowLocks
    for (owner, index, lock) in locked {
      let path = containers[owner].results[index].path
      guard let store = containers[owner].listing.files.store(at: path) else { continue }
      let isThorough = !lock.hasSlowPassphrase || slowSearchesLeft > 0
      guard let found = search.discover(lock, known: discoveries, tryingSlowPassphrases: isThorough, workers: workers)
      else {
        if lock.hasSlowPassphrase { slowSearchesLeft -= 1 }
        containers[owner].results[index].isKeySearchPartial = !isThorough || search.isPartial(for: lock)
        continue
      }
      if !discoveries.contains(where: { $0.key == found.key }) { discoveries.append(found) }
      let origin = found.candidate.origin
      var opened = scanners.withObject { $0.scan(store, key: found.key) }
      opened.key = origin.path == nil ? .inKeychain : .inFile
      containers[owner].results[index] = opened
      if let keyPath = origin.path {
        add(found.candidate, at: keyPath, opening: path, to: &containers[order[origin.container]].results)
      }
    }
  }

  private func add(
    _ key: KeyCandidates.Candidate, at path: String, opening store: String, to results: inout [StoreResult]
  ) {
    let text = String(validating: key.bytes, as: UTF8.self) ?? Hex.encode(key.bytes)
    let sighting = Sighting(
      subject: .rule(.keyBesideData), trail: key.trail, isDeleted: key.isDeleted, stored: StoredText(text),
      secrets: [text: 1], detail: "it opens \(store)")
    // A value that is proved to be a store's key is not also reported for having a telling name.
    for index in results.indices where results[index].path == path {
      results[index].hits.sightings.removeAll { $0.detector != nil && key.trail.starts(with: $0.trail) }
    }
    results.append(StoreResult(path: path, hits: .init(sightings: [sighting])))
  }
}
