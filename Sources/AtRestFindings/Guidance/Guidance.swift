/// What a report says about a finding's kind of value and of place, whichever file it is in.
struct Guidance {
  let readableBy: String
  let fix: String
  let impact: String
  let references: [String]
  /// Of an issue that has no other finding.
  let title: String

  init(_ finding: Finding) {
    readableBy = finding.readableBy
    fix = finding.fix
    impact = finding.impact
    references = finding.references
    title = [finding].title
  }
}

/// Works out guidance once for a run of findings that are alike, as most neighbours in a long report are.
final class Guide {
  private var last: (finding: Finding, guidance: Guidance)?

  func guidance(for finding: Finding) -> Guidance {
    if let guidance = last?.guidance, last?.finding.isAlike(finding) == true { return guidance }
    let guidance = Guidance(finding)
    last = (finding, guidance)
    return guidance
  }
}

extension Finding {
  /// In all that `Guidance` rests on.
  fileprivate func isAlike(_ other: Finding) -> Bool {
    rule == other.rule && title == other.title && seed == other.seed && kind == other.kind && state == other.state
      && concerns == other.concerns && containerKind == other.containerKind && trail == other.trail
      && backup == other.backup && protection == other.protection && fileSharing == other.fileSharing
      && thirdParty == other.thirdParty && valueGroups == other.valueGroups
  }
}
