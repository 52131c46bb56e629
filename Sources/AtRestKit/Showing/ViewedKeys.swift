import AtRestReading
import AtRestSources

/// The keys for the files that are shown of one input.
final class ViewedKeys {
  private let audit: Audit
  private let isForOneStore: Bool
  private let targets: [AuditTarget]
  private var rings: [(target: AuditTarget, ring: KeyRing)] = []

  /// For an input that is only a part of a container on this computer, whose other files may have its keys.
  private lazy var outerRing: KeyRing? = {
    guard let root = HostFolder.container(around: audit.inputs[0])?.root,
      let around = try? AuditScope(audit).targets(in: root), let container = around.first,
      !targets.contains(where: \.container.belongsToApp)
    else { return nil }
    return KeyRing(of: container, among: around, audit: audit, isForOneStore: true)
  }()

  /// `targets` are all the containers of the input.
  init(among targets: [AuditTarget], audit: Audit, isForOneStore: Bool) {
    self.targets = targets
    self.audit = audit
    self.isForOneStore = isForOneStore
  }

  func keys(for store: Store, in target: AuditTarget) -> StoreKeys { (outerRing ?? ring(of: target)).keys(for: store) }

  private func ring(of target: AuditTarget) -> KeyRing {
    if let known = rings.last(where: { $0.target.isSame(as: target) }) { return known.ring }
    rings.append((target, KeyRing(of: target, among: targets, audit: audit, isForOneStore: isForOneStore)))
    return rings[rings.count - 1].ring
  }
}
