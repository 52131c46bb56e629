import AtRestSources

/// Says which bundle has the code that wrote a container, and so may have its keys.
struct AppBundles: Sendable {
  private struct Bundle {
    let container: Container
    let inputName: String
    var evidence: Evidence?
  }

  private let grouping: AppGrouping
  private let byID: [String: Bundle]
  /// For files that name no app, if the tester gave just one bundle with them.
  private let onlyGiven: Bundle?
  private let hasNamedApps: Bool

  init(in input: Input, named name: String, evidence: [Evidence], grouping: AppGrouping) {
    self.grouping = grouping
    let given = evidence.flatMap { source in
      source.containers.filter { $0.kind == .bundle }.map {
        Bundle(container: $0, inputName: source.name, evidence: source)
      }
    }
    let own = input.containers.filter { $0.kind == .bundle }.map { Bundle(container: $0, inputName: name) }
    // The installed one may be encrypted by the App Store, which is why a tester would give another.
    byID = Dictionary((given + own).map { ($0.container.id, $0) }) { first, _ in first }
    onlyGiven = given.count == 1 ? given[0] : nil
    hasNamedApps = input.containers.contains { $0.kind == .app && !$0.isAnonymous }
  }

  func bundle(of container: Container) -> AuditTarget? {
    guard let bundle = byID[grouping.app(of: container)] ?? (hasNamedApps ? nil : onlyGiven) else { return nil }
    bundle.evidence?.noteMatch()
    return AuditTarget(
      container: bundle.container, inputName: bundle.inputName, isOutsideApp: false, isAlone: true, grouping: grouping)
  }
}
