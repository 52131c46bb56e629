import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestSources

/// Turns what was seen in one container into masked, judged and folded findings and gaps.
struct ContainerReporter {
  private let audit: Audit
  private let listing: Listing
  private let redactor: Redactor
  private let judge: ExposureJudge
  private let summary: ContainerSummary

  init(audit: Audit, input: Input, container: Container, listing: Listing, redactor: Redactor) {
    self.audit = audit
    self.listing = listing
    self.redactor = redactor
    judge = ExposureJudge(container: container, listing: listing)
    summary = ContainerSummary(
      id: redactor.shown(container.id), input: redactor.shown(input.name), root: redactor.shown(container.root),
      kind: container.kind, files: listing.files.entries.count, bytes: listing.byteCount)
  }

  func report(on results: [StoreResult]) -> Report {
    var report = Report()
    report.containers = [summary]
    report.containers[0].formats = Dictionary(results.compactMap(\.format).map { ($0, 1) }, uniquingKeysWith: +)
    report.notes = judge.notes
    report.findings =
      results.flatMap { result in
        result.hits.sightings.withRemnantsFolded.map { finding(for: $0, path: result.path) }
      }.foldedByFingerprint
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

  private func finding(for sighting: Sighting, path: String) -> Finding {
    let seed = audit.seeds[sighting.seed]
    let trail = sighting.trail.map(redactor.shown)
    let backup = judge.backup(of: path, isRemnant: sighting.isDeleted)
    let isBackedUp = backup.status == .included
    let severity = isBackedUp ? seed.kind.baseSeverity.raised : seed.kind.baseSeverity
    let value = audit.reveals ? seed.value : Concealment.placeholder(seed.name)
    let key = sighting.isInKey ? nil : trail.last { $0.role == .key || $0.format == "name" }?.name
    return Finding(
      fingerprint: Fingerprint.make(
        container: judge.container.id, rule: Finding.storedValueRule, seed: seed.name, path: path, sighting: sighting,
        redactor: redactor),
      rule: Finding.storedValueRule,
      concerns: (isBackedUp ? [.backedUp] : []) + PlaceConcerns.of(sighting, path: path),
      severity: sighting.isWeak ? .info : severity, seed: seed.name, container: summary, path: redactor.shown(path),
      location: trail.location,
      trail: trail.map {
        Finding.Step(format: $0.format, at: $0.role == .layer || $0.role == .encoding ? nil : $0.text)
      },
      storedIn: sighting.storedIn.map { Finding.StoredIn(file: redactor.shown($0.file), offset: $0.offset) },
      state: sighting.isDeleted ? .deleted : .live, copies: sighting.copies,
      excerpt: key.map { "\($0) = \(value)" } ?? value, backup: backup, protection: judge.protection(of: path),
      fileSharing: nil)
  }
}
