/// How the findings of a report differ from an earlier one's, by fingerprint.
public struct ReportDiff: Sendable, Hashable {
  /// Findings that the old report lacks, or whose exposure has got worse.
  public let new: [Finding]
  public let fixed: [Finding]
  public let unchanged: [Finding]
  /// Old findings of seeds that the new report did not look for.
  public let notSearched: [Finding]

  public init(from old: Report, to current: Report) {
    var marked = current
    marked.compare(withBaseline: old)
    new = marked.findings.filter { $0.baseline == .new }
    unchanged = marked.findings.filter { $0.baseline == .unchanged }
    let present = Set(current.findings.map(\.fingerprint))
    let (gone, seeds) = (old.findings.filter { !present.contains($0.fingerprint) }, current.seeds.map(\.name))
    fixed = gone.filter { $0.seed.map(seeds.contains) != false }
    notSearched = gone.filter { $0.seed.map(seeds.contains) == false }
  }
}

extension Report {
  /// Marks each finding as new or unchanged. Only new ones then fail a run.
  public mutating func compare(withBaseline baseline: Report) {
    let known = Dictionary(grouping: baseline.findings, by: \.fingerprint)
    for (index, finding) in findings.enumerated() {
      let isKnown = known[finding.fingerprint]?.contains { !finding.isWorse(than: $0) } == true
      findings[index].baseline = isKnown ? .unchanged : .new
    }
  }
}

extension Finding {
  fileprivate func isWorse(than old: Finding) -> Bool {
    severity > old.severity || (backup.status == .included && old.backup.status != .included)
      || (fileSharing == true && old.fileSharing != true)
      || (protection.class != .unknown && protection.strength < old.protection.strength)
      || (old.concerns.contains(.encryptedStore) && !concerns.contains(.encryptedStore))
      || (concerns.contains(.signedOut) && !old.concerns.contains(.signedOut))
  }
}

extension ProtectionExposure {
  /// An unknown class counts as the expected one, so that evidence which confirms it changes nothing.
  fileprivate var strength: Int {
    let likely = self.class == .unknown ? expected ?? .completeUntilFirstUserAuthentication : self.class
    return ProtectionClass.allCases.firstIndex(of: likely) ?? 0
  }
}
