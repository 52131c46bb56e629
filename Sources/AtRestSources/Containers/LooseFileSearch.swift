import AtRestModel
import AtRestReading
import AtRestSupport

/// A second look at what is in no container, for what has weaker signs: containers that only their contents name,
/// and keychain dumps that the tester saved beside them. It comes last, so that no file of an app is taken for either.
struct LooseFileSearch {
  /// A tester's own folders are near the top, and a full file system is not worth opening file by file.
  private static let deepestFolder = 4
  private static let largestDump = 64 << 20
  /// What lies below one of these may be an app's, although its container was not recognised.
  private static let foldersOfApps: Set = [
    "Documents", "Library", "tmp", "SystemData", "Caches", "Application Support", "Preferences", "__MACOSX",
  ]

  /// The folders that lead to containers which are already known.
  private let leading: Set<String>
  private(set) var containers: [Container] = []
  /// The text of each dump that is in none of its items.
  private(set) var remainder: [Entry] = []
  private(set) var warnings: [String] = []

  init(besides known: [Container]) {
    leading = Set(known.flatMap { $0.root.lineage })
  }

  /// Returns what is left of a node.
  mutating func search(_ node: Node, path: String = "") -> Node? {
    if let entry = node.entry {
      // Its name and its attributes are still searched.
      return takeDump(entry, path: path) ? Node(name: node.name, kind: .other, annotations: node.annotations) : node
    }
    // Beside a container, the folder that was scanned is the tester's, whatever it is called.
    let mayBeApps = Self.foldersOfApps.contains(node.name) && !(path.isEmpty && leading.contains(path))
    guard node.isFolder, !mayBeApps, path.pathParts.count <= Self.deepestFolder, let children = try? node.children()
    else { return node }
    if !leading.contains(path), takeContainer(node, children: children, path: path) { return nil }
    // Whatever stands beside an app's folders may be the app's too.
    guard !ContainerIdentity.hasContainerFolders(children) else { return node }
    return node.with(children: children.compactMap { search($0, path: path.appendingPath($0.name)) })
  }

  private mutating func takeContainer(_ folder: Node, children: [Node], path: String) -> Bool {
    let isNamedAsGroup = folder.name.hasPrefix("group.") && folder.name.split(separator: ".").count > 2
    guard isNamedAsGroup || children["Library"] != nil else { return false }
    let identity = ContainerIdentity(assuming: folder)
    // A group's files lie anywhere in its container.
    let isApp = identity.id != nil && ContainerIdentity.hasOnlyContainerFolders(children)
    guard identity.kind == .group || isApp else { return false }
    var container = Container(folder, identity, root: path)
    container.former = Container.Former(id: "", folder: path)
    containers.append(container)
    return true
  }

  /// A dump that cannot be read stays a file like any other.
  private mutating func takeDump(_ entry: Entry, path: String) -> Bool {
    guard Self.mayBeSavedOutput(path.lastPathPart), entry.size <= Self.largestDump, let head = try? entry.head(4096),
      withExtendedLifetime(head, { KeychainDump.recognizes(head: head.bytes) }),
      let dump = try? KeychainDump(toolOutput: entry.contents(), fileName: path)
    else { return false }
    let otherText = Entry(path: path.appendingPath(KeychainDump.otherTextName), bytes: dump.otherText)
    for var container in dump.containers(
      path: path, root: "", origin: .copy, isAmongFiles: true, dump: (entry, otherText))
    {
      container.former = Container.Former(id: "")
      containers.append(container)
    }
    remainder.append(otherText)
    warnings += dump.warnings(fileName: path)
    return true
  }

  /// It also keeps out the files of a backup without its manifest, which are named by hashes.
  private static func mayBeSavedOutput(_ name: String) -> Bool {
    let name = name.lowercased()
    return [".json", ".txt", ".log", ".out"].contains(where: name.hasSuffix) || name.contains("keychain")
      || name.contains("dump")
  }
}
