import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestSources
import AtRestSupport

/// Audits one container at a time, on any thread: its stores, then its encrypted ones, then what a test run changed.
struct ContainerAuditor: Sendable {
  private let audit: Audit
  private let scope: AuditScope
  private let earlierInput: Input?
  private let workers: WorkerPool
  private let progress: ProgressCounter
  private let scanners: ObjectPool<StoreScanner>
  let redactors: ObjectPool<Redactor>

  init(_ audit: Audit, scope: AuditScope, workers: WorkerPool, progress: ProgressCounter) throws {
    self.audit = audit
    self.scope = scope
    self.workers = workers
    self.progress = progress
    earlierInput = try audit.before.map(scope.open)
    let matcher = try Matcher(seeds: audit.seeds, detectors: audit.detects ? audit.detectors : [], deep: audit.isDeep)
    let context = ReadContext(registry: audit.registry, limits: audit.limits, workers: workers)
    scanners = ObjectPool { StoreScanner(matcher: matcher, context: context, listsWeakMatches: audit.listsWeakMatches) }
    redactors = ObjectPool { Redactor(matcher: matcher, reveals: audit.reveals) }
  }

  /// `all` are the containers of its input, among which are the others of its app.
  func report(on target: AuditTarget, among all: [AuditTarget]) -> Report {
    let evidence = scope.evidence(for: target)
    let listing = evidence.listing
    let patterns = audit.exclusions.map { PathPattern($0) }
    var outcome = ContainerOutcome()
    let stores = listing.files.stores().filter { store in
      guard let pattern = patterns.first(where: { $0.covers(store.path) }) else { return true }
      outcome.excluded += store.entries.map { ($0, pattern.text) }
      return false
    }
    let otherPaths = listing.otherPaths.filter { path in !patterns.contains { $0.covers(path) } }
    outcome.results = search(stores, otherPaths: otherPaths, items: target.container.keychain?.items ?? [], of: target)
    outcome.results += searchAnnotations(in: listing, excluding: patterns)
    let keys = unlock(&outcome.results, listing: listing, of: target, among: all)
    if let earlierInput { compare(stores, with: EarlierCopy(of: target, in: earlierInput), of: target, into: &outcome) }
    return redactors.withObject { redactor in
      var report = ContainerReporter(
        audit: audit, target: target, evidence: evidence, outcome: outcome, redactor: redactor
      ).report()
      // A key is reported where it lies, which may be another container of the app.
      for (holder, result) in keys {
        let reporter = ContainerReporter(
          audit: audit, target: holder, evidence: scope.evidence(for: holder),
          outcome: ContainerOutcome(results: [result]), redactor: redactor)
        report.findings += reporter.report().findings
      }
      return report
    }
  }

  private func search(_ stores: [Store], otherPaths: [String], items: [KeychainItem], of target: AuditTarget)
    -> [StoreResult]
  {
    progress.advance { $0.bytesListed = stores.reduce($0.bytesListed) { $0 &+ $1.size } }
    let contents = workers.map(stores.count) { index in
      let store = stores[index]
      let results = scanners.withObject { [$0.scan(store, keys: audit.keys), $0.scan(nameOf: store.path)] }
      progress.advance { progress in
        progress.filesDone += 1 + store.sidecars.count
        progress.bytesDone &+= store.size
      }
      return results.filter { !$0.isEmpty }
    }
    let others = scanners.withObject { scanner in
      otherPaths.lazy.map(scanner.scan(nameOf:)).filter { !$0.isEmpty }
        + items.map { scanner.scan($0, path: target.container.keychain?.path ?? "") }
    }
    return contents.joined() + others
  }

