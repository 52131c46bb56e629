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
    let matcher = try Matcher(seeds: audit.seeds)
    return try WorkerPool.run(jobs: audit.jobs) { try AuditRun(audit, matcher: matcher, workers: $0).report() }
  }

  private init(_ audit: Audit, matcher: Matcher, workers: WorkerPool) {
    self.audit = audit
    self.workers = workers
    let context = ReadContext(limits: audit.limits, workers: workers)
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
    for part in workers.map(targets.count, { self.report(on: targets[$0], in: scope) }) { report.add(part) }
    let hasContent = report.containers.contains { $0.bytes > 0 || !$0.formats.isEmpty }
    let isOtherApps = !audit.apps.isEmpty && targets.isEmpty
    guard hasContent || isOtherApps || !report.gaps.isEmpty || !report.findings.isEmpty else {
      throw AuditError("\(path): there is nothing in it to search")
    }
    return report
  }

  private func report(on target: AuditTarget, in scope: AuditScope) -> Report {
    let evidence = scope.evidence(for: target)
    let listing = evidence.listing
    let stores = listing.files.stores()
    advance { $0.bytesListed += listing.byteCount }
    let contents = workers.map(stores.count) { index in
      let store = stores[index]
      let results = scanners.withObject { [$0.scan(store), $0.scan(nameOf: store.path)] }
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
    return redactors.withObject { redactor in
      ContainerReporter(audit: audit, target: target, evidence: evidence, redactor: redactor)
        .report(on: contents.joined() + others)
    }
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
