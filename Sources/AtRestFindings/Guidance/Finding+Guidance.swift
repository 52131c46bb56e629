import AtRestModel

extension Finding {
  private static let keyRules: Set = [
    Rule.keyBesideData.id, Rule.keyInBundle.id, Rule.keyFromPIN.id, "private-key", "secret",
  ]
  private static let databaseSteps: Set = ["sqlite", "realm", "leveldb", "mmkv", "hive", "couchbase", "live-span"]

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

  /// Whether the app did it right: the value is encrypted with a safe key, and may still be there.
  package var isProperlyEncrypted: Bool {
    concerns.hasSafeKey && !concerns.contains(.signedOut) && !concerns.contains(.weakMatch)
  }

  /// The heading that it comes under in the grid of seeds against places.
  package var column: String {
    if let column = placeKinds.lazy.compactMap(\.column).first { return column }
    return isInDatabase ? "Databases" : "Other files"
  }

  /// Every `column`, in the grid's order.
  package static let columns = ["Databases"] + PlaceKind.all.compactMap(\.column) + ["Other files"]

  /// Where it is, to end a title with.
  var whereabouts: String {
    let isEncrypted = concerns.contains(.encryptedStore)
    let store = isInDatabase ? "database" : "file"
    let ownStore = isEncrypted ? "in a \(store)" : "in an unencrypted \(store)"
    var place = placeKinds.lazy.compactMap(\.whereabouts).first ?? ownStore
    if let thirdParty { place = "in data for \(thirdParty)" }
    if concerns.contains(.unsaltedHash) { place += ", as an unsalted hash" }
    if concerns.contains(.saltedHash) { place += ", as a salted hash" }
    if isEncrypted { place += ", encrypted" + (placeKinds.lazy.compactMap(\.key).first.map { " with \($0)" } ?? "") }
    if concerns.contains(.weakMatch) { return "perhaps \(place)" }
    // A cache drops entries by itself, and its fix is the same for those.
    if state == .deleted && !concerns.contains(.httpCache) { return "deleted, but still \(place)" }
    return concerns.contains(.signedOut) ? "still \(place)" : place
  }

  var placeKinds: [PlaceKind] { PlaceKind.all.filter { concerns.contains($0.concern) } }

  var isInDatabase: Bool { trail.contains { Self.databaseSteps.contains($0.format.lowercased()) } }
}
