import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestSources
import AtRestSupport

/// Turns what was seen in one container into masked, judged and folded findings and gaps.
struct ContainerReporter {
  private let audit: Audit
  private let target: AuditTarget
  private let listing: Listing
  private let outcome: ContainerOutcome
  private let redactor: Redactor
  private let judge: ExposureJudge
  private let summary: ContainerSummary

  init(audit: Audit, target: AuditTarget, evidence: JoinedEvidence, outcome: ContainerOutcome, redactor: Redactor) {
    self.outcome = outcome
    self.audit = audit
    self.target = target
    self.redactor = redactor
    let container = target.container
    listing = evidence.listing
    judge = ExposureJudge(container: container, evidence: evidence)
    summary = ContainerSummary(
      id: redactor.shown(idOf: container), input: redactor.shown(target.inputName),
      root: redactor.shown(container.root),
      kind: container.kind, files: listing.files.entries.count - outcome.excluded.count,
      bytes: max(0, outcome.excluded.reduce(listing.byteCount) { $0 &- $1.entry.size }))
  }

  private var results: [StoreResult] { outcome.results }

  func report() -> Report {
    redactor.masking(secretsOf: results.lazy.flatMap(\.hits.sightings), during: maskedReport)
  }

  private func maskedReport() -> Report {
    var report = Report()
    report.containers = [summary]
    report.containers[0].formats = Dictionary(
      results.compactMap(\.remarks.format?.id).map { ($0, 1) }, uniquingKeysWith: +)
    report.findings = markedAsCaused(results.flatMap(findings)).foldedByFingerprint.withoutVaguerKeyFindings
    report.containers[0].coverage = Coverage.of(
      target, evidence: judge.evidence, results: results, findings: report.findings, audit: audit)
    let app = target.grouping.app(of: target.container)
    if app != target.container.id { report.containers[0].app = redactor.shown(app) }
    report.changes = outcome.changes.map {
      FileChange(container: summary.id, path: redactor.shown($0.path), change: $0.kind)
    }
    report.exclusions = outcome.excluded.map {
      Exclusion(container: summary.id, path: redactor.shown($0.entry.path), pattern: redactor.shown($0.pattern))
    }
    report.notes = judge.notes(given: report.findings) + listing.notes
    if [.folder, .file].contains(summary.kind), report.findings.contains(where: { $0.backup.status == .unknown }) {
      report.notes.append("Backup status and class of files outside a container: scan the folder that holds Library.")
    }
    if results.contains(where: \.isKeySearchPartial) {
      report.notes.append(
        "Only the likeliest of the app's values were tried as keys for its encrypted stores (--key-file).")
    }
    if report.findings.contains(where: { $0.concerns.contains(.webStorage) })
      || (target.container.origin != .copy && listing.otherPaths.contains("Library/WebKit"))
    {
      report.notes.append(
        "WebKit keeps a new site's storage out of backups for 24 hours, so a short test's backup lacks what a real user's holds."
      )
    }
    report.gaps =
      listing.problems.map { gap($0.error, path: $0.path, trail: []) }
      + results.flatMap { result in result.problems.map { gap($0.error, path: result.path, trail: $0.trail) } }
    let weakMatches = Dictionary(results.flatMap(\.hits.weakMatches), uniquingKeysWith: +)
    report.seeds = weakMatches.map { index, count in
      var seed = SeedSummary(name: audit.seeds[index].name, kind: audit.seeds[index].kind, expected: false)
      seed.weakMatches = count
      return seed
    }
    return report
  }

  /// In a changed store, a finding that was there before with as many copies is not the test's doing.
  private func markedAsCaused(_ findings: [Finding]) -> [Finding] {
    guard let earlier = outcome.earlierResults?.flatMap(self.findings) else { return findings }
    let copiesBefore = Dictionary(earlier.map { ([$0.fingerprint, $0.path], $0.copies) }, uniquingKeysWith: +)
    return findings.map { finding in
      var finding = finding
      if finding.causedByTest == true, let before = copiesBefore[[finding.fingerprint, finding.path]] {
        finding.causedByTest = finding.copies > before
      }
      return finding
    }
  }

  private func gap(_ error: ReadError, path: String, trail: [OwnedStep]) -> Gap {
    let place = trail.isEmpty ? "" : ", at \(trail.map(redactor.shown).location)"
    return Gap(
      input: summary.input, container: summary.id, path: redactor.shown(path), reason: error.reason,
      detail: redactor.shown(error.description) + place)
  }