  private func searchAnnotations(in listing: Listing, excluding patterns: [PathPattern]) -> [StoreResult] {
    // Few paths have any, so they are taken in batches.
    let (all, batch) = (listing.annotated, 256)
    let results = workers.map((all.count + batch - 1) / batch) { index in
      let paths = all.dropFirst(index * batch).prefix(batch).filter { item in
        !patterns.contains { $0.covers(item.path) }
      }
      return scanners.withObject { scanner in paths.map(scanner.scan(annotationsOf:_:)).filter { !$0.isEmpty } }
    }
    return Array(results.joined())
  }

  /// Opens the encrypted stores whose keys the app has stored too, and returns the keys that lie in files.
  private func unlock(
    _ results: inout [StoreResult], listing: Listing, of target: AuditTarget, among all: [AuditTarget]
  )
    -> [(holder: AuditTarget, result: StoreResult)]
  {
    let locks = results.compactMap(\.remarks.lock)
    guard !locks.isEmpty, !target.isOutsideApp else { return [] }
    let app = [target] + all.filter(target.sharesApp)
    let search = KeySearch(for: locks, in: app.map(\.container), limits: audit.limits)
    var discoveries: [KeySearch.Discovery] = []
    var keys: [(holder: AuditTarget, result: StoreResult)] = []
    var slowSearchesLeft = KeySearch.mostSlowLocks
    for (index, result) in results.enumerated() {
      guard let lock = result.remarks.lock, let store = listing.files.store(at: result.path) else { continue }
      let isThorough = !lock.hasSlowPassphrase || slowSearchesLeft > 0
      guard let found = search.discover(lock, known: discoveries, tryingSlowPassphrases: isThorough, workers: workers)
      else {
        if lock.hasSlowPassphrase { slowSearchesLeft -= 1 }
        results[index].isKeySearchPartial = !isThorough || search.isPartial(for: lock)
        continue
      }
      if !discoveries.contains(where: { $0.key == found.key }) { discoveries.append(found) }
      results[index] = scanners.withObject { $0.scan(store, key: found.key) }
      guard audit.detects, let path = found.candidate.origin.path else { continue }
      var sighting = Sighting(
        subject: .rule(.keyBesideData), trail: found.candidate.trail, isDeleted: found.candidate.isDeleted)
      sighting.secret = String(validating: found.candidate.bytes, as: UTF8.self) ?? Hex.encode(found.candidate.bytes)
      sighting.detail = "it opens \(result.path)"
      let holder = found.candidate.origin.container
      // A key in this container joins its results, where it can take the place of a detector's vaguer finding.
      let key = StoreResult(path: path, hits: .init(sightings: [sighting]))
      if holder == 0 { results.append(key) } else { keys.append((app[holder], key)) }
    }
    return keys
  }

  /// Lists the files that differ, and searches their earlier versions to tell which findings were there already.
  private func compare(
    _ stores: [Store], with earlier: EarlierCopy, of target: AuditTarget, into outcome: inout ContainerOutcome
  ) {
    let changes = workers.map(stores.count) { index in
      stores[index].entries.compactMap { entry in earlier.change(of: entry).map { (entry.path, $0) } }
    }
    outcome.changes = Array(changes.joined())
    let changed = zip(stores, changes).filter { !$1.isEmpty }.map(\.0.path)
    outcome.changedStores = Set(changed)
    outcome.earlierResults = search(
      changed.compactMap { earlier.files.store(at: $0) }, otherPaths: [], items: earlier.keychainItems, of: target)
    outcome.earlierPaths = Set(
      earlier.files.entries.lazy.flatMap { sequence(first: $0.path) { $0.isEmpty ? nil : $0.parentPath } })
  }
}

/// All that was learnt about one container, before masking.
struct ContainerOutcome {
  var results: [StoreResult] = []
  var excluded: [(entry: Entry, pattern: String)] = []
  var changes: [(path: String, kind: FileChange.Kind)] = []
  var changedStores: Set<String> = []
  /// What the changed stores held before. Nil without an earlier copy.
  var earlierResults: [StoreResult]?
  /// The files and folders of the earlier copy.
  var earlierPaths: Set<String> = []
}
