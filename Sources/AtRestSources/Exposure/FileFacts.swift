import AtRestModel

/// What an input records about a file or folder besides its content.
package struct FileFacts: Sendable, Hashable {
  /// An extended attribute that keeps an item, and everything below it, out of backups.
  package enum BackupFlag: String, Sendable, CaseIterable {
    /// What `NSURLIsExcludedFromBackupKey` sets.
    case excluded = "com.apple.metadata:com_apple_backup_excludeItem"
    /// The method of iOS 5.0.1. Whether today's systems honour it is unverified.
    case legacy = "com.apple.MobileBackup"
    // The effects of these two are inferred from their names.
    case excludedUnlessEncrypted = "com.apple.metadata:com_apple_unencryptedBackup_excludeItem"
    case excludedFromCloud = "com.apple.metadata:com_apple_cloudBackup_excludeItem"
  }

  package var protection: ProtectionClass?
  package var flags: Set<BackupFlag> = []
  /// Whether a flag would show if it were set, so that its absence means something.
  package var showsFlags = false

  package init(protection: ProtectionClass? = nil, flags: Set<BackupFlag> = [], showsFlags: Bool = false) {
    self.protection = protection
    self.flags = flags
    self.showsFlags = showsFlags
  }

  /// Notes an extended attribute. Only its presence counts; Linux puts `user.` before the name.
  package mutating func add(attribute name: String) {
    if let flag = BackupFlag(rawValue: name.hasPrefix("user.") ? String(name.dropFirst(5)) : name) {
      flags.insert(flag)
    }
  }

  package mutating func merge(_ other: FileFacts) {
    protection = protection ?? other.protection
    flags.formUnion(other.flags)
    showsFlags = showsFlags || other.showsFlags
  }
}

extension ProtectionClass {
  /// By the number that `fcntl`, backups and forensic tools use. 0 means that none is set, which is not `none`.
  package init?(number: Int) {
    let classes: [Int: Self] = [
      1: .complete, 2: .completeUnlessOpen, 3: .completeUntilFirstUserAuthentication, 4: .unprotected,
    ]
    guard let known = classes[number] else { return nil }
    self = known
  }

  /// By its name in any case, with or without `NSFileProtection` before it.
  package init?(name: String) {
    let bare = name.lowercased().replacing("nsfileprotection", with: "")
    guard let known = Self.allCases.first(where: { $0.rawValue.lowercased() == bare }), known != .unknown else {
      return nil
    }
    self = known
  }
}
