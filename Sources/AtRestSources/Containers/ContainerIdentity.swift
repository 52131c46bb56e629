import AtRestModel
import AtRestReading
import AtRestSupport

/// Whether a folder is a container, and whose.
struct ContainerIdentity {
  static let metadataName = ".com.apple.mobile_container_manager.metadata.plist"

  /// The folders that the system makes in a data container.
  private static let standardFolders: Set = ["Documents", "Library", "tmp", "SystemData", "StoreKit", "GeoJSON"]

  /// By the name of the folder that holds containers of that kind.
  private static let kindByParent: [String: ContainerSummary.Kind] = [
    "Data/Application": .app, "Shared/AppGroup": .group, "Data/PluginKitPlugin": .appExtension,
    "Bundle/Application": .bundle, "Data/System": .system, "Shared/SystemGroup": .system,
  ]

  /// By `MCMMetadataContentClass`. Only 2 is confirmed on real files, so the folder's place is asked first.
  private static let kindByContentClass: [Int: ContainerSummary.Kind] = [
    1: .bundle, 2: .app, 4: .appExtension, 7: .group,
  ]

  /// Preference files that the system and common SDKs write beside the app's own.
  private static let foreignPrefixes = [
    "com.apple.", "group.", "com.google.", "com.firebase.", "com.crashlytics", "com.facebook.sdk", "com.amplitude.",
    "com.segment.", "io.sentry", "io.branch.",
  ]

  /// Nil if nothing names it.
  let id: String?
  let kind: ContainerSummary.Kind
  /// The `.app` folder that it is or holds.
  private(set) var bundleFolder: Node?

  /// Knows a container by its metadata or by its place among others. `path` runs from the input's root.
  init?(recordedIn folder: Node, children: [Node], path: String) {
    let placed = Self.kindByParent[path.pathParts.dropLast().suffix(2).joined(separator: "/")]
    let metadata = children[Self.metadataName]?.propertyList
    let isBundle = folder.name.hasSuffix(".app") && children["Info.plist"] != nil
    guard metadata != nil || placed != nil || isBundle else { return nil }
    bundleFolder = isBundle ? folder : children.first { $0.isFolder && $0.name.hasSuffix(".app") }
    id =
      metadata?.string("MCMMetadataIdentifier") ?? Self.id(ofBundle: bundleFolder) ?? Self.preferencesOwner(in: folder)
    let byClass = metadata?.integer("MCMMetadataContentClass").map { Self.kindByContentClass[$0] ?? .system }
    kind = isBundle ? .bundle : placed ?? byClass ?? Self.kind(ofID: id)
  }

  /// For a folder that is taken for a container because of what is in it.
  init(assuming folder: Node) {
    // Before iOS 8 the bundle was inside the data container.
    bundleFolder = (try? folder.children())?.first { $0.isFolder && $0.name.hasSuffix(".app") }
    id = Self.id(ofBundle: bundleFolder) ?? Self.preferencesOwner(in: folder)
    kind = Self.kind(ofID: id ?? folder.name)
  }

  /// For an app's container in an export that says whose it is.
  init(exported folder: Node, as stated: String?) {
    let metadata = folder.descendant(Self.metadataName)?.propertyList
    id = stated ?? metadata?.string("MCMMetadataIdentifier") ?? Self.preferencesOwner(in: folder)
    kind = .app
  }

  init(group id: String) {
    self.id = id
    kind = .group
  }

  private static func kind(ofID id: String?) -> ContainerSummary.Kind {
    id?.hasPrefix("group.") == true ? .group : .app
  }

  private static func id(ofBundle folder: Node?) -> String? {
    folder?.descendant("Info.plist")?.propertyList?.string("CFBundleIdentifier")
  }

  static func hasContainerFolders(_ children: [Node]) -> Bool {
    children.contains { $0.isFolder && ($0.name == "Documents" || $0.name == "Library") }
  }

  static func hasOnlyContainerFolders(_ children: [Node]) -> Bool {
    let folders = children.filter(\.isFolder).map(\.name)
    return !folders.isEmpty && folders.allSatisfy { standardFolders.contains($0) || $0.hasSuffix(".app") }
  }

  /// The bundle id that the preferences file is named after, where one stands out.
  static func preferencesOwner(in folder: Node) -> String? {
    guard let library = folder.descendant("Library") else { return nil }
    let names = ((try? library.descendant("Preferences")?.children()) ?? []).map(\.name)
    let ids = names.filter { $0.hasSuffix(".plist") && !$0.hasPrefix(".") }.map { String($0.dropLast(6)) }
      .filter { $0.contains(".") }
    // The system names these folders after the app, but SDKs make folders in Caches too.
    let systemMade = ["Caches", "HTTPStorages", "Caches/Snapshots"].flatMap {
      ((try? library.descendant($0)?.children()) ?? []).map(\.name)
    }
    let own = ids.filter { id in !foreignPrefixes.contains(where: id.hasPrefix) }
    let shortest = own.filter { id in own.allSatisfy { $0.hasPrefix(id) } }
    let choices = [own.filter(systemMade.contains), shortest, ids.filter { !$0.hasPrefix("com.apple.") }]
    return choices.first { $0.count == 1 }?.first
  }
}
