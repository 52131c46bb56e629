import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSources

/// How well the keychain guards one item.
struct KeychainJudge {
  let item: KeychainItem
  let isFromBackup: Bool
  let isSignedOut: Bool

  private var isAlways: Bool { item.accessibility?.isAlways == true }
  private var migrates: Bool { item.accessibility?.isThisDeviceOnly == false }

  var exposure: Exposure {
    guard let accessibility = item.accessibility else {
      let reason = "the dump does not give the item's accessibility"
      return Exposure(
        backup: BackupExposure(.unknown, .inferred, reason),
        protection: ProtectionExposure(.unknown, .inferred, reason),
        fileSharing: nil)
    }
    let equivalent: ProtectionClass =
      isAlways
      ? .unprotected
      : accessibility.rawValue.contains("AfterFirstUnlock") ? .completeUntilFirstUserAuthentication : .complete
    let backup =
      migrates
      ? BackupExposure(.included, isFromBackup ? .recorded : .inferred, "an encrypted backup's password opens it")
      : BackupExposure(.excluded, .inferred, "it is tied to this device")
    return Exposure(
      backup: backup,
      protection: ProtectionExposure(equivalent, .recorded, "the equivalent of \(accessibility.rawValue)"),
      fileSharing: nil)
  }

  func facts(holding kind: Seed.Kind?) -> PlaceFacts.KeychainItem {
    let isUnguarded = item.showsAccessControl && item.accessControl == nil
    return .init(isAlways: isAlways, migrates: migrates, holdsUnguardedPassword: kind == .password && isUnguarded)
  }

  /// A value in the keychain is where it belongs, unless its class leaves it open on a locked phone or it should be gone.
  func severity(startingAt base: Severity) -> Severity { isAlways ? base.raised : isSignedOut ? base : .info }

  /// The rules that the item itself breaks. Apple's own items are not the audited app's doing.
  func brokenRules(holding kinds: [Seed.Kind]) -> [Rule] {
    guard !item.isDeleted, item.owner != "apple", !item.owner.hasPrefix("com.apple.") else { return [] }
    let holdsPassword = kinds.contains { facts(holding: $0).holdsUnguardedPassword }
    // A seed's own finding already says how its item is guarded.
    let tests: [(Rule, Bool)] = [
      (.keychainAlways, isAlways && kinds.isEmpty), (.keychainMigrates, migrates && !isAlways && kinds.isEmpty),
      (.keychainPassword, holdsPassword), (.keychainLeftBehind, isSignedOut && kinds.isEmpty),
    ]
    return tests.filter(\.1).map(\.0)
  }
}

extension KeychainItem {
  /// The item in words, to go before the trail of each of its fields.
  var step: OwnedStep {
    let names = ["service", "server", "account"].compactMap(text(of:))
    let label = (names.isEmpty ? [text(of: "label") ?? "unnamed"] : names).joined(separator: " / ")
    let note = [accessibility?.rawValue, accessControl].compactMap { $0 }.joined(separator: ", ")
    return OwnedStep(format: "keychain", role: .part, name: "\(itemClass) \(label)", note: note)
  }
}
