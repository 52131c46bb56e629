import AtRestModel

extension Finding {
  private static let serversKey = "This key belongs on your server. Revoke it, and have the server make those calls."

  private static let fixForCard =
    "Store neither a card's number nor its security code. Keep the payment provider's token and the last four digits."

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
    var (fix, atSignOut) = main ?? (fixForOwnStore, PlaceKind.Advice.delete)
    let isAppsChoice = main == nil || concerns.contains(.userDefaults) || concerns.contains(.unsaltedHash)
    if content.class == .card && isAppsChoice && state == .live {
      fix = Self.fixForCard
    } else if concerns.contains(.appGroup)
      && (main == nil ? content.class == .credential : concerns.contains(.userDefaults))
    {
      additions.insert("The app's extensions can read a Keychain item through an access group.", at: 0)
    }
    if !concerns.contains(.signedOut) { atSignOut = nil }
    let sentences = [fix, atSignOut].compactMap { $0 } + additions
    return sentences.isEmpty ? "Nothing to fix: this is where it belongs." : sentences.joined(separator: " ")
  }

  /// For a file or database that the app writes itself.
  private var fixForOwnStore: String {
    switch content.class {
    case .credential:
      "Keep credentials in the Keychain (a revocable token rather than a password), and erase this copy on upgrade."
    case .card:
      Self.fixForCard
    case .personal where isInDatabase, .other where isInDatabase:
      "If the app must keep it, encrypt the database (SQLCipher, or the store's own encryption) with a key that the "
        + "Keychain holds."
    case .personal, .other:
      "If the app must keep it, encrypt the file (CryptoKit's AES.GCM) with a key that the Keychain holds."
    }
  }
}
