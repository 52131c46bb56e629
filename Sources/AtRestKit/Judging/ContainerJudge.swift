import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// Says what the search of one container comes to: its leaks, its gaps, and what it had the evidence for.
final class ContainerJudge {
  private let searched: SearchedContainer
  private let audit: Audit
  private let places: PlaceJudge
  private let leaks: LeakJudge

  init(_ searched: SearchedContainer, audit: Audit, fingerprinters: Fingerprinters, workers: WorkerPool) {
    self.searched = searched
    self.audit = audit
    places = PlaceJudge(searched, isSignedOut: audit.isSignedOut)
    leaks = LeakJudge(
      searched: searched, audit: audit, places: places, fingerprinters: fingerprinters, workers: workers)
  }

  func judge() -> JudgedContainer {
    let found = leaks.all()
    let (container, listing) = (searched.container, searched.listing)
    var summary = ContainerSummary(
      id: container.id, input: searched.target.inputName, root: container.root, kind: container.kind,
      files: max(0, listing.files.entries.count - searched.excluded.count),
      bytes: max(0, searched.excluded.reduce(listing.byteCount) { $0 &- $1.entry.size }))
    summary.app = searched.target.grouping.app(of: container)
    let label = searched.evidence.appLabel
    summary.appName = label.name
    summary.appVersion = label.version
    for case let format? in searched.results.lazy.map(\.summary.format) { summary.formats[format.id, default: 0] += 1 }
    summary.coverage = Coverage.of(searched, exposures: found.exposures, audit: audit)

    let distinct = LinkedBodies(in: searched).folding(found.leaks)
    var judged = JudgedContainer(summary: Unmasked(summary), leaks: distinct, gaps: gaps, seeds: weakMatches)
    judged.root = searched.target.isPlainFolder ? InputText(container.root) : nil
    judged.shut = searched.results.flatMap { result in
      result.shut.map { (InputText(result.path), Unmasked($0), $0.isDoubtful) }
    }
    judged.changes = searched.earlier?.changes.map { (InputText($0.path), $0.kind) } ?? []
    judged.deletedPaths = searched.earlier?.deletedPaths.map(InputText.init) ?? []
    judged.exclusions = searched.excluded.map { entry, pattern in
      (
        InputText(entry.path), InputText(pattern),
        places.tests(heldBackBy: StoreResult(path: entry.path, hits: .init()))
      )
    }
    judged.notes = notes(given: found).map(InputText.init)
    // A case's bundle is never listed, since every shard has to know how many containers the others list.
    judged.isListed =
      container.kind == .remainder ? !judged.leaks.isEmpty || !judged.gaps.isEmpty : !container.isEvidence
    return judged
  }

  private var gaps: [JudgedContainer.Gap] {
    let unlisted = searched.listing.problems.map { path, error in
      JudgedContainer.Gap(
        path: InputText(path), reason: error.reason, detail: InputText(error.description), trail: nil,
        tests: places.tests(heldBackByListingOf: path))
    }
    return unlisted + searched.results.flatMap(gaps(in:))
  }

  private func gaps(in result: StoreResult) -> [JudgedContainer.Gap] {
    let exhausted = leaks.wantsDetected(in: result) ? result.hits.exhaustedDetectors.sorted() : []
    guard !result.problems.isEmpty || !exhausted.isEmpty else { return [] }
    let tests = places.tests(heldBackBy: result)
    func gap(_ error: ReadError, trail: [OwnedStep] = []) -> JudgedContainer.Gap {
      JudgedContainer.Gap(
        path: InputText(result.path), reason: error.reason, detail: InputText(error.description),
        trail: trail.isEmpty ? nil : Unmasked(trail), tests: tests)
    }
    return result.problems.map { gap($0.error, trail: $0.trail) }
      + exhausted.map { gap(ReadError(.limit, "detector '\($0)' gave up on a value, at the limit of its expression")) }
  }

  private var weakMatches: [SeedSummary] {
    searched.results.flatMap { result in
      result.hits.weakMatches.map { index, count in
        let seed = audit.seeds[index]
        var summary = SeedSummary(name: seed.name, kind: seed.kind, expected: false)
        summary.weakMatches = count
        summary.weakMatchTests = places.tests(heldBackBy: result, mayHoldKey: seed.kind == .key)
        return summary
      }
    }
  }

  private func notes(given found: LeakJudge.Outcome) -> [String] {
    let container = searched.container
    var notes = places.exposures.notes(given: found.exposures) + searched.listing.notes
    if container.kind.isLoose, found.exposures.contains(where: { $0.backup.status == .unknown }) {
      notes.append("Backup status and class of files outside a container: scan the folder that holds Library.")
    }
    notes += searched.results.notesOnFormats
    notes += searched.keyNotes
    if let first = searched.results.first(where: \.isVerifierSearchPartial) {
      let others = Set(searched.results.filter(\.isVerifierSearchPartial).map(\.path)).count - 1
      let more = others > 0 ? " and \(others) more" : ""
      notes.append("Not every seed was tested against the salted hashes in \(first.path)\(more) (--key-effort).")
    }
    if found.leaks.contains(where: { $0.concerns.contains(.webStorage) })
      || (container.origin != .copy && searched.listing.otherPaths.contains("Library/WebKit"))
    {
      notes.append(
        "WebKit keeps a new site's storage out of backups for 24 hours, so a short test's backup lacks what a real user's holds."
      )
    }
    return notes
  }
}
