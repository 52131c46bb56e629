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
    return try WorkerPool.run(jobs: audit.jobs) { AuditRun(audit, matcher: matcher, workers: $0).report() }
  }

  private init(_ audit: Audit, matcher: Matcher, workers: WorkerPool) {
    self.audit = audit
    self.workers = workers
    let context = ReadContext(limits: audit.limits, workers: workers)
    scanners = ObjectPool { StoreScanner(matcher: matcher, context: context, listsWeakMatches: audit.listsWeakMatches) }
    redactors = ObjectPool { Redactor(matcher: matcher, reveals: audit.reveals) }
  }

  private func report() -> Report {
    var report = Report()
    report.seeds = audit.seeds.map {
      SeedSummary(name: $0.name, kind: $0.kind, expected: audit.expected.contains($0.name))
    }
    report.warnings = audit.warnings + SeedWarnings.all(for: audit.seeds)
    if audit.seeds.isEmpty {
      report.notes = ["No seeds were given, so nothing that you typed into the app was looked for (--seeds FILE)."]
    }
    for path in audit.inputs.withoutRepeats { report.add(self.report(onInput: path)) }
    report.normalise()
    for seed in report.seeds where seed.expected && seed.findings == 0 {
      report.errors.append(
        "the control value '\(seed.name)' was not found, so this may be the wrong container or one taken too early")
    }
    return report
  }

  private func report(onInput path: String) -> Report {
    var report = Report()
    do {
      let input = try Input(path: path)
      for part in workers.map(input.containers.count, { self.report(on: input.containers[$0], of: input) }) {
        report.add(part)
      }
      guard report.containers.contains(where: { $0.bytes > 0 }) || !report.gaps.isEmpty || !report.findings.isEmpty
      else { throw AuditError("\(path): there is nothing in it to search") }
    } catch {
      report = Report()
      report.errors = [redactors.withObject { $0.shown("\(error)") }]
    }
    return report
  }

  private func report(on container: Container, of input: Input) -> Report {
    let listing = container.list()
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
    let names = scanners.withObject {
      listing.otherPaths.lazy.map($0.scan(nameOf:)).filter { !$0.isEmpty } as [StoreResult]
    }
    return redactors.withObject { redactor in
      ContainerReporter(audit: audit, input: input, container: container, listing: listing, redactor: redactor)
        .report(on: contents.joined() + names)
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
