import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestSources
import AtRestSupport
import Synchronization

/// One run of the pipeline: inputs to containers, containers to stores, and what was seen there to a report.
final class AuditRun: Sendable {
  private let audit: Audit
  private let workers: WorkerPool
  private let scanners: ObjectPool<StoreScanner>
  private let redactors: ObjectPool<Redactor>
  private let progress = Mutex(Audit.Progress())

  static func report(for audit: Audit) throws -> Report {
    let matcher = try Matcher(seeds: audit.seeds, detectors: audit.detects ? audit.detectors : [], deep: audit.isDeep)
    return try WorkerPool.run(jobs: audit.jobs) { try AuditRun(audit, matcher: matcher, workers: $0).report() }
  }

  private init(_ audit: Audit, matcher: Matcher, workers: WorkerPool) {
    self.audit = audit
    self.workers = workers
    let context = ReadContext(registry: audit.registry, limits: audit.limits, workers: workers)
    scanners = ObjectPool { StoreScanner(matcher: matcher, context: context, listsWeakMatches: audit.listsWeakMatches) }
    redactors = ObjectPool { Redactor(matcher: matcher, reveals: audit.reveals) }
  }

  private func report() throws -> Report {
    var report = Report()
    report.seeds = audit.seeds.map {
      SeedSummary(name: $0.name, kind: $0.kind, expected: audit.expected.contains($0.name))
    }
    report.warnings = audit.warnings + SeedWarnings.all(for: audit.seeds)
    if audit.seeds.isEmpty {
      report.notes = ["No seeds were given, so nothing that you typed into the app was looked for (--seeds FILE)."]
    }
    let scope = try AuditScope(audit) { isDeriving in self.advance { $0.isDerivingKey = isDeriving } }
    var selections: [AuditScope.Selection] = []
    for path in audit.inputs.withoutRepeats {
      do {
        var selection = try scope.select(from: path)
        report.add(try self.report(on: selection, of: path, in: scope))
        selection.targets = []
        selections.append(selection)
      } catch {
        report.errors.append("\(error)")
      }
    }
    if !selections.isEmpty { report.errors += scope.missingApps(in: selections) }
    if !report.containers.isEmpty { report.errors += scope.unusedEvidence }
    report.errors = redactors.withObject { report.errors.map($0.shown) }
    report.normalise()
    for seed in report.seeds where seed.expected && seed.findings == 0 {
      report.errors.append(
        "the control value '\(seed.name)' was not found, so this may be the wrong container or one taken too early")
    }
    return report
  }

  private func report(on selection: AuditScope.Selection, of path: String, in scope: AuditScope) throws -> Report {
    var report = Report()
    (report.notes, report.errors) = (selection.notes, selection.errors)
    let targets = selection.targets
    for part in workers.map(targets.count, { self.report(on: targets[$0], among: targets, in: scope) }) {
      report.add(part)
    }
    let hasContent = report.containers.contains { $0.bytes > 0 || !$0.formats.isEmpty }
    let isOtherApps = !audit.apps.isEmpty && targets.isEmpty
    guard hasContent || isOtherApps || !report.gaps.isEmpty || !report.findings.isEmpty else {
      throw AuditError("\(path): there is nothing in it to search")
    }
    return report
  }

  private func report(on target: AuditTarget, among all: [AuditTarget], in scope: AuditScope) -> Report {
    let evidence = scope.evidence(for: target)
    var results = search(target, listing: evidence.listing)
    let keys = unlock(&results, listing: evidence.listing, of: target, among: all)
    return redactors.withObject { redactor in
      var report = ContainerReporter(
        audit: audit, target: target, evidence: evidence, results: results, redactor: redactor
      ).report()
      // A key is reported where it lies, which may be another container of the app.
      for (holder, result) in keys {
        let reporter = ContainerReporter(
          audit: audit, target: holder, evidence: scope.evidence(for: holder), results: [result], redactor: redactor)
        report.findings += reporter.report().findings
      }
      return report
    }
  }

  private func search(_ target: AuditTarget, listing: Listing) -> [StoreResult] {
    let stores = listing.files.stores()
    advance { $0.bytesListed &+= listing.byteCount }
    let contents = workers.map(stores.count) { index in
      let store = stores[index]
      let results = scanners.withObject { [$0.scan(store, keys: audit.keys), $0.scan(nameOf: store.path)] }
      advance { progress in
        progress.filesDone += 1 + store.sidecars.count
        progress.bytesDone = store.sidecars.values.reduce(progress.bytesDone &+ store.main.size) { $0 &+ $1.size }
      }
      return results.filter { !$0.isEmpty }
    }
    let others = scanners.withObject { scanner in
      let items = target.container.keychain.map { keychain in
        keychain.items.map { scanner.scan($0, path: keychain.path) }
      }
      return listing.otherPaths.lazy.map(scanner.scan(nameOf:)).filter { !$0.isEmpty } + (items ?? [])
    }
    return contents.joined() + others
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
    for (index, result) in results.enumerated() {
      guard let lock = result.remarks.lock, let store = listing.files.store(at: result.path) else { continue }
      guard let found = search.discover(lock, known: discoveries) else {
        results[index].isKeySearchPartial = search.isPartial(for: lock)
        continue
      }
      discoveries.append(found)
      results[index] = scanners.withObject { $0.scan(store, key: found.key) }
      guard audit.detects, let path = found.candidate.origin.path else { continue }
      var sighting = Sighting(
        subject: .rule(.keyBesideData), trail: found.candidate.trail, isDeleted: found.candidate.isDeleted)
      sighting.secret = String(validating: found.candidate.bytes, as: UTF8.self) ?? Hex.encode(found.candidate.bytes)
      sighting.detail = "it opens \(result.path)"
      keys.append((app[found.candidate.origin.container], StoreResult(path: path, hits: .init(sightings: [sighting]))))
    }
    return keys
  }

  private func advance(_ change: (inout Audit.Progress) -> Void) {
    guard let onProgress = audit.onProgress else { return }
    onProgress(
      progress.withLock { progress in
        change(&progress)
        return progress
      })
  }
}
