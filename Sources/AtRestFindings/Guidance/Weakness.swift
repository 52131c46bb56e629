import AtRestModel

/// A weakness in OWASP's terms, and the test for it. The MASWE numbers are those of edition 1.0.
package final class Weakness: Sendable {
  /// Reports name the tests that a gap holds back by these.
  package enum ID: String, Sendable {
    case storage
    case protectionClass = "protection-class"
    case fileSharing = "file-sharing"
    case groups, keys, keychain, backups, logs
    case signOut = "sign-out"
    case snapshots, keyboard, pasteboard, memory
    case thirdParties = "third-parties"
    case interface
    case backupFlag = "backup-flag"
    case bundle
  }

  /// What an audit must have seen before the absence of findings means anything.
  enum Proof: Sendable {
    /// For each app that was audited.
    case ofEveryApp([Coverage])
    /// Anywhere in the inputs, since it belongs to the device.
    case anywhere(Coverage)
    /// A dump with items of an app that was audited.
    case keychainOfApp
    case byHand
  }

  let id: ID
  let title: String
  let references: [String]
  let proof: Proof
  /// What to do when there is no such proof.
  let next: String

  private init(_ id: ID, _ title: String, _ references: String, _ proof: Proof, next: String) {
    self.id = id
    self.title = title
    self.references = references.split(separator: " ").map(String.init)
    self.proof = proof
    self.next = next
  }

  /// A script may go by position, so a new test goes last.
  static let all: [Weakness] = [
    Weakness(
      .storage, "Unencrypted data in private storage",
      "MASTG-TEST-0302 MASTG-TEST-0052 MASWE-0001 MASVS-STORAGE-1 CWE-312",
      .ofEveryApp([.wholeContainer]), next: "Scan a copy of the app's whole container."),
    Weakness(
      .protectionClass, "Protection class none", "MASTG-TEST-0299 MASWE-0001 MASVS-STORAGE-1 CWE-732",
      .ofEveryApp([.wholeContainer, .classes]),
      next: "Scan the whole container with a listing from the device as --evidence."),
    Weakness(
      .fileSharing, "Data open to file sharing", "MASTG-TEST-0303 MASWE-0002 MASVS-STORAGE-1 CWE-922",
      .ofEveryApp([.wholeContainer, .bundle]), next: "Scan the whole container with the .app or .ipa as --evidence."),
    Weakness(
      .groups, "Data in app group containers", "MASTG-TEST-0388 MASWE-0001 MASVS-STORAGE-1", .ofEveryApp([.groups]),
      next: "Scan a simulator's device folder or a full file system, which has the app's groups."),
    Weakness(
      .keys, "Keys outside the keychain", "MASWE-0003 MASVS-STORAGE-1 MASVS-CRYPTO-2 CWE-321",
      .ofEveryApp([.wholeContainer, .detectors]), next: "Scan the whole container without --no-detect."),
    Weakness(
      .keychain, "Weakly guarded keychain items", "MASTG-TEST-0052 MASVS-STORAGE-1 CWE-922", .keychainOfApp,
      next: "Give a keychain dump that has the app's items as --evidence; a backup omits some."),
    Weakness(
      .backups, "Data in backups", "MASTG-TEST-0298 MASTG-TEST-0058 MASWE-0006 MASVS-STORAGE-2 CWE-212",
      .ofEveryApp([.backupStatus]), next: "Scan a backup."),
    Weakness(
      .logs, "Data in logs", "MASTG-TEST-0296 MASTG-TEST-0053 MASWE-0005 MASVS-STORAGE-2 CWE-532",
      .anywhere(.deviceLog), next: "Capture the device's log during the test, and add it as an input."),
    Weakness(
      .signOut, "Data left after sign-out", "MASWE-0024 MASVS-AUTH-3 CWE-613",
      .ofEveryApp([.wholeContainer, .signedOut]),
      next: "Sign out, take the container again, and scan it with --signed-out."),
    Weakness(
      .snapshots, "Data in app-switcher snapshots",
      "MASTG-TEST-0290 MASTG-TEST-0059 MASWE-0038 MASVS-PLATFORM-3 CWE-200", .ofEveryApp([.blankSnapshots]),
      next: "Send the app to the background from a private screen, then take the container."),
    Weakness(
      .keyboard, "Data in the keyboard cache", "MASTG-TEST-0314 MASTG-TEST-0055 MASWE-0036 MASVS-STORAGE-2 CWE-524",
      .anywhere(.keyboard), next: "Scan a full file system with --everywhere; a backup lacks the keyboard's lexicon."),
    Weakness(
      .pasteboard, "Data on the pasteboard", "MASTG-TEST-0277 MASTG-TEST-0073 MASWE-0030 MASVS-PLATFORM-1 CWE-200",
      .anywhere(.pasteboard), next: "Scan a full file system with --everywhere."),
    Weakness(
      .memory, "Data in memory", "MASTG-TEST-0060 MASVS-STORAGE-2 CWE-316", .anywhere(.memory),
      next: "Add a dump of the app's memory as an input: a core file, or one that holds a control value."),
    Weakness(
      .thirdParties, "Data shared with third parties", "MASTG-TEST-0054 MASVS-STORAGE-2 CWE-359", .byHand,
      next: "Files show only what is still queued or cached. Watch the app's traffic."),
    Weakness(
      .interface, "Data exposed through IPC or the interface",
      "MASTG-TEST-0056 MASTG-TEST-0057 MASVS-PLATFORM-1 MASVS-PLATFORM-3", .byHand,
      next: "Files cannot show this, nor whether the user is told what is collected."),
    Weakness(
      .backupFlag, "Data where backups reach, flagged or not", "MASTG-TEST-0215 MASWE-0006 MASVS-STORAGE-2 CWE-212",
      .ofEveryApp([.wholeContainer, .backupStatus]),
      next: "Scan a copy of the whole container; a backup lacks the files that only a flag keeps out."),
    Weakness(
      .bundle, "Data hardcoded in the app bundle", "MASWE-0004 MASVS-STORAGE-1 CWE-798", .byHand,
      next: "Scan the .app or .ipa, and review its code: a secret that no detector knows is not found."),
  ]

  /// The tests that a value fails at a place. Asked of findings, and of what could lie where there is a gap.
  package static func failed(
    byValueWith concerns: [Concern], in container: ContainerSummary.Kind?, backup: BackupExposure, isKey: Bool
  ) -> Set<ID> {
    var tests = Set(concerns.flatMap { PlaceKind[$0]?.tests ?? [] })
    if concerns.hasSafeKey { return tests.intersection([.signOut]) }
    let isSystemStore = container?.belongsToApp != true && !concerns.having(.systemStore).isEmpty
    if isKey && !concerns.contains(.keychain) { tests.insert(.keys) }
    if concerns.hasGivenKey { return tests }
    if !isSystemStore && !concerns.contains(.appBundle) { tests.insert(.storage) }
    if concerns.contains(.backedUp) { tests.formUnion([.backups, .backupFlag]) }
    // Paths are excluded by a rule, so an exclusion that is recorded is a flag.
    if backup.status != .included && backup.basis == .recorded { tests.insert(.backupFlag) }
    return tests
  }
}
