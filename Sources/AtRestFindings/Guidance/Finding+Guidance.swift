import AtRestModel

extension Finding {
  private static let keyRules: Set = [Rule.keyBesideData.id, "private-key", "secret"]
  private static let databaseSteps: Set = ["sqlite", "realm", "leveldb", "mmkv", "hive", "couchbase"]

  /// For rules whose fix is the same wherever they are found.
  private static let fixByRule = [
    Rule.keyBesideData.id: "Encryption protects nothing while its key is in a file. Keep the key in the Keychain.",
    Rule.snapshot.id:
      "Look at it with 'atrest show --png'. If it shows private data, cover the screen in sceneWillResignActive.",
    Rule.otherToken.id: "Nothing to fix, unless the server takes it as proof of who the user is.",
    "firebase-database": "Check that its rules refuse a request for /.json without sign-in. atrest never calls it.",
  ]

  /// The OWASP and CWE identifiers of the weaknesses that it is an instance of. MASWE numbers are of edition 1.0.
  public var references: [String] { weaknesses.flatMap(\.references).withoutRepeats }

  /// The main one for each weakness.
  package var mainReferences: [String] { weaknesses.compactMap(\.references.first) }

  private var weaknesses: [Weakness] {
    let tests = failedTests
    return Weakness.all.filter { tests.isEmpty ? $0.id == .storage : tests.contains($0.id) }
  }

  var failedTests: Set<Weakness.ID> {
    let isKey = kind == .key || Self.keyRules.contains(rule)
    return Weakness.failed(byValueWith: concerns, in: containerKind, backup: backup, isKey: isKey)
  }

  /// How to fix it, for this kind of store.
  public var fix: String {
    Self.fixByRule[rule] ?? placeKinds.lazy.compactMap(\.fix).first
      ?? "Do not store it, or keep it in the Keychain, or encrypt it with a key that the Keychain holds."
  }

  /// The heading that it comes under in the grid of seeds against places.
  package var column: String {
    if let column = placeKinds.lazy.compactMap(\.column).first { return column }
    return trail.contains { Self.databaseSteps.contains($0.format.lowercased()) } ? "Databases" : "Other files"
  }

  /// Every `column`, in the grid's order.
  package static let columns = ["Databases"] + PlaceKind.all.compactMap(\.column) + ["Other files"]

  private var placeKinds: [PlaceKind] { PlaceKind.all.filter { concerns.contains($0.concern) } }

  /// Who can read the value, in a sentence.
  public var readableBy: String {
    let start = concerns.contains(.encryptedStore) ? "With the store's key, readable" : "Readable"
    if concerns.contains(.appBundle) { return "\(start) by anyone who gets a copy of the app." }
    if concerns.contains(.deviceLog) {
      return "\(start) by any paired computer, and by whoever is sent the device's diagnostics."
    }
    if concerns.contains(.memoryDump) && containerKind?.belongsToApp == false {
      return "\(start) by someone who can debug the app while it runs."
    }
    let isKeychain = concerns.contains(.keychain)
    let backups = isKeychain ? "anyone with an encrypted backup and its password" : "anyone with an unencrypted backup"
    let readers = [
      backup.status == .included ? backups : backup.status == .unknown ? "perhaps \(backups)" : nil,
      fileSharing == true ? "any paired computer" : nil,
      concerns.contains(.appGroup) ? "the other members of the app group" : nil,
      concerns.contains(.pasteboard) ? "any app that the user pastes into" : nil,
      thirdParty.map { "\($0), once it is sent" },
      "someone who can run code on the phone\(whenOnDevice)",
    ].compactMap { $0 }
    let list =
      readers.count == 1
      ? readers[0] : "\(readers.dropLast().joined(separator: ", by ")), and by \(readers[readers.count - 1])"
    return "\(start) by \(list)."
  }

  private var whenOnDevice: String {
    let known = protection.class != .unknown
    let time: String? =
      switch known ? protection.class : protection.expected ?? .unknown {
      case .unprotected: "even before it is first unlocked"
      case .completeUntilFirstUserAuthentication: "even while it is locked, once it has been unlocked since starting"
      case .completeUnlessOpen: "while it is unlocked or the file is open"
      case .complete: "while it is unlocked"
      case .unknown: nil
      }
    return time.map { known ? ", \($0)" : ", probably \($0)" } ?? ""
  }

  /// Where it is, to end a title with.
  var whereabouts: String { "in " + column }
}
