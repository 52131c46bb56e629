/// A reason for a finding.
public struct Rule: Sendable, Hashable {
  public let id: String
  /// What its findings start at. Nil where the seed's kind decides.
  public let severity: Severity?
  public let summary: String

  package init(id: String, severity: Severity?, summary: String) {
    self.id = id
    self.severity = severity
    self.summary = summary
  }

  public static let storedValue = Rule(
    id: "stored-value", severity: nil, summary: "A test value is stored on the device")
  public static let keyBesideData = Rule(
    id: "key-beside-data", severity: .high, summary: "The key of an encrypted store is kept in a file of the same app")
  public static let keyInBundle = Rule(
    id: "key-in-bundle", severity: .high, summary: "The key of stored data is a constant of the app")
  public static let keyFromPIN = Rule(
    id: "key-from-pin", severity: .high, summary: "Stored data is encrypted under the PIN alone")
  public static let otherToken = Rule(
    id: "other-token", severity: .info, summary: "A token or key that seems to sign nobody in")
  public static let snapshot = Rule(
    id: "snapshot", severity: .info, summary: "An app-switcher snapshot shows the app's screen, and needs a look")
  public static let keychainAlways = Rule(
    id: "keychain-always", severity: .medium, summary: "A keychain item can be read while the device is locked")
  public static let keychainMigrates = Rule(
    id: "keychain-migrates", severity: .info, summary: "A keychain item moves to other devices through backups")
  public static let keychainPassword = Rule(
    id: "keychain-password", severity: .low,
    summary: "The user's password is kept in the keychain, without access control")
  public static let keychainLeftBehind = Rule(
    id: "keychain-left-behind", severity: .low, summary: "A keychain item remains after signing out")

  /// The rules that are not detectors.
  public static let builtIn = [
    storedValue, keyBesideData, snapshot, keychainAlways, keychainPassword, keychainMigrates, keychainLeftBehind,
    otherToken, keyInBundle, keyFromPIN,
  ]
}