  private func findings(in result: StoreResult) -> [Finding] {
    // A secret belongs in the keychain, and other apps' secrets are not this audit's business.
    let wantsDetected = audit.detects && result.keychainItem == nil && !target.isOutsideApp
    var sightings = result.hits.sightings.filter { wantsDetected || $0.seedIndex != nil }.withRemnantsFolded
    if let item = result.keychainItem { return findings(for: sightings, in: item, path: result.path) }
    if wantsDetected, result.remarks.snapshot == .showsSomething, !sightings.contains(where: { $0.seedIndex != nil }) {
      sightings.append(Sighting(subject: .rule(.snapshot), trail: []))
    }
    guard !sightings.isEmpty else { return [] }
    let place = PlaceConcerns(of: result, entry: listing.files[result.path], in: target)
    var findings = sightings.map { finding(for: $0, inFile: result.path, place: place) }
    // A picture cannot be masked.
    if audit.reveals, result.remarks.snapshot == .showsSomething,
      let picture = try? listing.files[result.path]?.picture()
    {
      findings[0].thumbnail = Base64.encode(picture.png(longestSide: 480))
    }
    return findings
  }

  private func findings(for sightings: [Sighting], in item: KeychainItem, path: String) -> [Finding] {
    let keychain = KeychainJudge(
      item: item, isFromBackup: target.container.origin == .backup, isSignedOut: audit.isSignedOut)
    let seeds = sightings.filter { !$0.isWeak }.compactMap(seed)
    let rules = audit.detects && !target.isOutsideApp ? keychain.brokenRules(holding: seeds.map(\.kind)) : []
    return (sightings + rules.map { Sighting(subject: .rule($0), trail: [item.step]) }).map { sighting in
      let kind = sighting.rule == .keychainPassword ? .password : seed(of: sighting)?.kind
      let base = baseSeverity(of: sighting)
      return finding(
        for: sighting, path: path, exposure: keychain.exposure, concerns: keychain.concerns(holding: kind),
        severity: sighting.seedIndex == nil ? base : keychain.severity(startingAt: base))
    }
  }

  private func finding(for sighting: Sighting, inFile path: String, place: PlaceConcerns) -> Finding {
    let physicalPath = sighting.storedIn.map { path.parentPath.appendingPath($0.file) }
    let exposure = judge.exposure(of: path, physicalPath: physicalPath, isRemnant: sighting.isDeleted)
    let thirdParty = ThirdParty.owning(path: path, trail: sighting.trail)
    let expiry = sighting.detector?.check == .jwt ? sighting.secret.map { Detector.Check.expiry(ofJWT: $0) } : nil
    let base = expiry?.hasExpired == true ? .low : baseSeverity(of: sighting)
    var finding = finding(
      for: sighting, path: path, exposure: exposure,
      concerns: exposure.concerns + place.of(sighting) + (thirdParty == nil ? [] : [.thirdParty]),
      severity: exposure.concerns.isEmpty || base == .info ? base : base.raised)
    finding.thirdParty = thirdParty?.name
    finding.detail = (expiry?.text ?? sighting.detail).map(redactor.shown)
    return finding
  }

  private func seed(of sighting: Sighting) -> Seed? { sighting.seedIndex.map { audit.seeds[$0] } }

  private func baseSeverity(of sighting: Sighting) -> Severity {
    sighting.isWeak ? .info : seed(of: sighting)?.kind.baseSeverity ?? sighting.rule.severity ?? .info
  }

  private func finding(
    for sighting: Sighting, path: String, exposure: Exposure, concerns: [Concern], severity: Severity
  )
    -> Finding
  {
    let (seed, rule) = (seed(of: sighting), sighting.rule)
    let trail = sighting.trail.map(redactor.shown)
    let shownValue =
      audit.reveals
      ? seed?.value ?? sighting.secret : sighting.isShownOpenly ? sighting.secret.map(redactor.shown) : nil
    let value = shownValue ?? Concealment.placeholder(seed?.name ?? rule.id)
    let key = sighting.isInKey ? nil : trail.last { $0.role == .key || $0.format == "name" }?.name
    var backup = exposure.backup
    backup.reason = redactor.shown(backup.reason)
    var finding = Finding(
      fingerprint: Fingerprint.make(
        container: target.container, rule: rule.id, seed: seed?.name, path: path, sighting: sighting, redactor: redactor
      ),
      rule: rule, concerns: concerns + (audit.isSignedOut ? [.signedOut] : []), severity: severity, seed: seed,
      container: summary,
      path: redactor.shown(path), location: trail.location,
      trail: trail.map {
        Finding.Step(format: $0.format, at: $0.role == .layer || $0.role == .encoding ? nil : $0.text)
      },
      storedIn: sighting.storedIn.map { Finding.StoredIn(file: redactor.shown($0.file), offset: $0.offset) },
      state: sighting.isDeleted ? .deleted : .live, copies: sighting.copies,
      excerpt: key.map { "\($0) = \(value)" } ?? value, backup: backup, protection: exposure.protection,
      fileSharing: exposure.fileSharing)
    if outcome.earlierResults != nil {
      finding.causedByTest = outcome.changedStores.contains(path) || !outcome.earlierPaths.contains(path)
    }
    return finding
  }
}
