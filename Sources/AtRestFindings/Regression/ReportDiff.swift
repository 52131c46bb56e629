import AtRestModel

/// How the findings of a report differ from an earlier one's, by fingerprint.
public struct ReportDiff: Sendable, Hashable {
  /// Findings that the old report lacks, or whose exposure has got worse.
  public let new: [Finding]
  /// Old findings that the new report looked for, in their place, and did not find.
  public let fixed: [Finding]
  public let unchanged: [Finding]
  /// Old findings that the new report could not have found.
  public let notSearched: [Finding]

  public init(from old: Report, to current: Report) {
    let old = old.whole
    var marked = current
    marked.compare(withBaseline: old)
    new = marked.findings.filter { $0.baseline == .new }
    unchanged = marked.findings.filter { $0.baseline == .unchanged }

    let stillThere = BaselineMatch(old, with: current.whole) { _, _ in true }.usedEntries
    let gone = old.findings.indices.filter { !stillThere.contains($0) }.map { old.findings[$0] }
    let later = LaterRun(current.whole, after: old)
    let byProof = Dictionary(grouping: gone, by: later.lookedFor)
    fixed = byProof[true] ?? []
    notSearched = byProof[false] ?? []
  }
}

extension Report {
  /// Marks each finding as new or unchanged. Only new ones then fail a run.
  public mutating func compare(withBaseline baseline: Report) {
    let match = BaselineMatch(baseline.whole, with: self) { entry, finding in !finding.isWorse(than: entry) }
    for index in findings.indices {
      findings[index].baseline = match.knownFindings.contains(index) ? .unchanged : .new
    }
  }
}

extension Finding {
  fileprivate func isWorse(than old: Finding) -> Bool {
    if wasMisrated(in: old) { return false }
    if severity > old.severity && !wasRatedByDate(in: old) { return true }
    if backup.status == .included && old.backup.status != .included { return true }
    if fileSharing == true && old.fileSharing != true { return true }
    if protection.class != .unknown && protection.strength < old.protection.strength { return true }
    // A fold shows the class of one of its files only.
    if [.signedOut, .classNone].contains(where: { concerns.contains($0) && !old.concerns.contains($0) }) {
      return true
    }
    if concerns.hasExposedKey && hadUnexposedKey(in: old) { return true }
    return old.concerns.having(.shields).contains { !has(orBetters: $0) && !mayHaveLacked($0, in: old) }
  }

  private func has(orBetters shield: Concern) -> Bool {
    let better: [Concern: Concern] = [.unsaltedHash: .saltedHash, .keyFromPassword: .keyInKeychain]
    return concerns.contains { $0 == shield || $0 == better[shield] }
  }

  /// Release 0.1.0 did not mark a value whose key it had found in a file.
  private func hadUnexposedKey(in old: Finding) -> Bool {
    if old.fingerprintVersion == 1 && concerns.contains(.keyInFile) { return false }
    return old.concerns.hasSafeKey || old.concerns.hasGivenKey
  }

  /// Release 0.1.0 took live data that spans values for deleted, so its entry says nothing of how exposed that was.
  private func wasMisrated(in old: Finding) -> Bool {
    old.fingerprintVersion == 1 && old.state == .deleted && trail.contains { $0.format == "live-span" }
  }

  /// Release 0.1.0 took one step off a token that had expired.
  private func wasRatedByDate(in old: Finding) -> Bool {
    old.fingerprintVersion == 1 && old.detail?.hasPrefix("expired on") == true && severity == old.severity.raised
  }

  /// Release 0.1.0 called a finding a hash although some of its copies, live or deleted, were plain.
  private func mayHaveLacked(_ shield: Concern, in old: Finding) -> Bool {
    let isBesideHash = concerns.contains(.alsoHashed) || (state == .deleted && old.state == .live)
    return shield == .unsaltedHash && old.fingerprintVersion == 1 && old.copies > 1 && isBesideHash
  }
}

extension ProtectionExposure {
  /// An unknown class counts as the expected one, so that evidence which confirms it changes nothing.
  package var strength: Int {
    let likely = self.class == .unknown ? expected ?? .completeUntilFirstUserAuthentication : self.class
    return ProtectionClass.allCases.firstIndex(of: likely) ?? 0
  }
}
