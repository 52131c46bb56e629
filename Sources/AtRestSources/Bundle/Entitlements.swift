import AtRestDocuments
import AtRestModel
import AtRestReading
import AtRestSupport

/// The entitlements that bear on stored data.
struct Entitlements {
  let defaultProtection: ProtectionClass?
  let appGroups: [String]
  let keychainGroups: [String]

  init?(executable: Entry) {
    guard let plist = try? MachO(executable).entitlements() else { return nil }
    self = plist.withRoot(Self.init(dictionary:))
  }

  /// A provisioning profile says what the app may claim, which can be more than it does.
  init?(profile: Entry) {
    guard let envelope = try? profile.load(limit: 4 << 20) else { return nil }
    defer { withExtendedLifetime(envelope) {} }
    let (bytes, closingTag) = (envelope.bytes, Bytes("</plist>"))
    guard let start = bytes.firstIndex(of: Bytes("<?xml")), let end = bytes.firstIndex(of: closingTag, from: start),
      let plist = try? PropertyList(bytes.slice(start, end + closingTag.count)),
      let entitlements = plist.withRoot({ $0["Entitlements"].map(Self.init(dictionary:)) })
    else { return nil }
    self = entitlements
  }

  private init(dictionary: BinaryPlist.Node) {
    // A profile's wildcard, such as `TEAM.*`, names no group.
    func names(_ key: String) -> [String] {
      guard let value = dictionary[key] else { return [] }
      return (value.string.map { [$0] } ?? value.elements.compactMap(\.string)).filter { !$0.hasSuffix("*") }
    }
    defaultProtection = dictionary["com.apple.developer.default-data-protection"]?.string.flatMap { .init(name: $0) }
    appGroups = names("com.apple.security.application-groups")
    keychainGroups = names("keychain-access-groups") + names("application-identifier")
  }
}
