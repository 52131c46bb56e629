import AtRestFormats
import AtRestModel
import AtRestSources

extension Coverage {
  /// Reading the start of every loose file would double the calls that a full file system takes.
  private static let mostFilesToOpen = 50

  /// What the audit of one container had the evidence for.
  static func of(
    _ target: AuditTarget, evidence: JoinedEvidence, results: [StoreResult], findings: [Finding], audit: Audit
  )
    -> [Coverage]
  {
    let (container, entries) = (target.container, evidence.listing.files.entries)
    guard container.belongsToApp else { return ofDevice(target, entries: entries) }
    let snapshots = results.compactMap(\.remarks.snapshot)
    let tests: [(Coverage, Bool)] = [
      (.wholeContainer, container.origin == .copy),
      (
        .classes,
        findings.allSatisfy { $0.protection.class != .unknown }
          && entries.prefix(200).contains { evidence.facts(of: $0.path).protection != nil }
      ),
      (.backupStatus, findings.allSatisfy { $0.backup.status != .unknown }), (.bundle, evidence.bundle != nil),
      (.groups, container.origin == .copy && target.grouping.hasGroups(container.id)), (.detectors, audit.detects),
      (.signedOut, audit.isSignedOut), (.blankSnapshots, !snapshots.isEmpty && snapshots.allSatisfy { $0 == .blank }),
    ]
    return tests.filter(\.1).map(\.0)
  }

  private static func ofDevice(_ target: AuditTarget, entries: [Entry]) -> [Coverage] {
    if target.container.keychain != nil { return [.keychain] }
    let isSmall = entries.count <= mostFilesToOpen
    return entries.flatMap { entry -> [Coverage] in
      let place = PlaceConcerns(
        of: StoreResult(path: entry.path, hits: .init()), entry: isSmall ? entry : nil, in: target)
      let tests: [(Coverage, Bool)] = [
        (.deviceLog, place.isDeviceLog),
        (.keyboard, place.concerns.contains(.keyboardCache) && entry.name.contains("dynamic")),
        (.pasteboard, place.concerns.contains(.pasteboard)), (.memory, place.concerns.contains(.memoryDump)),
      ]
      return tests.filter(\.1).map(\.0)
    }.withoutRepeats
  }
}
