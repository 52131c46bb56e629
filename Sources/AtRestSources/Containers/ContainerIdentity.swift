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

  /// Nil if nothing names it.
  let id: String?
  /// What release 0.1.0 called it. Nil if that had no name for it.
  let formerID: String?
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
    let stated = metadata?.string("MCMMetadataIdentifier") ?? Self.id(ofBundle: bundleFolder)
    (id, formerID) = Self.ids(of: folder, stated: stated)
    let byClass = metadata?.integer("MCMMetadataContentClass").map { Self.kindByContentClass[$0] ?? .system }
    let byID: ContainerSummary.Kind? = stated?.hasPrefix("group.") == true ? .group : nil
    kind = isBundle ? .bundle : placed ?? byID ?? byClass ?? Self.kind(ofID: id)
  }

  /// For a folder that is taken for a container because of what is in it.
  init(assuming folder: Node) {
    let children = (try? folder.children()) ?? []
    bundleFolder = children.first { $0.isFolder && $0.name.hasSuffix(".app") }
    (id, formerID) = Self.ids(of: folder, stated: Self.id(ofBundle: bundleFolder))
    // Before iOS 8 the bundle was inside the data container. Without data, this is an .ipa's `Payload` or the like.
    let hasData = children.contains { $0.isFolder && Self.standardFolders.contains($0.name) }
    kind = bundleFolder != nil && !hasData ? .bundle : Self.kind(ofID: id ?? folder.name)
  }

  /// For an app's container in an export that says whose it is.
  init(exported folder: Node, as stated: String?) {
    let metadata = folder.descendant(Self.metadataName)?.propertyList
    (id, formerID) = Self.ids(of: folder, stated: stated ?? metadata?.string("MCMMetadataIdentifier"))
    kind = .app
  }

  init(group id: String) {
    self.id = id
    formerID = id
    kind = .group
  }

  private static func ids(of folder: Node, stated: String?) -> (current: String?, former: String?) {
    if let stated { return (stated, stated) }
    let clues = ContainerClues(in: folder)
    return (clues.id, clues.idByPreferences)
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
}
