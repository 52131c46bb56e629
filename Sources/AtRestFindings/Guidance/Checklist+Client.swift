import AtRestModel

// The checklist in the words of a report for a client, who runs no command.

extension ChecklistItem {
  fileprivate var weakness: Weakness? { Weakness.all.first { $0.title == title } }

  /// What it is about, for a list within a sentence.
  package var topic: String {
    switch weakness?.id {
    case .storage: "private storage"
    case .protectionClass: "protection classes"
    case .fileSharing: "file sharing"
    case .groups: "app groups"
    case .keys: "keys in files"
    case .keychain: "the Keychain"
    case .backups: "backups"
    case .logs: "logs"
    case .signOut: "data left after sign-out"
    case .snapshots: "app-switcher snapshots"
    case .keyboard: "the keyboard cache"
    case .pasteboard: "the pasteboard"
    case .memory: "memory"
    case .thirdParties: "sharing with third parties"
    case .interface: "the app's interfaces"
    case .backupFlag: "folders that backups reach"
    case .bundle: "secrets in the app's code"
    case nil: title
    }
  }

  package func isFailed(by findings: [Finding]) -> Bool {
    guard let test = weakness?.id else { return false }
    return findings.contains { $0.severity > .info && $0.failedTests.contains(test) }
  }
}

extension Report {
  private static let materials: [Coverage: String] = [
    .wholeContainer: "a full copy of the app's files", .classes: "each file's class from a device",
    .backupStatus: "a backup", .bundle: "the app's bundle", .groups: "a copy of the app's groups",
    .detectors: "a search for keys", .signedOut: "a copy taken after signing out",
    .blankSnapshots: "a snapshot of a private screen", .keychain: "a dump of the app's Keychain items",
    .deviceLog: "a capture of the device's log", .keyboard: "the device's keyboard cache",
    .pasteboard: "the device's pasteboard", .memory: "a dump of the app's memory",
  ]

  /// What the audit would have needed to assess a test, such as "a dump of the app's memory".
  package func materialLacking(for item: ChecklistItem) -> [String] {
    guard let proof = item.weakness?.proof, !has(proof) else { return [] }
    let lacking: [Coverage] =
      switch proof {
      case .byHand: []
      case .anywhere(let needed): [needed]
      case .keychainOfApp: [.keychain]
      case .ofEveryApp(let needed): needed.filter { !has(.ofEveryApp([$0])) }
      }
    return lacking.compactMap { Self.materials[$0] }
  }
}
