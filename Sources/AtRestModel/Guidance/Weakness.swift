/// A weakness in OWASP's terms, and the findings that are instances of it. The MASWE numbers are those of edition 1.0.
package struct Weakness: Sendable {
  /// What an audit must have seen before the absence of findings means anything.
  package enum Proof: Sendable {
    /// For each app that was audited.
    case ofEveryApp([Coverage])
    /// Anywhere in the inputs, since it belongs to the device.
    case anywhere(Coverage)
    case byHand
  }

  package let title: String
  package let references: [String]
  package let proof: Proof
  /// What to do when there is no such proof.
  package let next: String
  package let covers: @Sendable (Finding) -> Bool

  private init(
    _ title: String, _ references: String, _ proof: Proof, next: String, covers: @escaping @Sendable (Finding) -> Bool
  ) {
    self.title = title
    self.references = references.split(separator: " ").map(String.init)
    self.proof = proof
    self.next = next
    self.covers = covers
  }

  private static func with(_ concern: Concern) -> @Sendable (Finding) -> Bool { { $0.concerns.contains(concern) } }

  private static let keyRules: Set = [Rule.keyBesideData.id, "private-key", "secret"]
  private static let notPrivateStorage: [Concern] = [
    .keychain, .encryptedStore, .memoryDump, .keyboardCache, .pasteboard,
  ]

  package static let all: [Weakness] = [
    Weakness(
      "Unencrypted data in private storage", "MASTG-TEST-0302 MASTG-TEST-0052 MASWE-0001 MASVS-STORAGE-1 CWE-312",
      .ofEveryApp([.wholeContainer]), next: "Scan a copy of the app's whole container."
    ) { !$0.concerns.contains(where: notPrivateStorage.contains) },
    Weakness(
      "Protection class none", "MASTG-TEST-0299 MASWE-0001 MASVS-STORAGE-1 CWE-732",
      .ofEveryApp([.wholeContainer, .classes]),
      next: "Scan the whole container with a listing from the device as --evidence.", covers: with(.classNone)),
    Weakness(
      "Data open to file sharing", "MASTG-TEST-0303 MASWE-0002 MASVS-STORAGE-1 CWE-922",
      .ofEveryApp([.wholeContainer, .bundle]),
      next: "Scan the whole container with the .app or .ipa as --evidence.", covers: with(.fileSharing)),
    Weakness(
      "Data in app group containers", "MASTG-TEST-0388 MASVS-STORAGE-1", .ofEveryApp([.groups]),
      next: "Scan a simulator's device folder or a full file system, which has the app's groups.",
      covers: with(.appGroup)),
    Weakness(
      "Keys outside the keychain", "MASWE-0003 MASVS-STORAGE-1 MASVS-CRYPTO-2 CWE-321",
      .ofEveryApp([.wholeContainer, .detectors]),
      next: "Scan the whole container without --no-detect."
    ) { keyRules.contains($0.rule) || ($0.kind == .key && !$0.concerns.contains(.keychain)) },
    Weakness(
      "Weakly guarded keychain items", "MASTG-TEST-0052 MASVS-STORAGE-1 CWE-922", .anywhere(.keychain),
      next: "Give a keychain dump as --evidence.", covers: with(.keychain)),
    Weakness(
      "Data in backups", "MASTG-TEST-0298 MASTG-TEST-0215 MASTG-TEST-0058 MASWE-0006 MASVS-STORAGE-2 CWE-212",
      .ofEveryApp([.backupStatus]), next: "Scan a backup."
    ) { $0.concerns.contains(.backedUp) && !$0.concerns.contains(.encryptedStore) },
    Weakness(
      "Data in logs", "MASTG-TEST-0296 MASTG-TEST-0053 MASWE-0005 MASVS-STORAGE-2 CWE-532", .anywhere(.deviceLog),
      next: "Capture the device's log during the test, and add it as an input.", covers: with(.log)),
    Weakness(
      "Data left after sign-out", "MASWE-0024 MASVS-AUTH-3 CWE-613", .ofEveryApp([.wholeContainer, .signedOut]),
      next: "Sign out, take the container again, and scan it with --signed-out.", covers: with(.signedOut)),
    Weakness(
      "Data in app-switcher snapshots", "MASTG-TEST-0290 MASTG-TEST-0059 MASWE-0038 MASVS-PLATFORM-3 CWE-200",
      .ofEveryApp([.blankSnapshots]),
      next: "Send the app to the background from a private screen, then take the container.",
      covers: with(.snapshot)),
    Weakness(
      "Data in the keyboard cache", "MASTG-TEST-0314 MASTG-TEST-0055 MASWE-0036 MASVS-STORAGE-2 CWE-524",
      .anywhere(.keyboard),
      next: "Scan a full file system with --everywhere; a backup lacks the keyboard's lexicon.",
      covers: with(.keyboardCache)),
    Weakness(
      "Data on the pasteboard", "MASTG-TEST-0277 MASTG-TEST-0073 MASWE-0030 MASVS-PLATFORM-1 CWE-200",
      .anywhere(.pasteboard),
      next: "Scan a full file system with --everywhere.", covers: with(.pasteboard)),
    Weakness(
      "Data in memory", "MASTG-TEST-0060 MASVS-STORAGE-2 CWE-316", .anywhere(.memory),
      next: "Dump the app's memory, and add the dump as an input.", covers: with(.memoryDump)),
    Weakness(
      "Data shared with third parties", "MASTG-TEST-0054 MASVS-STORAGE-2 CWE-359", .byHand,
      next: "Files show only what is still queued or cached. Watch the app's traffic.", covers: with(.thirdParty)),
    Weakness(
      "Data exposed through IPC or the interface", "MASTG-TEST-0056 MASTG-TEST-0057 MASVS-PLATFORM-1 MASVS-PLATFORM-3",
      .byHand, next: "Files cannot show this, nor whether the user is told what is collected."
    ) { _ in false },
  ]
}

/// Something that an audit of a container had the evidence for. An open set, so that a later report can be read.
public struct Coverage: RawRepresentable, Sendable, Hashable, Codable {
  public let rawValue: String

  public init(rawValue: String) {
    self.rawValue = rawValue
  }

  /// A copy rather than a backup, so it has the caches and tmp too.
  public static let wholeContainer = Coverage(rawValue: "whole-container")
  /// The class of every file that holds a finding is recorded, and some are.
  public static let classes = Coverage(rawValue: "classes")
  /// The backup status of every finding is known.
  public static let backupStatus = Coverage(rawValue: "backup-status")
  public static let bundle = Coverage(rawValue: "bundle")
  public static let groups = Coverage(rawValue: "groups")
  public static let detectors = Coverage(rawValue: "detectors")
  public static let signedOut = Coverage(rawValue: "signed-out")
  /// There are snapshots, and all are blank.
  public static let blankSnapshots = Coverage(rawValue: "blank-snapshots")
  public static let keychain = Coverage(rawValue: "keychain")
  public static let deviceLog = Coverage(rawValue: "device-log")
  public static let keyboard = Coverage(rawValue: "keyboard")
  public static let pasteboard = Coverage(rawValue: "pasteboard")
  public static let memory = Coverage(rawValue: "memory")
}
