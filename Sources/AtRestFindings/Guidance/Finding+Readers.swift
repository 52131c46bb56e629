import AtRestModel

extension Finding {
  /// Who can read the value, in a sentence.
  public var readableBy: String {
    var readers = readers
    if readers.count > 1 { readers[readers.count - 1] = "and " + readers[readers.count - 1] }
    return "\(condition) \(readers.joined(separator: readers.count > 2 ? "; " : ", "))."
  }

  private var condition: String {
    if concerns.contains(.weakMatch) { return "If it is the value at all, readable" }
    if concerns.contains(.keyInBundle) { return "With its key, which is in every copy of the app, readable" }
    if concerns.contains(.keyInFile) { return "With its key, which is in one of the app's files, readable" }
    if concerns.contains(.keyFromPIN) || rule == Rule.keyFromPIN.id { return "After trying every PIN, readable" }
    if concerns.contains(.keyInKeychain) {
      return "Not readable without its key, which is in the Keychain. The encrypted data can be copied"
    }
    if concerns.contains(.keyFromPassword) {
      return "Not readable without the user's password. The encrypted data can be copied"
    }
    if concerns.contains(.encryptedStore) { return "With its key, readable" }
    if concerns.contains(.saltedHash) {
      return isPIN
        ? "Only its salted hash is stored, but trying every PIN undoes that. The hash is readable"
        : "Only its salted hash is stored. That is readable"
    }
    if concerns.contains(.unsaltedHash) { return "Only its hash is stored. That is readable" }
    return state == .deleted ? "Deleted, but recoverable" : "Readable"
  }

  private var readers: [String] {
    if concerns.contains(.appBundle) { return ["by anyone who gets a copy of the app"] }
    if concerns.contains(.deviceLog) {
      return ["by any paired computer", "by whoever is sent the device's diagnostics"]
    }
    if concerns.contains(.memoryDump) && containerKind?.belongsToApp == false {
      return ["by someone who can debug the app while it runs"]
    }
    let backups =
      concerns.contains(.keychain)
      ? "by anyone with an encrypted backup and its password" : "by anyone who can open a backup of the phone"
    let readers = [
      backup.status == .included ? backups : nil,
      fileSharing == true ? "by anyone with the unlocked phone or a paired computer, through file sharing" : nil,
      concerns.contains(.appGroup) ? "by the developer's apps and extensions in the same app group" : nil,
      concerns.contains(.pasteboard) ? "by any app that the user pastes into" : nil,
      concerns.contains(.snapshot) ? "by anyone who opens the app switcher" : nil,
      concerns.contains(.keyboardCache) ? "by anyone who types on the phone and sees it suggested" : nil,
      thirdParty.map { "probably by \($0), for whom it is stored" },
      "by someone who gets past the app sandbox with a jailbreak or a forensic tool\(whenOnDevice)",
      backup.status == .unknown ? "perhaps \(backups)" : nil,
    ]
    return readers.compactMap { $0 }
  }

  private var whenOnDevice: String {
    if concerns.contains(.fileName) { return " (no protection class hides a name)" }
    let isKnown = protection.class != .unknown
    let time: String? =
      switch isKnown ? protection.class : protection.expected ?? .unknown {
      case .unprotected: "even without the passcode"
      case .completeUntilFirstUserAuthentication:
        "even while the phone is locked, once it has been unlocked since starting"
      case .completeUnlessOpen: "only while the phone is unlocked or the file is open"
      case .complete: "only while the phone is unlocked"
      case .unknown: nil
      }
    return time.map { isKnown ? " (\($0))" : " (probably \($0))" } ?? ""
  }
}
