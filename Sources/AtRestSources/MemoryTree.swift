import AtRestReading
import AtRestSupport

/// Builds a tree out of paths that come in any order, as they do from an archive or a manifest.
package struct MemoryTree {
  private final class Branch: @unchecked Sendable {
    /// In the order of their first mention.
    var children: [(name: String, branch: Branch)] = []
    var indexByName: [String: Int] = [:]
    /// Nil for a folder that is known only from the paths below it.
    var node: Node?

    func folder(_ name: String) -> Branch {
      if let index = indexByName[name], children[index].branch.node?.isFolder != false { return children[index].branch }
      return append(name)
    }

    func append(_ name: String) -> Branch {
      let branch = Branch()
      indexByName[name] = children.count
      children.append((name, branch))
      return branch
    }

    /// An archive may list a folder twice, with other attributes each time.
    func set(_ new: Node) {
      let earlier = node?.annotations
      node = new
      node?.addAnnotations(earlier)
    }

    func node(named name: String) -> Node {
      var node = node ?? .folder(named: name, [])
      node.name = name
      if node.isFolder { node.kind = .folder { self.children.map { $0.branch.node(named: $0.name) } } }
      return node
    }
  }

  /// The rest of a deeper path becomes one name, so that no path can exhaust the stack.
  private static let deepestPath = 256

  private let root = Branch()

  package init() {}

  /// Adds a node. A path is only a label here, so `..` in it leads nowhere. Two files may have one path.
  package func add(_ node: Node, at path: String) {
    var parts = path.pathParts.filter { $0 != "." }
    if parts.count > Self.deepestPath {
      parts = parts[..<Self.deepestPath] + [parts[Self.deepestPath...].joined(separator: "/")]
    }
    guard let name = parts.popLast() else {
      (node.isFolder ? root : root.append("(unnamed)")).set(node)
      return
    }
    let parent = parts.reduce(root) { $0.folder($1) }
    (node.isFolder ? parent.folder(name) : parent.append(name)).set(node)
  }

  package func add(_ entry: Entry) { add(Node(name: entry.name, kind: .file(entry)), at: entry.path) }

  /// Nothing may be added afterwards.
  package func root(named name: String) -> Node { root.node(named: name) }
}
