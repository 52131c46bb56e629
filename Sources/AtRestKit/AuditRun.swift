import AtRestMatching
import AtRestModel
import AtRestSources
import AtRestSupport
import Synchronization

/// One run: its inputs to containers, and the reports on those to one.
struct AuditRun {
  /// What became of one input.
  private struct Outcome {
    var report = Report()
    /// Without their targets, which would keep archives open.
    var selections: [AuditScope.Selection] = []
    /// In all shards.
    var containerCount = 0

    mutating func add(_ other: Outcome) {
      report.add(other.report)
      selections += other.selections
      containerCount += other.containerCount
    }
  }

  private let audit: Audit
  private let workers: WorkerPool
  private let scope: AuditScope
  private let auditor: ContainerAuditor

  init(_ audit: Audit, workers: WorkerPool) throws {
    self.audit = audit
    self.workers = workers
    let progress = ProgressCounter(audit.onProgress)
    scope = try AuditScope(audit) { isDeriving in progress.advance { $0.isDerivingKey = isDeriving } }
    auditor = try ContainerAuditor(audit, scope: scope, workers: workers, progress: progress)
  }

  func report() -> Report {
    var report = Report()
    report.seeds = audit.seeds.map {
      SeedSummary(name: $0.name, kind: $0.kind, expected: audit.expected.contains($0.name))
    }
    report.warnings = audit.warnings + SeedWarnings.all(for: audit.seeds)
    if audit.seeds.isEmpty {
      report.notes = ["No seeds were given, so nothing that you typed into the app was looked for (--seeds FILE)."]
    }
    let outcome = outcome(of: Input.distinct(audit.inputs))
    report.add(outcome.report)
    if !outcome.selections.isEmpty { report.errors += scope.missingApps(in: outcome.selections) }
    auditor.redactors.withObject { redactor in
      let unused = outcome.containerCount > 0 ? scope.unusedEvidence.map(redactor.shown) : []
      report.shard = audit.shard
      report.shard?.containersInAll = outcome.containerCount
      report.shard?.unusedEvidence = unused
      report.errors = report.errors.map(redactor.shown) + (audit.shard == nil ? unused : [])
    }
    report.normalise()
    // Another shard may have them, so the merge checks.
    if audit.shard == nil { report.checkControlSeeds() }
    return report
  }

  private func outcome(of paths: [String]) -> Outcome {
    workers.map(paths.count) { outcome(of: paths[$0]) }.reduce(into: Outcome()) { $0.add($1) }
  }

  private func outcome(of path: String) -> Outcome {
    var outcome = Outcome()
    do {
      var selection = try scope.select(from: path)
      let all = selection.targets
      let own = all.filter(isInShard)
      (outcome.report.notes, outcome.report.errors) = (selection.notes, selection.errors)
      outcome.report.warnings = selection.warnings
      for part in workers.map(own.count, { auditor.report(on: own[$0], among: all) }) { outcome.report.add(part) }
      if !outcome.report.findings.contains(where: { $0.container == "remainder" })
        && !outcome.report.gaps.contains(where: { $0.container == "remainder" })
      {
        outcome.report.containers.removeAll { $0.kind == .remainder }
      }
      let isAccountedFor =
        own.count < all.count || !selection.errors.isEmpty || !selection.nestedInputs.isEmpty
        || (all.isEmpty && !audit.apps.isEmpty)
      if !isAccountedFor && !outcome.report.hasContent {
        let cause =
          outcome.report.exclusions.isEmpty ? "there is nothing in it to search" : "everything in it is excluded"
        outcome.report.errors.append("\(path): \(cause)")
        outcome.report.notes = []
      }
      selection.targets = []
      (outcome.selections, outcome.containerCount) = (
        selection.errors.isEmpty || !all.isEmpty ? [selection] : [], all.count { $0.container.kind != .remainder }
      )
      outcome.add(self.outcome(of: selection.nestedInputs))
    } catch {
      outcome.report.errors.append("\(error)")
    }
    return outcome
  }

  /// By the app's id alone, since another machine may have the inputs under other paths.
  private func isInShard(_ target: AuditTarget) -> Bool {
    guard let shard = audit.shard else { return true }
    let key = target.container.kind == .folder ? "" : target.grouping.app(of: target.container)
    return Digest.sha256.hash(key).withBytes { Int($0.bigEndian(UInt32.self, at: 0)) } % shard.count == shard.number - 1
  }
}

extension Report {
  fileprivate var hasContent: Bool {
    containers.contains { $0.bytes > 0 || !$0.formats.isEmpty } || !gaps.isEmpty || !findings.isEmpty
  }
}

/// Adds up the progress of all threads.
final class ProgressCounter: Sendable {
  private let progress = Mutex(Audit.Progress())
  private let onChange: (@Sendable (Audit.Progress) -> Void)?

  init(_ onChange: (@Sendable (Audit.Progress) -> Void)?) {
    self.onChange = onChange
  }

  func advance(_ change: (inout Audit.Progress) -> Void) {
    guard let onChange else { return }
    onChange(
      progress.withLock { progress in
        change(&progress)
        return progress
      })
  }
}
