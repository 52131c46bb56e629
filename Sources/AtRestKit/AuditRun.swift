import AtRestFindings
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// One run. Each app is searched and judged. Folding and masking come last, once every secret of the run is known.
final class AuditRun: Sendable {
  private let audit: Audit
  private let workers: WorkerPool
  let scope: AuditScope
  private let matcher: Matcher
  private let search: AppSearch
  private let concealers: ObjectPool<Concealer>

  /// `other` is a run with the same seeds, detectors and evidence, which need not be compiled and opened again.
  init(_ audit: Audit, workers: WorkerPool, sharing other: AuditRun? = nil) throws {
    self.audit = audit
    self.workers = workers
    let progress = ProgressCounter(audit.onProgress)
    scope = try other?.scope ?? AuditScope(audit) { isDeriving in progress.advance { $0.isDerivingKey = isDeriving } }
    matcher =
      try other?.matcher
      ?? Matcher(seeds: audit.seeds, detectors: audit.detects ? audit.detectors : [], deep: audit.isDeep)
    search = try AppSearch(audit, matcher: matcher, scope: scope, workers: workers, progress: progress)
    concealers = ObjectPool { [matcher] in Concealer(matcher: matcher) }
  }

  func outcome() -> AuditOutcome { outcome(of: Input.distinct(audit.inputs)) }

  /// Of some containers of one input.
  func outcome(of targets: [AuditTarget], among all: [AuditTarget]) -> AuditOutcome {
    let apps = targets.byApp
    return workers.map(apps.count) { outcome(ofApp: apps[$0], among: all) }.reduce(into: AuditOutcome()) { $0.add($1) }
  }

  func report(of outcome: AuditOutcome) throws -> Report {
    var outcome = outcome
    try audit.cancellation.check()
    if !outcome.selections.isEmpty { outcome.errors += scope.missingApps(in: outcome.selections).map(InputText.init) }
    outcome.warnings.insert(
      contentsOf: (audit.warnings + scope.evidence.flatMap(\.warnings)).map(InputText.init), at: 0)
    // Another shard may have what a key opens.
    if audit.shard == nil {
      outcome.warnings += audit.keys.warnings(forNoneOf: Set(outcome.provedKeys.map(\.bytes))).map(InputText.init)
    }
    let hashes = InputHashes(of: audit, workers: workers)
    outcome.warnings += hashes.warnings
    var report = masked(outcome, hashes: hashes)
    try audit.cancellation.check()
    report.normalise()
    // Another shard may have them, so the merge checks.
    if audit.shard == nil { report.checkControlSeeds() }
    return report
  }

  func masked(_ outcome: AuditOutcome, hashes: InputHashes? = nil) -> Report {
    var known = outcome.secrets
    for key in audit.keys { known.add(key: key.bytes, from: .given) }
    let secrets = audit.reveals ? SecretIndex() : known.forMasking(seeds: audit.seeds)
    let maskers = ObjectPool { [matcher, audit] in Masker(matcher: matcher, secrets: secrets, reveals: audit.reveals) }
    var report = Report()
    report.seeds = audit.seeds.map { seed in
      var summary = SeedSummary(name: seed.name, kind: seed.kind, expected: audit.expected.contains(seed.name))
      summary.source = seed.isFromTraffic ? "traffic" : nil
      return summary
    }
    report.detectors = audit.detects ? audit.detectors.map(\.id) : nil
    if audit.seeds.isEmpty {
      report.notes = ["No seeds were given, so nothing that you typed into the app was looked for (--seeds FILE)."]
    }
    maskers.withObject { masker in
      let unused = (outcome.containerCount > 0 ? scope.unusedEvidence : []).map { masker.shown(message: InputText($0)) }
      report.inputs = hashes?.shown(by: masker) ?? []
      report.shard = audit.shard
      report.shard?.containersInAll = outcome.containerCount
      report.shard?.unusedEvidence = unused
      report.notes += outcome.notes.withoutRepeats.map(masker.shown(message:))
      if outcome.unreadPictures > 0 { report.notes.append(note(onUnreadPictures: outcome.unreadPictures)) }
      report.warnings = outcome.warnings.map(masker.shown(message:)) + SeedWarnings.all(for: audit.seeds)
      report.gaps = audit.partlyReadCaptures.map { masker.shown(InputText($0)) }.map { path in
        Gap(
          input: path, container: "traffic", path: path.lastPathPart, reason: .unsupported,
          detail: "not every credential in this capture could be looked for")
      }
      report.errors = outcome.errors.map(masker.shown(message:)) + (audit.shard == nil ? unused : [])
    }
    let parts = workers.map(outcome.containers.count) { index in
      if audit.cancellation.isCancelled { return Report() }
      var judged = outcome.containers[index]
      judged.leaks = judged.leaks.folded
      return Report(judged, maskers: maskers, workers: workers)
    }
    for part in parts { report.add(part) }
    return report
  }

