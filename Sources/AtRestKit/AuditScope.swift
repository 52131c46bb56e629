import AtRestModel
import AtRestSources
import AtRestSupport

/// A container that is to be audited.
package struct AuditTarget: Sendable {
  package let container: Container
  package let inputName: String
  /// Whether it is the system's or another app's.
  let isOutsideApp: Bool
  /// Whether its input has no other container of its kind in scope.
  let isAlone: Bool
  let grouping: AppGrouping

  /// Whether another container is part of the same app, so that it may hold this one's keys.
  func sharesApp(with other: AuditTarget) -> Bool {
    let isSame =
      (other.inputName, other.container.root, other.container.kind) == (inputName, container.root, container.kind)
    // Keychain items from the evidence were picked for this input's apps already.
    let isForAnyApp = other.container.kind == .keychain && other.inputName != inputName && container.isAnonymous
    return !isSame && (isForAnyApp || grouping.shareAnApp(container, other.container))
  }
}

/// Opens inputs and evidence, and decides which of their containers are wanted.
package struct AuditScope: Sendable {
  package struct Selection: Sendable {
    package var targets: [AuditTarget] = []
    package var notes: [String] = []
    package var warnings: [String] = []
    package var errors: [String] = []
    var nestedInputs: [String] = []
    /// The wanted apps that are there, and the ids of all that are.
    var matchedApps: Set<String> = []
    var knownIDs: Set<String> = []
  }

  private let audit: Audit
  private let options: InputOptions
  let evidence: [Evidence]

  package init(_ audit: Audit, onDerivingKey: (@Sendable (Bool) -> Void)? = nil) throws {
    self.audit = audit
    let unlocker = BackupUnlocker(
      password: audit.backupPassword, prompt: audit.askForBackupPassword, onDeriving: onDerivingKey)
    let options = InputOptions(unlocker: unlocker, limits: audit.limits)
    self.options = options
    evidence = try audit.evidence.withoutRepeats.map { try Evidence(path: $0, options: options) }
  }

  /// The containers of one input, and the keychain items that the evidence has for its apps.
  package func select(from path: String) throws -> Selection {
    let input = try Input(path: path, options: options)
    let bundles = BundleIndex(evidence.flatMap(\.containers) + input.containers)
    let grouping = AppGrouping(containers: input.containers, bundles: bundles)
    func isWanted(_ container: Container, apps: [String]) -> Bool {
      apps.contains { grouping.belongs(container, to: $0) }
    }

    var selection = Selection(notes: input.notes, errors: input.errors, nestedInputs: input.nestedInputs)
    selection.knownIDs = Set(input.containers.filter { $0.kind != .folder && $0.kind != .file }.map(\.id))
    selection.matchedApps = selection.knownIDs.intersection(audit.apps)
    guard audit.apps.isEmpty || !selection.matchedApps.isEmpty else { return selection }
    let own = input.containers.filter { audit.apps.isEmpty || isWanted($0, apps: audit.apps) }
    let others = input.containers.filter {
      !audit.apps.isEmpty && !isWanted($0, apps: audit.apps) && (audit.searchesEverywhere || $0.concernsEveryApp)
    }
    if input.containers.contains(where: { $0.kind == .group }), audit.apps.contains(where: grouping.goesByName) {
      selection.notes.append("The app's groups were picked by name (--evidence APP.ipa, or another --app GROUP).")
    }
    let counts = Dictionary(grouping: own, by: \.kind).mapValues(\.count)
    func target(_ container: Container, isOutside: Bool, input name: String) -> AuditTarget {
      let isAlone = container.kind == .folder ? own.count == 1 : counts[container.kind] == 1
      return AuditTarget(
        container: container, inputName: name, isOutsideApp: isOutside, isAlone: isAlone && !isOutside,
        grouping: grouping
      )
    }
    selection.targets =
      own.map { target($0, isOutside: $0.kind == .system, input: path) }
      + others.map { target($0, isOutside: true, input: path) }

    let apps = own.filter { $0.kind == .app }
    // An unnamed copy could be any app's, so a dump that the tester picked for it is taken whole.
    let takesAll = apps.allSatisfy(\.isAnonymous)
    for source in evidence {
      for items in source.containers where items.kind == .keychain {
        let isOwn = isWanted(items, apps: apps.map(\.id)) || (takesAll && items.origin != .backup)
        guard isOwn || items.concernsEveryApp else { continue }
        if isOwn && items.origin != .backup { source.noteMatch() }
        selection.targets.append(target(items, isOutside: false, input: source.name))
      }
    }
    return selection
  }

  /// An input that has to open whole.
  func open(_ path: String) throws -> Input {
    let input = try Input(path: path, options: options)
    if let error = input.errors.first { throw AuditError(error) }
    return input
  }

  /// For a command that has one input, and stops at the first problem.
  package func targets(in path: String) throws -> [AuditTarget] {
    let selection = try select(from: path)
    if let error = (selection.errors + missingApps(in: [selection])).first { throw AuditError(error) }
    return try selection.targets + selection.nestedInputs.flatMap { try select(from: $0).targets }
  }

  package func evidence(for target: AuditTarget) -> JoinedEvidence {
    JoinedEvidence(
      container: target.container, listing: target.container.list(), isAlone: target.isAlone, evidence: evidence,
      bundles: target.grouping.bundles)
  }

  /// Says which wanted apps are in none of the inputs, with the nearest ids that are.
  package func missingApps(in selections: [Selection]) -> [String] {
    let known = selections.flatMap(\.knownIDs).withoutRepeats.sorted()
    return audit.apps.filter { app in !selections.contains { $0.matchedApps.contains(app) } }.map { app in
      let nearest = app.nearest(in: known, tolerance: .max)
      return "there is no app \(app) in the input"
        + (nearest.isEmpty ? "" : "; the nearest ids are \(nearest.joined(separator: ", "))")
    }
  }

  /// To be asked once every container has been joined with the evidence.
  package var unusedEvidence: [String] { evidence.compactMap(\.mismatch) }
}
