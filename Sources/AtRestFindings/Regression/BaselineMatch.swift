import AtRestModel

/// Which container of a report something is about. Unnamed apps, and two installs of one app, differ only in place.
struct ContainerKey: Hashable {
  let input: String
  let root: String
  let id: String

  init(_ container: ContainerSummary) {
    input = container.input
    root = container.root
    id = container.id
  }

  init(_ finding: Finding) {
    input = finding.input
    root = finding.containerRoot
    id = finding.container
  }
}

/// Pairs the findings of a report with the entries of a baseline. An entry stands for one container only.
struct BaselineMatch {
  private(set) var knownFindings: Set<Int> = []
  var usedEntries: Set<Int> { Set(users.keys) }

  private let entries: [Finding]
  private let covers: (_ entry: Finding, _ finding: Finding) -> Bool
  private var entriesByPlace: [String: [Int]] = [:]
  private var entriesByFirstFingerprint: [String: [Int]] = [:]
  private var users: [Int: ContainerKey] = [:]

  init(_ baseline: Report, with report: Report, covers: @escaping (_ entry: Finding, _ finding: Finding) -> Bool) {
    entries = baseline.findings
    self.covers = covers
    for (index, entry) in entries.enumerated() {
      for place in entry.places { entriesByPlace[place, default: []].append(index) }
      for name in entry.firstFingerprints { entriesByFirstFingerprint[name, default: []].append(index) }
    }
    // A container that is where it was keeps its own entries. The others' are for containers that have moved.
    let present = Set(report.containers.map(ContainerKey.init))
    for (index, finding) in report.findings.enumerated() {
      let own = ContainerKey(finding)
      if take(for: finding, from: { $0 == own || !present.contains($0) }) { knownFindings.insert(index) }
    }
  }

  /// Uses up entries for a finding, and returns whether it has all that it needs.
  private mutating func take(for finding: Finding, from isOpen: (ContainerKey) -> Bool) -> Bool {
    let own = ContainerKey(finding)
    func entry(among candidates: [Int]) -> Int? {
      let usable = candidates.lazy.filter { [entries, users, covers] index in
        (users[index] ?? own) == own && covers(entries[index], finding)
      }
      return usable.first { ContainerKey(entries[$0]) == own } ?? usable.first { isOpen(ContainerKey(entries[$0])) }
    }

    let byPlace = finding.places.compactMap { entry(among: entriesByPlace[$0] ?? []) }
    // Where either side is of the first form, that is all there is to go by.
    let byFirstForm = finding.firstFingerprints.compactMap { name in
      let named = entriesByFirstFingerprint[name] ?? []
      return entry(among: named.filter { min(entries[$0].fingerprintVersion, finding.fingerprintVersion) == 1 })
    }
    for index in byPlace + byFirstForm { users[index] = own }
    return !byFirstForm.isEmpty || (!byPlace.isEmpty && byPlace.count == finding.places.count)
  }
}

extension Finding {
  /// Its fingerprints in the present form.
  fileprivate var places: [String] {
    guard fingerprintVersion > 1 else { return [] }
    return foldedFingerprints.isEmpty ? [fingerprint] : foldedFingerprints
  }

  var firstFingerprints: [String] { formerFingerprints.isEmpty ? [fingerprint] : formerFingerprints }
}
