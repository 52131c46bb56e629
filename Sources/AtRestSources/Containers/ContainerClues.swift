import AtRestSupport

/// What the names in a container's `Library` say about whose it is, where it has no metadata.
struct ContainerClues {
  /// What common SDKs call their preference files and cache folders.
  private static let sdkPrefixes = [
    "com.google.", "com.firebase.", "com.crashlytics", "com.facebook.sdk", "com.amplitude.", "com.segment.",
    "io.sentry", "io.branch.",
  ]

  private let preferences: [String]
  /// The names in the folders where the system makes one for the app, and SDKs may make their own.
  private let folderNames: Set<String>
  /// The ids in snapshots and in saved state. Only the system writes those, and only for an app.
  private let namedByInterface: [Set<String>]
  /// The system names this folder too, but for an extension as well.
  private let namedByHTTPStorage: Set<String>
  /// An SDK may have a URL cache of its own, so this is the weakest clue.
  private let namedByURLCache: Set<String>
  /// The system makes these folders for an app, and not for a group.
  private let hasFoldersOfApp: Bool

  init(in folder: Node) {
    let top = (try? folder.children()) ?? []
    let library = (try? top["Library"]?.children()) ?? []
    func children(of name: String, in parent: [Node]) -> [Node] { (try? parent[name]?.children()) ?? [] }
    let caches = children(of: "Caches", in: library)
    let storages = children(of: "HTTPStorages", in: library)
    let oldSnapshots = children(of: "Snapshots", in: caches)
    let snapshots = oldSnapshots + children(of: "Snapshots", in: children(of: "SplashBoard", in: library))
    let states = children(of: "Saved Application State", in: library)

    preferences = children(of: "Preferences", in: library).compactMap { $0.name.without(suffix: ".plist") }
      .filter { !$0.hasPrefix(".") && $0.contains(".") }
    folderNames = Set((caches + storages + oldSnapshots).map(\.name))
    namedByInterface = [
      snapshots.filter(\.isFolder).compactMap { Self.id(ofSnapshotFolder: $0.name) },
      states.compactMap { $0.name.without(suffix: ".savedState") },
    ].map { Set($0.filter(Self.couldBeApp)) }
    func apps(_ folders: [Node]) -> [Node] {
      folders.filter { $0.isFolder && Self.couldBeApp($0.name) && !Self.isOfSDK($0.name) }
    }
    namedByHTTPStorage = Set(apps(storages).map(\.name))
    namedByURLCache = Set(apps(caches).filter { $0.descendant("Cache.db") != nil }.map(\.name))
    hasFoldersOfApp = top["SystemData"] != nil || (top["Documents"] != nil && top["tmp"] != nil)
  }

  /// The id of an app or a group. Nil if nothing names one, or if the names disagree.
  var id: String? {
    let app = Self.agreed(namedByInterface + [namedByHTTPStorage, namedByURLCache])
    let namedBySystem = namedByInterface.reduce(namedByHTTPStorage) { $0.union($1) }
    guard !namedBySystem.isEmpty else { return ownPreferences ?? group ?? app ?? preferencesOfSDKMaker }
    // The app's own preferences settle a dispute.
    return app ?? ownPreferences.flatMap { namedBySystem.contains($0) ? $0 : nil }
  }

  /// The id by the preference files alone, which is all that release 0.1.0 went by. Its fingerprints hold it.
  var idByPreferences: String? {
    ownPreferences ?? preferences.filter { !$0.hasPrefix("com.apple.") }.onlyElement
  }

  /// The preference file that stands out among those that are neither the system's, a group's nor a known SDK's.
  private var ownPreferences: String? {
    let own = preferences.filter { !$0.hasPrefix("com.apple.") && !$0.hasPrefix("group.") && !Self.isOfSDK($0) }
    return own.filter(folderNames.contains).onlyElement
      ?? own.filter { id in own.allSatisfy { $0.hasPrefix(id) } }.onlyElement
  }

  /// An app that lacks the entitlement keeps a group's preferences in its own container.
  private var group: String? {
    guard !hasFoldersOfApp else { return nil }
    return preferences.filter { $0.hasPrefix("group.") && !$0.hasPrefix("group.com.apple.") }.onlyElement
  }

  /// The maker of an SDK has apps too, whose folders have the name of their preferences.
  private var preferencesOfSDKMaker: String? {
    idByPreferences.flatMap { folderNames.contains($0) ? $0 : nil }
  }

  /// The one id that every source names, of those that name any.
  private static func agreed(_ sources: [Set<String>]) -> String? {
    let speaking = sources.filter { !$0.isEmpty }
    return speaking.first.flatMap { speaking.reduce($0) { $0.intersection($1) }.onlyElement }
  }

  /// Reads `ID`, `ID - {DEFAULT GROUP}` and `sceneID:ID-SCENE`. An archiver may have replaced the colon.
  private static func id(ofSnapshotFolder name: String) -> String? {
    guard name.hasPrefix("sceneID") else { return String(name.prefix { $0 != " " }) }
    let scene = String(name.dropFirst("sceneID:".count))
    if let id = scene.without(suffix: "-default") { return id }
    // An id can have hyphens too, so only a scene that is a UUID can be told from it.
    let uuid = String(scene.suffix(36))
    return uuid.withBytes(\.startsWithUUID) ? scene.without(suffix: "-" + uuid) : nil
  }

  private static func couldBeApp(_ id: String) -> Bool {
    let parts = id.split(separator: ".", omittingEmptySubsequences: false)
    return parts.count >= 2 && !id.hasPrefix("com.apple.") && !id.hasPrefix("group.")
      && parts.allSatisfy { !$0.isEmpty && $0.utf8.allSatisfy { $0.isAlphanumeric || $0 == "-" } }
  }

  private static func isOfSDK(_ id: String) -> Bool { sdkPrefixes.contains(where: id.hasPrefix) }
}

extension Collection {
  fileprivate var onlyElement: Element? { count == 1 ? first : nil }
}

extension String {
  fileprivate func without(suffix: String) -> String? { hasSuffix(suffix) ? String(dropLast(suffix.count)) : nil }
}
