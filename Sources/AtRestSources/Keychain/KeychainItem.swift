/// One keychain item, whichever tool or backup it came from.
package struct KeychainItem: Sendable {
  package enum Accessibility: String, Sendable, CaseIterable {
    case whenUnlocked = "kSecAttrAccessibleWhenUnlocked"
    case afterFirstUnlock = "kSecAttrAccessibleAfterFirstUnlock"
    case always = "kSecAttrAccessibleAlways"
    case whenUnlockedThisDeviceOnly = "kSecAttrAccessibleWhenUnlockedThisDeviceOnly"
    case afterFirstUnlockThisDeviceOnly = "kSecAttrAccessibleAfterFirstUnlockThisDeviceOnly"
    case alwaysThisDeviceOnly = "kSecAttrAccessibleAlwaysThisDeviceOnly"
    case whenPasscodeSetThisDeviceOnly = "kSecAttrAccessibleWhenPasscodeSetThisDeviceOnly"

    /// Whether the item can be read on a device that has not been unlocked since it started.
    package var isAlways: Bool { self == .always || self == .alwaysThisDeviceOnly }
    package var isThisDeviceOnly: Bool { rawValue.hasSuffix("ThisDeviceOnly") }
  }

  /// "generic password", "internet password", "key", "certificate" or "identity".
  package var itemClass: String
  /// Empty if the source does not give one.
  package var accessGroup = ""
  package var accessibility: Accessibility?
  package var accessControl: String?
  /// Whether its source would give `accessControl` if it had any.
  package var showsAccessControl = true
  package var isDeleted = false
  package var isSynchronizable = false
  /// Every attribute that could hold a value and is not empty. The secret is named "data".
  package var fields: [(name: String, value: [UInt8])] = []

  /// The access group without its team id, which for most items leaves the app's bundle id.
  package var owner: String { AccessGroup(accessGroup).name }
  var team: String? { AccessGroup(accessGroup).team }

  /// Nil if the item has no such field, or if it is not UTF-8.
  package func text(of field: String) -> String? {
    fields.first { $0.name == field }.flatMap { String(validating: $0.value, as: UTF8.self) }
  }

  mutating func add(_ name: String, _ value: [UInt8]) {
    if !value.isEmpty { fields.append((name, value)) }
  }
}

extension KeychainItem.Accessibility {
  private static let stored: [(value: Self, code: String, keyClass: Int)] = [
    (.whenUnlocked, "ak", 6), (.afterFirstUnlock, "ck", 7), (.always, "dk", 8),
    (.whenUnlockedThisDeviceOnly, "aku", 9), (.afterFirstUnlockThisDeviceOnly, "cku", 10),
    (.alwaysThisDeviceOnly, "dku", 11), (.whenPasscodeSetThisDeviceOnly, "akpu", 12),
  ]

  /// From the constant's name or from its value, which is what the attribute `pdmn` holds.
  init?(spelled text: String) {
    guard let match = Self.stored.first(where: { $0.code == text || $0.value.rawValue == text }) else { return nil }
    self = match.value
  }

  init?(keyClass: Int) {
    guard let match = Self.stored.first(where: { $0.keyClass == keyClass }) else { return nil }
    self = match.value
  }
}

/// A keychain access group, such as `A1B2C3D4E5.com.example.app`.
struct AccessGroup {
  let team: String?
  let name: String

  init(_ text: String) {
    let bytes = text.utf8
    let hasTeam =
      bytes.count > 11 && bytes.dropFirst(10).first == UInt8(ascii: ".")
      && bytes.prefix(10).allSatisfy { $0.isAlphanumeric && $0 < UInt8(ascii: "a") }
    team = hasTeam ? String(decoding: bytes.prefix(10), as: UTF8.self) : nil
    name = hasTeam ? String(decoding: bytes.dropFirst(11), as: UTF8.self) : text
  }
}
