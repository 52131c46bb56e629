import AtRestFormats
import AtRestModel
import AtRestSupport

/// Finds the containers in a tree, at any depth. Whatever is in none of them becomes one more, so nothing is left out.
struct ContainerFinder {
  /// Deeper folders are still audited, as loose files. It bounds the recursion on paths out of an archive.
  private static let deepestContainer = 64

  private var containers: [Container] = []

  static func containers(in root: Node) -> [Container] {
    var finder = ContainerFinder()
    if let rest = finder.search(root, path: "", isAlone: true), finder.containers.isEmpty || holdsFiles(rest) {
      finder.containers.append(Container(id: root.name, kind: .folder, root: "", node: rest))
    }
    return finder.containers
  }

  /// Returns what is left of a node once its containers are taken out.
  /// `isAlone` says that the input holds nothing else, so that the tester must have meant this folder.
  private mutating func search(_ node: Node, path: String, isAlone: Bool) -> Node? {
    guard node.isFolder, path.pathParts.count < Self.deepestContainer, let children = try? node.children() else {
      return node
    }
    if let identity = ContainerIdentity(recordedIn: node, children: children, path: path) {
      return add(node, identity, path: path)
    }
    if ContainerIdentity.hasOnlyContainerFolders(children), isAlone || Self.isUnmistakable(node, children) {
      return add(node, ContainerIdentity(assuming: node), path: path)
    }
    let known = containers.count
    let hasOneChild = children.count { !$0.name.hasPrefix(".") } == 1
    let rest = children.compactMap { search($0, path: path.appendingPath($0.name), isAlone: isAlone && hasOneChild) }
    if isAlone, containers.count == known, ContainerIdentity.hasContainerFolders(children) {
      return add(node, ContainerIdentity(assuming: node), path: path)
    }
    var remainder = node
    remainder.kind = .folder { rest }
    return remainder
  }

  private mutating func add(_ node: Node, _ identity: ContainerIdentity, path: String) -> Node? {
    containers.append(Container(id: identity.id, kind: identity.kind, root: path, node: node))
    return nil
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
  }
}
