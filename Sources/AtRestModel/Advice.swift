/// What to tell a developer about a concern.
package struct Advice: Sendable {
  package let concern: Concern
  package let fix: String

  /// The most particular first: a finding gets the first fix that applies.
  package static let all: [Advice] = [
    Advice(concern: .weakMatch, fix: "Probably chance. Repeat the test with a longer value to be sure."),
    Advice(concern: .keychainAlways, fix: "Use kSecAttrAccessibleWhenUnlockedThisDeviceOnly; Always is deprecated."),
    Advice(concern: .storedPassword, fix: "Keep a token that can be revoked in its place, or require user presence."),
    Advice(concern: .keychainMigrates, fix: "Use a ThisDeviceOnly class, unless the item should move to a new phone."),
    Advice(concern: .keychain, fix: "Nothing to fix: this is where it belongs."),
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
    Advice.all.first { concerns.contains($0.concern) }?.fix
      ?? "Do not store it, or keep it in the Keychain, or encrypt it with a key that the Keychain holds."
  }
}