  private func note(onUnreadPictures count: Int) -> String {
    // A merged report has each shard's note.
    let part = audit.shard.map { " of shard \($0.number)" } ?? ""
    return "The text in \(count) \(count == 1 ? "picture" : "pictures")\(part): only app-switcher snapshots were read. "
      + "OCR can read every PNG and JPEG (--ocr)."
  }

  private func outcome(of paths: [String]) -> AuditOutcome {
    workers.map(paths.count) { outcome(of: paths[$0]) }.reduce(into: AuditOutcome()) { $0.add($1) }
  }

  private func outcome(of path: String) -> AuditOutcome {
    var selection: AuditScope.Selection
    do {
      selection = try scope.select(from: path)
    } catch {
      return AuditOutcome(errors: [InputText("\(error)")])
    }
    let all = selection.targets
    let own = all.filter(isInShard)
    var outcome = AuditOutcome(
      notes: selection.notes.map(InputText.init), warnings: selection.warnings.map(InputText.init),
      errors: selection.errors.map(InputText.init),
      containerCount: all.count { $0.container.kind != .remainder && !$0.container.isEvidence })
    outcome.add(self.outcome(of: own, among: all))

    let isAccountedFor =
      audit.isWatched || own.count < all.count || !selection.errors.isEmpty || !selection.nestedInputs.isEmpty
      || (!selection.warnings.isEmpty && audit.inputs.count > 1)
      || (all.isEmpty && !audit.apps.isEmpty)
    if !isAccountedFor && !outcome.hasContent {
      let isExcluded = outcome.containers.contains { !$0.exclusions.isEmpty }
      outcome.errors.append(
        InputText("\(path): \(isExcluded ? "everything in it is excluded" : "there is nothing in it to search")"))
      outcome.notes = []
      for index in outcome.containers.indices { outcome.containers[index].notes = [] }
    }
    selection.targets = []
    if selection.errors.isEmpty || outcome.containerCount > 0 { outcome.selections = [selection] }
    outcome.add(self.outcome(of: selection.nestedInputs))
    return outcome
  }

  private func outcome(ofApp app: [AuditTarget], among all: [AuditTarget]) -> AuditOutcome {
    let (members, keyHolders) = search.search(app, among: all)
    if audit.cancellation.isCancelled { return AuditOutcome() }
    var outcome = AuditOutcome(secrets: Secrets(in: members + keyHolders, detectors: matcher.detectors))
    outcome.provedKeys = Set((members + keyHolders).flatMap(\.provedKeys))
    outcome.unreadPictures = members.reduce(0) { $0 + $1.unreadPictures }
    let fingerprinters = Fingerprinters(
      concealers: concealers, seeds: audit.seeds, secrets: outcome.secrets.forFingerprints(seeds: audit.seeds))
    let roles = CredentialRoles(in: members)
    for (index, searched) in (members + keyHolders).map(roles.applied).enumerated() {
      var judged = ContainerJudge(searched, audit: audit, fingerprinters: fingerprinters, workers: workers).judge()
      // All else about a container that only lent a key is said where its own app is audited.
      if index >= members.count {
        judged = JudgedContainer(summary: judged.summary, isListed: false, leaks: judged.leaks)
      }
      let hasData = searched.stores.contains { $0.size > 0 } || !searched.items.isEmpty
      if (judged.isListed && hasData) || !judged.leaks.isEmpty || !judged.gaps.isEmpty { outcome.hasContent = true }
      outcome.containers.append(judged)
    }
    return outcome
  }

  /// By the app's id alone, since another machine may have the inputs under other paths.
  private func isInShard(_ target: AuditTarget) -> Bool {
    guard let shard = audit.shard else { return true }
    let key = [.folder, .remainder].contains(target.container.kind) ? "" : target.grouping.app(of: target.container)
    return Digest.sha256.hash(key).withBytes { Int($0.bigEndian(UInt32.self, at: 0)) } % shard.count == shard.number - 1
  }
}
