import AtRestModel

/// The outcome of one storage test. Nothing passes for lack of evidence.
public struct ChecklistItem: Sendable, Hashable {
  public enum Status: String, Sendable {
    case fail, pass
    case notAssessed = "not assessed"
    case byHand = "test by hand"
  }

  public let title: String
  public let references: [String]
  public let status: Status
  /// How many findings fail it, or what would assess it.
  public let detail: String
}

/// What the findings of one test come to.
private struct Tally {
  var failing = 0
  var hasSkipped = false
  var hasSnapshot = false

  mutating func add(_ finding: Finding, isSkipped: Bool) {
    if finding.rule == Rule.snapshot.id { hasSnapshot = true }
    guard finding.severity > .info else { return }
    if isSkipped { hasSkipped = true } else { failing += 1 }
  }
}

extension Report {
  public var checklist: [ChecklistItem] {
    let controls = controlSeeds
    var tallies: [Weakness.ID: Tally] = [:]
    for finding in allFindings where !finding.hasSeed(in: controls) && !finding.isFalseAlarm {
      let isSkipped = omitted?.skippedRules.contains(finding.rule) == true
      for test in finding.failedTests { tallies[test, default: Tally()].add(finding, isSkipped: isSkipped) }
    }
    return Weakness.all.map { weakness in
      let (status, detail) = outcome(of: weakness, given: tallies[weakness.id])
      return ChecklistItem(title: weakness.title, references: weakness.references, status: status, detail: detail)
    }
  }

  private func outcome(of weakness: Weakness, given tally: Tally?) -> (ChecklistItem.Status, String) {
    if let failing = tally?.failing, failing > 0 { return (.fail, failing == 1 ? "1 finding" : "\(failing) findings") }
    if tally?.hasSkipped == true { return (.notAssessed, "A rule that was skipped has findings here.") }
    if weakness.id == .snapshots && tally != nil { return (.byHand, "Look at the snapshots that are not blank.") }
    if tally?.hasSnapshot == true {
      return (.byHand, "Nothing was found, but look at the snapshots that are not blank.")
    }
    if case .byHand = weakness.proof { return (.byHand, weakness.next) }
    guard has(weakness.proof) else { return (.notAssessed, weakness.next) }
    let sought = seeds.filter { !$0.expected }
    guard !sought.allSatisfy(\.isBuiltIn) else { return (.notAssessed, "Give the values that you typed (--seeds).") }
    if let doubt = doubt(about: weakness.id, seeds: sought) { return (.notAssessed, doubt) }
    guard let doubt = doubtAboutOpaquePlaces else { return (.pass, "Nothing was found.") }
    // Data that stays shut has a key, and nothing shows where that is.
    return (weakness.id == .keys ? .notAssessed : .pass, doubt)
  }

  func has(_ proof: Weakness.Proof) -> Bool {
    switch proof {
    case .byHand:
      return false
    case .anywhere(let needed):
      return containers.contains { $0.coverage.contains(needed) }
    case .keychainOfApp:
      // A copy that is not named by a bundle id could be any app's.
      let named = Set(containers.filter { $0.kind == .app && $0.id.contains(".") }.map(\.id))
      return containers.contains { $0.coverage.contains(.keychain) && (named.isEmpty || named.contains($0.app)) }
    case .ofEveryApp(let needed):
      // One app may be there twice, as a copy and in a backup.
      let apps = Dictionary(grouping: containers.filter { $0.kind == .app }, by: \.id).values
      return !apps.isEmpty && apps.allSatisfy { $0.contains { needed.allSatisfy($0.coverage.contains) } }
    }
  }
}
