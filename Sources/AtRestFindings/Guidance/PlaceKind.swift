import AtRestModel

/// One kind of place: how it is known, and all that follows from it. A new concern is a new row of `all`.
package final class PlaceKind: Sendable {
  package enum Effect: Sendable {
    /// More people can read the value, so its severity rises a step.
    case exposes
    /// The value is harder to get at. A finding that loses the concern has got worse.
    case shields
    /// The system keeps the value, so outside an app's container it is not the app's private storage.
    case systemStore
  }

  enum Advice: Sendable {
    /// What to do about a value here, if anything, and what else if it is still here after signing out.
    case fix(String?, atSignOut: String? = nil)
    /// What to do besides the fix.
    case also(String)

    static let delete = "Delete it at sign-out."
    static let deleteStore = "Delete the data and its key at sign-out."
    static let deleteItem = "Delete the item at sign-out, and on first launch, since Keychain items outlive the app."
  }

  package let concern: Concern
  package let effect: Effect?
  /// The tests that a finding here fails, besides those that go by its rule or its exposure.
  let tests: [Weakness.ID]
  /// Its heading in the grid of seeds against places.
  let column: String?
  /// To end a title with: "in the URL cache".
  let whereabouts: String?
  /// To follow "encrypted with": "a key that lies in a file".
  let key: String?
  let advice: Advice?
  let applies: @Sendable (PlaceFacts) -> Bool

  private init(
    _ concern: Concern, _ effect: Effect? = nil, tests: [Weakness.ID] = [], column: String? = nil,
    at whereabouts: String? = nil, key: String? = nil, advice: Advice? = nil,
    applies: @escaping @Sendable (PlaceFacts) -> Bool
  ) {
    self.concern = concern
    self.effect = effect
    self.tests = tests
    self.column = column
    self.whereabouts = whereabouts
    self.key = key
    self.advice = advice
    self.applies = applies
  }

  /// The most particular first: a finding gets the first fix, column and whereabouts that apply.
  package static let all: [PlaceKind] = [
    PlaceKind(.weakMatch, advice: .fix("Probably chance. Repeat the test with a longer value to be sure.")) {
      $0.isWeak
    },
    PlaceKind(
      .keyInKeychain, .shields, key: "a key that the Keychain holds",
      advice: .fix(
        "Nothing to fix: the app encrypts it, and keeps the key in the Keychain.", atSignOut: Advice.deleteStore)
    ) { $0.key == .inKeychain },
    PlaceKind(
      .keyFromPassword, .shields, key: "the user's password",
      advice: .fix(
        "Nothing to fix: the app encrypts it with a password that was found in no file. It is as safe as that password "
          + "is hard to guess.", atSignOut: Advice.delete)
    ) { $0.key == .fromPassword },
    PlaceKind(
      .appBundle, tests: [.bundle], column: "App bundle", at: "in the app's bundle",
      advice: .fix(
        "It ships with the app, so anyone can extract it. Take it out of the build, and revoke it if it is a secret.")
    ) { $0.containerKind == .bundle },
    PlaceKind(.signedOut, tests: [.signOut]) { $0.isSignedOut && !$0.has(.deviceLog) },
    PlaceKind(
      .keychainAlways, tests: [.storage], at: "in a Keychain item that is never locked",
      advice: .fix(
        "Use kSecAttrAccessibleWhenUnlockedThisDeviceOnly, or AfterFirstUnlockThisDeviceOnly if the app needs the item in "
          + "the background.", atSignOut: Advice.deleteItem)
    ) { $0.keychainItem?.isAlways == true },
    PlaceKind(
      .storedPassword,
      advice: .fix(
        "Keep a token that the server can revoke in its place, or guard the item with Face ID or the passcode "
          + "(SecAccessControl).", atSignOut: Advice.deleteItem)
    ) { $0.keychainItem?.holdsUnguardedPassword == true },
    PlaceKind(
      .keychainMigrates,
      advice: .fix(
        "Use a ThisDeviceOnly class, unless the item should move to a new phone.", atSignOut: Advice.deleteItem)
    ) { $0.keychainItem?.migrates == true },
    PlaceKind(
      .keychain, .systemStore, tests: [.keychain], column: "Keychain", at: "in the Keychain",
      advice: .fix(nil, atSignOut: Advice.deleteItem)
    ) { $0.containerKind == .keychain },
    PlaceKind(
      .snapshot, tests: [.snapshots], column: "Snapshots", at: "in an app-switcher snapshot",
      advice: .fix("Cover the screen in sceneWillResignActive, before the system takes its picture.")
    ) { $0.content == .snapshot },
    PlaceKind(
      .keyboardCache, .systemStore, tests: [.keyboard], column: "Keyboard", at: "in the keyboard's dictionary",
      advice: .fix("Set autocorrectionType and spellCheckingType to .no on the field, or make it isSecureTextEntry.")
    ) { $0.pathHas("/library/keyboard/", "/dynamic-lexicon") || $0.nameEnds(in: "dynamic-text.dat") },
    PlaceKind(
      .pasteboard, .systemStore, tests: [.pasteboard], column: "Pasteboard", at: "on the pasteboard",
      advice: .fix("Disable copying in that field, or copy with UIPasteboard's localOnly and expirationDate options.")
    ) { $0.pathHas("com.apple.pasteboard", "com.apple.uikit.pboard") },
    PlaceKind(
      .memoryDump, .systemStore, tests: [.memory], column: "Memory", at: "in a memory dump",
      advice: .fix(
        "Hold it only while it is needed, in a buffer that you overwrite afterwards. A String cannot be wiped.")
    ) { place in
      // An app names its own files as it likes, so only a name that the tester gave counts.
      guard place.containerKind.isLoose else { return place.content == .coreDump }
      return place.content == .coreDump || place.nameEnds(in: "_dump.data", ".dmp", ".mem", ".core", ".vmem")
        || (place.nameHasWord("memory", "memdump") && !place.traits.contains(.text))
    },
    PlaceKind(
      .thirdParty, tests: [.thirdParties], column: "SDKs", at: "in data for a third party",
      advice: .fix(
        "Keep it out of what the SDK collects: remove it from events, logs and user properties before you hand them over.",
        atSignOut: "Reset the SDK's user at sign-out.")
    ) { $0.isThirdParty },
    PlaceKind(
      .deviceLog, .systemStore, tests: [.logs], at: "in the device's log",
      advice: .fix("Do not log it. NSLog and %{public} write values to the device's log; Logger hides private ones.")
    ) { place in
      // A file in a container is the app's, whatever its lines look like.
      place.containerKind.isLoose
        && (place.content == .deviceLog || place.pathHas(".logarchive/")
          || place.nameHasWord("syslog", "oslog", "idevicesyslog"))
    },
    PlaceKind(
      .log, tests: [.logs], column: "Logs", at: "in a log",
      advice: .fix(
        "Mask it before it is logged, and turn off debug and network logging in release builds.",
        atSignOut: "Delete the logs at sign-out.")
    ) { place in
      // LevelDB keeps its records in files that end in .log.
      guard !place.traits.contains(.database) || !place.nameEnds(in: ".log", ".ldb") else { return false }
      return place.content == .deviceLog || place.folder.hasSuffix("/logs")
        || place.pathHas("/library/logs/", ".logarchive/")
        || place.nameHasWord("log", "syslog", "oslog", "idevicesyslog", "ips", "crash")
    },
    PlaceKind(
      .savedState, at: "in the saved interface state", advice: .fix("Leave this field out of state restoration.")
    ) {
      $0.pathHas("/saved application state/", ".savedstate/")
    },
    PlaceKind(
      .webStorage, column: "Web storage", at: "in a web view's storage",
      advice: .fix(
        "Give the web view WKWebsiteDataStore.nonPersistent(). If the page needs the value after a restart, keep it in the "
          + "Keychain and hand it over.", atSignOut: "Clear the WKWebsiteDataStore at sign-out.")
    ) { $0.pathHas("/websitedata/", "/cachestorage/") || $0.nameEnds(in: ".localstorage") },
    PlaceKind(
      .keyInBundle, key: "a key that ships with the app",
      advice: .fix(
        "Anyone can take the key out of the app, so this is as exposed as plain text. Encrypt it with a random key for "
          + "each install, which only the Keychain holds.", atSignOut: Advice.delete)
    ) { $0.key == .inBundle },
    PlaceKind(
      .keyInFile, key: "a key that lies in a file",
      advice: .fix(
        "Its key lies in a file of the same app, so this is as exposed as plain text. Encrypt it with a new key that only "
          + "the Keychain holds.", atSignOut: Advice.deleteStore)
    ) { $0.key == .inFile },
    PlaceKind(
      .keyFromPIN, key: "the PIN alone",
      advice: .fix(
        "Every PIN can be tried offline, so this is as exposed as plain text. Encrypt it with a random key that only the "
          + "Keychain holds.", atSignOut: Advice.delete)
    ) { $0.key == .fromPIN },
    PlaceKind(
      .encryptedStore, .shields,
      advice: .fix(
        "It is as safe as its key. Check that the key is random for each install, and that only the Keychain holds it.",
        atSignOut: Advice.deleteStore)
    ) { $0.key != nil },
    PlaceKind(
      .outsideContainer, at: "outside the app's container",
      advice: .fix("Do not hand it to the system or to other apps, where it outlives the app.")
    ) { $0.isOutsideApp },
    PlaceKind(
      .httpCache, column: "URL cache", at: "in the URL cache",
      advice: .fix(
        "Use an ephemeral URLSession (in a web view, a non-persistent data store), or have the server send "
          + "Cache-Control: no-store.", atSignOut: "Empty the cache at sign-out.")
    ) { $0.isInHTTPExchange || $0.name == "cache.db" || $0.pathHas("/fscacheddata/", "/networkcache/") },
    PlaceKind(
      .remnant,
      advice: .fix(
        "Deleting left the bytes in the file. Encrypt the store with a key that the Keychain holds, or rewrite it after "
          + "deleting (in SQLite: secure_delete, VACUUM and a truncating checkpoint).")
    ) { $0.isDeleted },
    PlaceKind(
      .unsaltedHash, .shields,
      advice: .fix(
        "An unsalted hash can be guessed offline. Check a password or PIN on the server, and identify a user by a "
          + "random id.", atSignOut: Advice.delete)
    ) { $0.isDigest && !$0.isVerifier },
    PlaceKind(
      .saltedHash, .shields,
      advice: .fix(
        "With its salt beside it, guesses can be tested offline. Check the value on the server, or keep a slow hash of it "
          + "(PBKDF2, scrypt or Argon2) in the Keychain.", atSignOut: Advice.delete)
    ) { $0.isVerifier },
    PlaceKind(
      .cookie, column: "Cookies", at: "in the cookie store",
      advice: .fix(
        "Keep cookies in memory, with an ephemeral URLSession or a non-persistent data store. Keep what must outlast a "
          + "restart in the Keychain.", atSignOut: "Delete the cookies at sign-out, and end the session on the server.")
    ) { $0.traits.contains(.cookieJar) },
    PlaceKind(
      .fileName, column: "File names", at: "in the name of a file or folder",
      advice: .fix(
        "Use a random identifier for the name: Data Protection does not hide names.", atSignOut: Advice.delete)
    ) { $0.isInFileName },
    PlaceKind(
      .userDefaults, column: "UserDefaults", at: "in UserDefaults",
      advice: .fix(
        "UserDefaults is a plain file. Keep credentials in the Keychain (a revocable token rather than a password), "
          + "and other private data in an encrypted file.",
        atSignOut: Advice.delete)
    ) { $0.folder.hasSuffix("/library/preferences") },
    // Only time shows it, so a watch adds it to what the place is.
    PlaceKind(
      .transient, .shields,
      advice: .fix(
        "Keep it in memory, or encrypt it before it is written. A crash would leave it behind, and a copy that is "
          + "taken meanwhile has it.")
    ) { _ in false },
    PlaceKind(
      .fileSharing, .exposes, tests: [.fileSharing],
      advice: .also("Move the file out of Documents, which is open to file sharing.")
    ) { $0.isShared },
    PlaceKind(.appGroup, tests: [.groups]) {
      $0.containerKind == .group
    },
    PlaceKind(
      .classNone, .exposes, tests: [.protectionClass],
      advice: .also(
        "Give the file NSFileProtectionComplete, or UntilFirstUserAuthentication if it is used in the background.")
    ) { $0.hasClassNone },
    PlaceKind(.backedUp, .exposes) { $0.isBackedUp },
  ]

  private static let byConcern = Dictionary(uniqueKeysWithValues: all.map { ($0.concern, $0) })

  /// Nil for a concern of a later release.
  package static subscript(concern: Concern) -> PlaceKind? { byConcern[concern] }
}

extension [Concern] {
  package func having(_ effect: PlaceKind.Effect) -> [Concern] { filter { PlaceKind[$0]?.effect == effect } }
}
