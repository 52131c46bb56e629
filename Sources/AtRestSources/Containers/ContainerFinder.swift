import AtRestFormats
import AtRestModel
import AtRestSupport

/// Finds the containers in a tree, at any depth. Whatever is in none of them becomes one more, so nothing is left out.
struct ContainerFinder {
  /// Deeper folders are still audited, as loose files. It bounds the recursion on paths out of an archive.
  private static let deepestContainer = 64

  private let options: InputOptions
  private(set) var containers: [Container] = []
  private let isNestedInput: (String) -> Bool
  private(set) var nestedInputs: [String] = []
  private(set) var notes: [String] = []
  /// The backups that could not be opened.
  private(set) var failures: [(path: String, error: ReadError)] = []

  /// `problems` are those of the archive that the tree came from.
  init(
    searching root: Node, problems: [(path: String, error: ReadError)] = [], options: InputOptions,
    isNestedInput: @escaping (String) -> Bool
  ) {
    self.options = options
    self.isNestedInput = isNestedInput
    let rest = search(root, path: "", isAlone: true) ?? .folder(named: root.name, [])
    guard (containers.isEmpty && failures.isEmpty && nestedInputs.isEmpty) || !problems.isEmpty || Self.holdsFiles(rest)
    else { return }
    var loose = Container(id: root.name, kind: .folder, root: "") { log in
      for problem in problems { log.add(problem.error, at: problem.path.isEmpty ? "." : problem.path) }
      return rest
    }
    loose.isAnonymous = true
    loose.standsForDamagedInput = !problems.isEmpty
    containers.append(loose)
  }

  /// Returns what is left of a node once its containers are taken out.
  /// `isAlone` says that the input holds nothing else, so that the tester must have meant this folder.
  private mutating func search(_ node: Node, path: String, isAlone: Bool) -> Node? {
    if node.entry != nil, isNestedInput(path) {
      nestedInputs.append(path)
      return nil
    }
    guard node.isFolder, node.name != "__MACOSX", path.pathParts.count < Self.deepestContainer,
      let children = try? node.children()
    else { return node }
    if let identity = ContainerIdentity(recordedIn: node, children: children, path: path) {
      return add(node, identity, path: path)
    }
    if addBackup(node, children, path: path) { return nil }
    if let rest = addExport(node, children, path: path) { return node.with(children: rest) }
    if ContainerIdentity.hasOnlyContainerFolders(children), isAlone || Self.isUnmistakable(node, children) {
      return add(node, ContainerIdentity(assuming: node), path: path)
    }
    let (known, knownNested) = (containers.count + failures.count, nestedInputs.count)
    let hasOneChild = children.count { !$0.name.hasPrefix(".") && $0.name != "__MACOSX" } == 1
    let rest = children.compactMap { search($0, path: path.appendingPath($0.name), isAlone: isAlone && hasOneChild) }
    if isAlone, containers.count + failures.count == known, ContainerIdentity.hasContainerFolders(children) {
      nestedInputs.removeSubrange(knownNested...)
      return add(node, ContainerIdentity(assuming: node), path: path)
    }
    return node.with(children: rest)
  }

  @discardableResult
  private mutating func add(_ node: Node, _ identity: ContainerIdentity, path: String, origin: Container.Origin = .copy)
    -> Node?
  {
    var container = Container(id: identity.id ?? node.name, kind: identity.kind, root: path, origin: origin) { _ in node
    }
    container.isAnonymous = identity.id == nil
    container.bundleFolder = identity.bundleFolder
    containers.append(container)
    return nil
  }

  private mutating func addBackup(_ node: Node, _ children: [Node], path: String) -> Bool {
    do {
      if children["Manifest.mbdb"] != nil && children["Manifest.db"] == nil {
        guard children["Manifest.plist"]?.propertyList?.bool("IsEncrypted") != true else {
          throw ReadError(
            .unsupported, "an encrypted backup from iOS 9 or older (Manifest.mbdb), which is not supported")
        }
        containers.append(Container(id: node.name, kind: .folder, root: path, origin: .backup) { _ in node })
        notes += [
          "This backup is from iOS 9 or older (Manifest.mbdb). It was searched as loose files, so their real paths, "
            + "apps and classes are not known.", Backup.note,
        ]
        return true
      }
      guard let backup = try Backup(children, path: path, options: options) else { return false }
      containers += backup.containers(named: node.name)
      notes += backup.notes
    } catch {
      failures.append((path, ReadError(error)))
    }
    return true
  }

  /// Takes the containers out of an `.xcappdata` or an iMazing export, and returns the other children.
  private mutating func addExport(_ node: Node, _ children: [Node], path: String) -> [Node]? {
    if let data = children["AppData"], let info = children["AppDataInfo.plist"] {
      let identity = ContainerIdentity(exported: data, as: info.propertyList?.string("CFBundleIdentifier"))
      add(data, identity, path: path.appendingPath(data.name))
      return children.filter { $0.name != data.name }
    }
    let info = children["iTunesMetadata.plist"]
    guard let data = children["Container"], info != nil || node.name.hasSuffix(".imazingapp"),
      let parts = try? data.children(), let groups = try? parts["AppGroups"]?.children() ?? []
    else { return nil }
    let root = path.appendingPath(data.name)
    let own = parts.map {
      $0.name == "AppGroups" && $0.isFolder ? $0.with(children: groups.filter { !$0.isFolder }) : $0
    }
    let identity = ContainerIdentity(exported: data, as: info?.propertyList?.string("softwareVersionBundleId"))
    add(data.with(children: own), identity, path: root, origin: .backupExport)
    for group in groups where group.isFolder {
      add(group, ContainerIdentity(group: group.name), path: "\(root)/AppGroups/\(group.name)", origin: .backupExport)
    }
    notes.append(Backup.note)
    return children.filter { $0.name != data.name }.compactMap {
      search($0, path: path.appendingPath($0.name), isAlone: false)
    }
  }

  /// A folder that merely has a `Library` in it could be anything.
  private static func isUnmistakable(_ folder: Node, _ children: [Node]) -> Bool {
    ContainerIdentity.hasContainerFolders(children)
      && (children.count(where: \.isFolder) > 1 || folder.name.withBytes(\.startsWithUUID)
        || ContainerIdentity.preferencesOwner(in: folder) != nil)
  }

  private static func holdsFiles(_ node: Node) -> Bool {
    let listing = Listing(node)
    return !listing.files.entries.isEmpty || !listing.problems.isEmpty
      || listing.annotated.contains { (try? $0.read())?.isEmpty != true }
  }
}
