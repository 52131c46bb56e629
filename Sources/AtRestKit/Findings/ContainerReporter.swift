import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestSources

/// Turns what was seen in one container into masked, judged and folded findings and gaps.
struct ContainerReporter {
  private let audit: Audit
  private let target: AuditTarget
  private let listing: Listing
  private let results: [StoreResult]
  private let redactor: Redactor
  private let judge: ExposureJudge
  private let summary: ContainerSummary

  init(audit: Audit, target: AuditTarget, evidence: JoinedEvidence, results: [StoreResult], redactor: Redactor) {
    self.results = results
    self.audit = audit
    self.target = target
    self.redactor = redactor
    let container = target.container
    listing = evidence.listing
    judge = ExposureJudge(container: container, evidence: evidence)
    summary = ContainerSummary(
      id: redactor.shown(idOf: container), input: redactor.shown(target.inputName),
      root: redactor.shown(container.root),
      kind: container.kind, files: listing.files.entries.count, bytes: listing.byteCount)
  }

  func report() -> Report {
    redactor.masking(secretsOf: results.lazy.flatMap(\.hits.sightings), during: maskedReport)
  }

  private func maskedReport() -> Report {
    var report = Report()
    report.containers = [summary]
    report.containers[0].formats = Dictionary(results.compactMap(\.remarks.format).map { ($0, 1) }, uniquingKeysWith: +)
    report.findings = results.flatMap(findings).foldedByFingerprint
    report.notes = judge.notes + listing.notes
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
    return sightings.map { finding(for: $0, inFile: result.path, place: place) }
  }

  private func findings(for sightings: [Sighting], in item: KeychainItem, path: String) -> [Finding] {
    let keychain = KeychainJudge(item: item, isFromBackup: target.container.origin == .backup)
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
    return Finding(
      fingerprint: Fingerprint.make(
        container: target.container, rule: rule.id, seed: seed?.name, path: path, sighting: sighting, redactor: redactor
      ),
      rule: rule.id, concerns: concerns, severity: severity, seed: seed?.name, container: summary,
      path: redactor.shown(path), location: trail.location,
      trail: trail.map {
        Finding.Step(format: $0.format, at: $0.role == .layer || $0.role == .encoding ? nil : $0.text)
      },
      storedIn: sighting.storedIn.map { Finding.StoredIn(file: redactor.shown($0.file), offset: $0.offset) },
      state: sighting.isDeleted ? .deleted : .live, copies: sighting.copies,
      excerpt: key.map { "\($0) = \(value)" } ?? value, backup: backup, protection: exposure.protection,
      fileSharing: exposure.fileSharing)
  }
}
