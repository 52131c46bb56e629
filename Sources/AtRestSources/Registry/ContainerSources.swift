import AtRestReading
import AtRestSupport

/// A container that is known by its metadata or by its place among others.
struct RecordedContainerSource: FolderSource {
  func open(_ folder: InputFolder, options: InputOptions) -> OpenedFolder? {
    ContainerIdentity(recordedIn: folder.node, children: folder.children, path: folder.path).map {
      OpenedFolder(containers: [Container(folder.node, $0, root: folder.path)], remainder: [])
    }
  }
}

/// A folder that has only a container's folders in it.
struct AssumedContainerSource: FolderSource {
  func open(_ folder: InputFolder, options: InputOptions) -> OpenedFolder? {
    guard ContainerIdentity.hasOnlyContainerFolders(folder.children), folder.isAlone || isUnmistakable(folder) else {
      return nil
    }
    // Tools that unpack a backup name each folder after its domain.
    let isFromBackup = BackupDomain.isName(folder.node.name) && BackupDomain(folder.node.name).kind != .system
    let container = Container(
      folder.node, ContainerIdentity(assuming: folder.node), root: folder.path,
      origin: isFromBackup ? .backupExport : .copy)
    return OpenedFolder(containers: [container], remainder: [], notes: isFromBackup ? [Backup.note] : [])
  }

  /// A folder that merely has a `Library` in it could be anything.
  private func isUnmistakable(_ folder: InputFolder) -> Bool {
    ContainerIdentity.hasContainerFolders(folder.children)
      && (folder.children.count(where: \.isFolder) > 1 || folder.node.name.withBytes(\.startsWithUUID)
        || ContainerClues(in: folder.node).idByPreferences != nil)
  }
}

/// An `.xcappdata`.
struct XcodeExportSource: FolderSource {
  func open(_ folder: InputFolder, options: InputOptions) -> OpenedFolder? {
    guard let data = folder.children["AppData"], let info = folder.children["AppDataInfo.plist"] else { return nil }
    let identity = ContainerIdentity(exported: data, as: info.propertyList?.string("CFBundleIdentifier"))
    return OpenedFolder(
      containers: [Container(data, identity, root: folder.path.appendingPath(data.name))],
      remainder: folder.children.without(data))
  }
}

/// An `.imazingapp`, which keeps the app's groups inside its container.
struct IMazingExportSource: FolderSource {
  func open(_ folder: InputFolder, options: InputOptions) -> OpenedFolder? {
    let info = folder.children["iTunesMetadata.plist"]
    guard let data = folder.children["Container"], info != nil || folder.node.name.hasSuffix(".imazingapp"),
      let parts = try? data.children(), let groups = try? parts["AppGroups"]?.children() ?? []
    else { return nil }
    let root = folder.path.appendingPath(data.name)
    let own = parts.map {
      $0.name == "AppGroups" && $0.isFolder ? $0.with(children: groups.filter { !$0.isFolder }) : $0
    }
    let identity = ContainerIdentity(exported: data, as: info?.propertyList?.string("softwareVersionBundleId"))
    var app = Container(data.with(children: own), identity, root: root, origin: .backupExport)
    app.appLabel = { info?.propertyList.map(AppLabel.init(storeMetadata:)) }
    let shared = groups.filter(\.isFolder).map {
      Container($0, ContainerIdentity(group: $0.name), root: "\(root)/AppGroups/\($0.name)", origin: .backupExport)
    }
    return OpenedFolder(containers: [app] + shared, remainder: folder.children.without(data), notes: [Backup.note])
  }
}

extension Container {
  init(_ folder: Node, _ identity: ContainerIdentity, root: String, origin: Origin = .copy) {
    self.init(id: identity.id ?? folder.name, kind: identity.kind, root: root, origin: origin) { _ in folder }
    isAnonymous = identity.id == nil
    if identity.formerID != identity.id { former = Former(id: identity.formerID ?? "") }
    bundleFolder = identity.bundleFolder
  }
}
