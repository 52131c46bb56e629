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

extension Report {
  public var checklist: [ChecklistItem] {
    let controls = controlSeeds
    let counted = findings.filter { !($0.seed.map(controls.contains) ?? false) }
    return Weakness.all.map { weakness in
      let (status, detail) = outcome(of: weakness, given: counted.filter(weakness.covers))
      return ChecklistItem(title: weakness.title, references: weakness.references, status: status, detail: detail)
    }
  }

  private func outcome(of weakness: Weakness, given findings: [Finding]) -> (ChecklistItem.Status, String) {
    let failing = findings.count { $0.severity > .info }
    if failing > 0 { return (.fail, failing == 1 ? "1 finding" : "\(failing) findings") }
    if !findings.isEmpty && findings.allSatisfy({ $0.concerns.contains(.snapshot) }) {
      return (.byHand, "Look at the snapshots that are not blank.")
    }
    let apps = containers.filter { $0.kind == .app }
    let isProved: Bool
    switch weakness.proof {
    case .byHand: return (.byHand, weakness.next)
    case .anywhere(let needed): isProved = containers.contains { $0.coverage.contains(needed) }
    case .ofEveryApp(let needed):
      isProved = !apps.isEmpty && apps.allSatisfy { needed.allSatisfy($0.coverage.contains) }
    }
    guard isProved else { return (.notAssessed, weakness.next) }
    guard seeds.contains(where: { !$0.expected }) else {
      return (.notAssessed, "Give the values that you typed (--seeds).")
    }
    guard gaps.isEmpty, exclusions.isEmpty, errors.isEmpty, shard == nil else {
      return (.notAssessed, "Nothing was found, but not everything was searched.")
    }
    return (.pass, "Nothing was found.")
  }
}
