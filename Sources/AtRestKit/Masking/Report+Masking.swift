import AtRestFindings
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport

extension Report {
  /// The report on one container.
  init(_ judged: JudgedContainer, maskers: ObjectPool<Masker>, workers: WorkerPool) {
    self.init()
    let container = maskers.withObject { $0.shown(judged.summary) }
    containers = judged.isListed ? [container] : []
    findings = workers.flatMap(batchesOf: judged.leaks) { leaks in
      maskers.withObject { masker in leaks.map { Finding($0, in: container, masker: masker) } }
    }
    groupValues(of: judged.leaks)
    maskers.withObject { addAllButFindings(of: judged, in: container, masker: $0) }
  }

  private mutating func addAllButFindings(of judged: JudgedContainer, in container: ContainerSummary, masker: Masker) {
    gaps = judged.gaps.map { judged in
      let place = judged.trail.map { ", at \(masker.shown($0).location)" } ?? ""
      var gap = Gap(
        input: container.input, container: container.id, path: masker.shown(judged.path), reason: judged.reason,
        detail: masker.shown(message: judged.detail) + place)
      gap.tests = judged.tests
      return gap
    }
    opaque = judged.shut.filter { !$0.isDoubtful }.map { masker.shown($0.place, at: $0.path, in: container) }
    perhapsOpaque = judged.shut.filter(\.isDoubtful).map { masker.shown($0.place, at: $0.path, in: container) }
    changes = judged.changes.map { FileChange(container: container.id, path: masker.shown($0.path), change: $0.kind) }
    deletedFiles = judged.deletedPaths.map { DeletedFile(container: container.id, path: masker.shown($0)) }
    exclusions = judged.exclusions.map { path, pattern, tests in
      var exclusion = Exclusion(container: container.id, path: masker.shown(path), pattern: masker.shown(pattern))
      exclusion.tests = tests
      return exclusion
    }
    seeds = judged.seeds
    notes = judged.notes.map(masker.shown(message:))
  }

  /// The groups are numbered in the order of their findings' fingerprints, which says nothing about the values.
  private mutating func groupValues(of leaks: [Leak]) {
    let order = leaks.indices.filter { !leaks[$0].secrets.isEmpty }.sorted {
      leaks[$0].identity.current < leaks[$1].identity.current
    }
    var holders: [InputText: [Int]] = [:]
    for (rank, index) in order.enumerated() {
      for secret in leaks[index].secrets { holders[secret, default: []].append(rank) }
    }
    let groups = Dictionary(holders.values.map { ($0, 1) }, uniquingKeysWith: +)
    for (number, group) in zip(1..., groups.sorted { $0.key.lexicographicallyPrecedes($1.key) }) {
      for rank in group.key { findings[order[rank]].valueGroups[String(number)] = group.value }
    }
  }
}

extension Finding {
  fileprivate init(_ leak: Leak, in container: ContainerSummary, masker: Masker) {
    let exposure = masker.shown(leak.exposure)
    self.init(
      fingerprint: leak.identity.current, rule: leak.rule.id, title: leak.rule.summary, severity: leak.severity,
      path: masker.shown(leak.path), backup: exposure.backup, protection: exposure.protection)
    let former = Set(leak.identity.former).sorted()
    formerFingerprints = former == [fingerprint] ? [] : former
    foldedFingerprints = leak.identity.folded
    concerns = leak.concerns
    seed = leak.seedName
    kind = leak.seedKind
    input = container.input
    self.container = container.id
    containerKind = container.kind
    containerRoot = container.root
    storedIn = leak.storedIn.map { masker.shown($0) }
    offsetInValue = leak.offsetInValue
    state = leak.isDeleted ? .deleted : .live
    copies = leak.copies
    otherPaths = Set(leak.otherPaths.map { masker.shown($0) }).subtracting([path]).sorted()
    fileSharing = exposure.fileSharing
    thirdParty = leak.thirdParty
    keyEvidence = leak.keyEvidence.map { masker.shown($0) }
    detail = leak.detail.map(masker.shown(message:))
    causedByTest = leak.causedByTest
    lifetime = leak.lifetime
    thumbnail = masker.revealed(leak.thumbnail)?.base64

    var steps = masker.shown(leak.trail)
    if !leak.identity.folded.isEmpty {
      steps = [OwnedStep(format: "summary", role: .part, name: "further places", note: "such as \(steps.location)")]
    }
    location = steps.location
    trail = steps.map { Step(format: $0.format, at: $0.role == .layer || $0.role == .encoding ? nil : $0.text) }

    let stored = masker.revealed(leak.stored)
    value = stored?.match
    let lead = leak.isLead ? leak.stored.map(masker.shown(lead:)) : nil
    let shown = stored?.inContext ?? lead ?? Concealment.placeholder(seed ?? rule)
    // A name in free text is part of the stored context already.
    let key = steps.last { $0.role == .key || ($0.format == "name" && stored == nil) }
    excerpt = leak.isInKey ? shown : key.map { "\($0.name) = \(shown)" } ?? shown
  }
}
