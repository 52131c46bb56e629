/// What to tell a developer about a concern.
package struct Advice: Sendable {
  package let concern: Concern
  package let fix: String

  /// For rules whose fix is the same wherever they are found.
  static let byRule = [
    Rule.keyBesideData.id: "Encryption protects nothing while its key is in a file. Keep the key in the Keychain.",
    Rule.snapshot.id:
      "Look at it with 'atrest show --png'. If it shows private data, cover the screen in sceneWillResignActive.",
    "firebase-database": "Check that its rules refuse a request for /.json without sign-in. atrest never calls it.",
  ]

  /// The most particular first: a finding gets the first fix that applies.
  package static let all: [Advice] = [
    Advice(concern: .weakMatch, fix: "Probably chance. Repeat the test with a longer value to be sure."),
    Advice(
      concern: .signedOut,
      fix: "Remove it at sign-out. Keychain items outlive the app, so clear them on first launch too."),
    Advice(concern: .keychainAlways, fix: "Use kSecAttrAccessibleWhenUnlockedThisDeviceOnly; Always is deprecated."),
    Advice(concern: .storedPassword, fix: "Keep a token that can be revoked in its place, or require user presence."),
    Advice(concern: .keychainMigrates, fix: "Use a ThisDeviceOnly class, unless the item should move to a new phone."),
    Advice(concern: .keychain, fix: "Nothing to fix: this is where it belongs."),
    Advice(concern: .snapshot, fix: "Cover the screen in sceneWillResignActive, before the system takes its picture."),
    Advice(concern: .keyboardCache, fix: "Set autocorrectionType to .no, or isSecureTextEntry, on the field."),
    Advice(concern: .pasteboard, fix: "Disable copying, or copy with the localOnly and expirationDate options."),
    Advice(concern: .memoryDump, fix: "Keep it in a buffer that you overwrite after use, not in a String."),
    Advice(
      concern: .thirdParty, fix: "Keep it out of what the SDK collects: scrub events and logs before they are sent."),
    Advice(
      concern: .log, fix: "Do not log it. With Logger, leave the value private; drop debug logs from release builds."),
    Advice(concern: .savedState, fix: "Leave this field out of state restoration."),
    Advice(concern: .webStorage, fix: "Use WKWebsiteDataStore.nonPersistent(), or clear the site's data at sign-out."),
    Advice(
      concern: .encryptedStore, fix: "The store is encrypted, so it is as safe as its key. Keep that in the Keychain."),
    Advice(
      concern: .outsideContainer, fix: "Do not hand it to the system or to other apps, where it outlives the app."),
    Advice(
      concern: .httpCache,
      fix: "Keep this request out of the URL cache: use an ephemeral URLSession, or send Cache-Control: no-store."),
    Advice(
      concern: .remnant,
      fix: "Deleting left the bytes behind. Encrypt the store, or turn on secure deletion and compact it afterwards."),
    Advice(concern: .unsaltedHash, fix: "An unsalted hash can be reversed by guessing. Keep it in the Keychain."),
    Advice(concern: .cookie, fix: "Use a session cookie, which is not written to disk, or keep it in the Keychain."),
    Advice(concern: .fileName, fix: "Name the file with a random identifier: Data Protection does not hide names."),
    Advice(concern: .userDefaults, fix: "UserDefaults is a plain file. Keep the value in the Keychain instead."),
    Advice(concern: .fileSharing, fix: "Move it out of Documents, which file sharing exposes, and encrypt it."),
    Advice(concern: .appGroup, fix: "Share it through a Keychain access group rather than through a file."),
    Advice(concern: .classNone, fix: "Write it with NSFileProtectionComplete, or keep it in the Keychain."),
  ]
}

extension Finding {
  /// How to fix it, for this kind of store.
  public var fix: String {
    Advice.byRule[rule] ?? Advice.all.first { concerns.contains($0.concern) }?.fix
      ?? "Do not store it, or keep it in the Keychain, or encrypt it with a key that the Keychain holds."
  }
}
