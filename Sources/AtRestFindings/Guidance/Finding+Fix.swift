import AtRestModel

extension Finding {
  private static let serversKey = "This key belongs on your server. Revoke it, and have the server make those calls."

  private static let fixForCard =
    "Store neither a card's number nor its security code. Keep the payment provider's token and the last four digits."

  private static let fixForHashOfPIN =
    "A PIN has at most a million values, so no salt or slow hash hides it. Check it on the server, or keep the hash in "
    + "the Keychain and limit the attempts."

  /// For rules whose fix is the same wherever they are found.
  private static let fixByRule = [
    Rule.keyBesideData.id: "Encryption protects nothing while its key is in a file. Keep the key in the Keychain.",
    Rule.keyInBundle.id:
      "Every install has this key, and hiding it in the code does not help. Make a random key on first launch, keep it in "
      + "the Keychain, and encrypt the stored data anew.",
    Rule.keyFromPIN.id:
      "A PIN has at most a million values, and all can be tried offline. Encrypt with a random key that the Keychain "
      + "holds, and let the PIN only unlock the app, with a limit on attempts.",
    Rule.snapshot.id: "Look at the picture. If it shows private data, cover the screen in sceneWillResignActive.",
    Rule.otherToken.id: "Nothing to fix, unless the server takes it as proof of who the user is.",
    "push-token": "Nothing to fix, unless the server takes it as proof of who the user is.",
    "firebase-database": "Check that its rules refuse a request for /.json without sign-in. atrest never calls it.",
    "payment-key": serversKey, "azure-storage-key": serversKey,
  ]

  /// How to fix it, for this kind of store.
  public var fix: String {
    if let fix = fixBehindSafeKey ?? Self.fixByRule[rule] { return fix }
    var main: (concern: Concern, fix: String?, atSignOut: String?)?
    var additions: [String] = []
    for kind in placeKinds {
      switch kind.advice {
      case .fix(let fix, let atSignOut): main = main ?? (kind.concern, fix, atSignOut)
      case .also(let addition): additions.append(addition)
      case nil: break
      }
    }
    var (fix, atSignOut) = main.map { ($0.fix, $0.atSignOut) } ?? (fixForOwnStore, PlaceKind.Advice.delete)
    let isAppsChoice = main == nil || [.userDefaults, .unsaltedHash, .saltedHash].contains(where: concerns.contains)
    if content.class == .card && isAppsChoice && state == .live {
      fix = Self.fixForCard
    } else if main?.concern == .saltedHash && isPIN {
      fix = Self.fixForHashOfPIN
    } else if concerns.contains(.appGroup)
      && (main == nil ? content.class == .credential : concerns.contains(.userDefaults))
    {
      additions.insert("The app's extensions can read a Keychain item through an access group.", at: 0)
    }
    if !concerns.contains(.signedOut) { atSignOut = nil }
    let sentences = [fix, atSignOut].compactMap { $0 } + additions
    return sentences.isEmpty ? "Nothing to fix: this is where it belongs." : sentences.joined(separator: " ")
  }

  /// Where such a value lies and who can copy it no longer matter, so the other places have nothing to add.
  private var fixBehindSafeKey: String? {
    guard concerns.hasSafeKey, !concerns.contains(.weakMatch), case .fix(let fix, let atSignOut) = placeKinds[0].advice
    else { return nil }
    return concerns.contains(.signedOut) ? atSignOut : fix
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
