import AtRestModel

extension Finding {
  private static let serversKey = "This key belongs on your server. Revoke it, and have the server make those calls."

  /// For rules whose fix is the same wherever they are found.
  private static let fixByRule = [
    Rule.keyBesideData.id: "Encryption protects nothing while its key is in a file. Keep the key in the Keychain.",
    Rule.snapshot.id: "Look at the picture. If it shows private data, cover the screen in sceneWillResignActive.",
    Rule.otherToken.id: "Nothing to fix, unless the server takes it as proof of who the user is.",
    "push-token": "Nothing to fix, unless the server takes it as proof of who the user is.",
    "firebase-database": "Check that its rules refuse a request for /.json without sign-in. atrest never calls it.",
    "payment-key": serversKey, "azure-storage-key": serversKey,
  ]

  /// How to fix it, for this kind of store.
  public var fix: String {
    if let fix = Self.fixByRule[rule] { return fix }
    var main: (fix: String?, atSignOut: String?)?
    var additions: [String] = []
    for kind in placeKinds {
      switch kind.advice {
      case .fix(let fix, let atSignOut): main = main ?? (fix, atSignOut)
      case .also(let addition): additions.append(addition)
      case nil: break
      }
    }
    let (fix, atSignOut) = main ?? (fixForOwnStore, PlaceKind.Advice.delete)
    let movesToKeychain = main == nil ? content.class == .credential : concerns.contains(.userDefaults)
    if movesToKeychain && concerns.contains(.appGroup) {
      additions.insert("A Keychain access group shares it with the app's extensions.", at: 0)
    }
    let sentences = [concerns.contains(.signedOut) ? atSignOut : nil, fix].compactMap { $0 } + additions
    return sentences.isEmpty ? "Nothing to fix: this is where it belongs." : sentences.joined(separator: " ")
  }

  /// For a file or database that the app writes itself.
  private var fixForOwnStore: String {
    switch content.class {
    case .credential:
      "Keep it in the Keychain, not in a \(isInDatabase ? "database" : "file"), and erase the old copy on upgrade."
    case .card:
      "Do not store the card's number. Keep the payment provider's token and the last four digits."
    case .personal where isInDatabase, .other where isInDatabase:
      "If the app must keep it, encrypt the database (SQLCipher, or the store's own encryption) with a key that the "
        + "Keychain holds."
    case .personal, .other:
      "If the app must keep it, encrypt the file (CryptoKit's AES.GCM) with a key that the Keychain holds."
    }
  }
}
