import AtRestModel

/// One kind of place: how it is known, and all that follows from it. A new concern is a new row of `all`.
package struct PlaceKind: Sendable {
  package enum Effect: Sendable {
    /// More people can read the value, so its severity rises a step.
    case exposes
    /// The value is harder to get at. A finding that loses the concern has got worse.
    case shields
    /// The system keeps the value, so outside an app's container it is not the app's private storage.
    case systemStore
  }

  package let concern: Concern
  package let effect: Effect?
  /// The tests that a finding here fails, besides those that go by its rule or its exposure.
  let tests: [Weakness.ID]
  /// Its heading in the grid of seeds against places.
  let column: String?
  let fix: String?
  let applies: @Sendable (PlaceFacts) -> Bool

  private init(
    _ concern: Concern, _ effect: Effect? = nil, tests: [Weakness.ID] = [], column: String? = nil, fix: String? = nil,
    applies: @escaping @Sendable (PlaceFacts) -> Bool
  ) {
    self.concern = concern
    self.effect = effect
    self.tests = tests
    self.column = column
    self.fix = fix
    self.applies = applies
  }

  /// The most particular first: a finding gets the first fix and the first column that apply.
  package static let all: [PlaceKind] = [
    PlaceKind(.weakMatch, fix: "Probably chance. Repeat the test with a longer value to be sure.") { $0.isWeak },
    PlaceKind(
      .appBundle, tests: [.bundle], column: "App bundle",
      fix: "It ships with the app, so anyone can extract it. Take it out of the build, and revoke it if it is a secret."
    ) { $0.containerKind == .bundle },
    PlaceKind(
      .signedOut, tests: [.signOut],
      fix: "Remove it at sign-out. Keychain items outlive the app, so clear them on first launch too."
    ) { $0.isSignedOut && !$0.has(.deviceLog) },
    PlaceKind(
      .keychainAlways, tests: [.storage], fix: "Use kSecAttrAccessibleWhenUnlockedThisDeviceOnly; Always is deprecated."
    ) { $0.keychainItem?.isAlways == true },
    PlaceKind(.storedPassword, fix: "Keep a token that can be revoked in its place, or require user presence.") {
      $0.keychainItem?.holdsUnguardedPassword == true
    },
    PlaceKind(.keychainMigrates, fix: "Use a ThisDeviceOnly class, unless the item should move to a new phone.") {
      $0.keychainItem?.migrates == true
    },
    PlaceKind(
      .keychain, .systemStore, tests: [.keychain], column: "Keychain", fix: "Nothing to fix: this is where it belongs."
    ) { $0.containerKind == .keychain },
    PlaceKind(
      .snapshot, tests: [.snapshots], column: "Snapshots",
      fix: "Cover the screen in sceneWillResignActive, before the system takes its picture."
    ) { $0.content == .snapshot },
    PlaceKind(
      .keyboardCache, .systemStore, tests: [.keyboard], column: "Keyboard",
      fix: "Set autocorrectionType to .no, or isSecureTextEntry, on the field."
    ) { $0.pathHas("/library/keyboard/", "/dynamic-lexicon") || $0.nameEnds(in: "dynamic-text.dat") },
    PlaceKind(
      .pasteboard, .systemStore, tests: [.pasteboard], column: "Pasteboard",
      fix: "Disable copying, or copy with the localOnly and expirationDate options."
    ) { $0.pathHas("com.apple.pasteboard", "com.apple.uikit.pboard") },
    PlaceKind(
      .memoryDump, .systemStore, tests: [.memory], column: "Memory",
      fix: "Keep it in a buffer that you overwrite after use, not in a String."
    ) { place in
      // An app names its own files as it likes, so only a name that the tester gave counts.
      guard place.containerKind.isLoose else { return place.content == .coreDump }
      return place.content == .coreDump || place.nameEnds(in: "_dump.data", ".dmp", ".mem", ".core", ".vmem")
        || (place.nameHasWord("memory", "memdump") && !place.traits.contains(.text))
    },
    PlaceKind(
      .thirdParty, tests: [.thirdParties], column: "SDKs",
      fix: "Keep it out of what the SDK collects: scrub events and logs before they are sent."
    ) { $0.isThirdParty },
    PlaceKind(
      .log, tests: [.logs], column: "Logs",
      fix: "Do not log it. With Logger, leave the value private; drop debug logs from release builds."
    ) { place in
      // LevelDB keeps its records in files that end in .log.
      guard !place.traits.contains(.database) || !place.nameEnds(in: ".log", ".ldb") else { return false }
      return place.content == .deviceLog || place.folder.hasSuffix("/logs")
        || place.pathHas("/library/logs/", ".logarchive/")
        || place.nameHasWord("log", "syslog", "oslog", "idevicesyslog", "ips", "crash")
    },
    PlaceKind(.deviceLog, .systemStore, tests: [.logs]) { place in
      // A file in a container is the app's, whatever its lines look like.
      place.containerKind.isLoose
        && (place.content == .deviceLog || place.pathHas(".logarchive/")
          || place.nameHasWord("syslog", "oslog", "idevicesyslog"))
    },
    PlaceKind(.savedState, fix: "Leave this field out of state restoration.") {
      $0.pathHas("/saved application state/", ".savedstate/")
    },
    PlaceKind(
      .webStorage, column: "Web storage",
      fix: "Use WKWebsiteDataStore.nonPersistent(), or clear the site's data at sign-out."
    ) { $0.pathHas("/websitedata/", "/cachestorage/") || $0.nameEnds(in: ".localstorage") },
    PlaceKind(.keyInFile, fix: "The store's key lies in a file of the same app. Keep the key in the Keychain.") {
      $0.key == .inFile
    },
    PlaceKind(
      .encryptedStore, .shields, fix: "The store is encrypted, so it is as safe as its key. Keep that in the Keychain."
    ) { $0.key != nil },
    PlaceKind(.outsideContainer, fix: "Do not hand it to the system or to other apps, where it outlives the app.") {
      $0.isOutsideApp
    },
    PlaceKind(
      .httpCache, column: "URL cache",
      fix: "Keep this request out of the URL cache: use an ephemeral URLSession, or send Cache-Control: no-store."
    ) { $0.isInHTTPExchange || $0.name == "cache.db" || $0.pathHas("/fscacheddata/", "/networkcache/") },
    PlaceKind(
      .remnant,
      fix: "Deleting left the bytes behind. Encrypt the store, or turn on secure deletion and compact it afterwards."
    ) { $0.isDeleted },
    PlaceKind(.unsaltedHash, .shields, fix: "An unsalted hash can be reversed by guessing. Keep it in the Keychain.") {
      $0.isDigest
    },
    PlaceKind(
      .cookie, column: "Cookies", fix: "Use a session cookie, which is not written to disk, or keep it in the Keychain."
    ) { $0.traits.contains(.cookieJar) },
    PlaceKind(
      .fileName, column: "File names",
      fix: "Name the file with a random identifier: Data Protection does not hide names."
    ) { $0.isInFileName },
    PlaceKind(
      .userDefaults, column: "UserDefaults",
      fix: "UserDefaults is a plain file. Keep the value in the Keychain instead."
    ) { $0.folder.hasSuffix("/library/preferences") },
    PlaceKind(
      .fileSharing, .exposes, tests: [.fileSharing],
      fix: "Move it out of Documents, which file sharing exposes, and encrypt it."
    ) { $0.isShared },
    PlaceKind(.appGroup, tests: [.groups], fix: "Share it through a Keychain access group rather than through a file.")
    {
      $0.containerKind == .group
    },
    PlaceKind(
      .classNone, .exposes, tests: [.protectionClass],
      fix: "Write it with NSFileProtectionComplete, or keep it in the Keychain."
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
