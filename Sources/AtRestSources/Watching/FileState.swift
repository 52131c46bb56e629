import AtRestModel
import AtRestReading
import AtRestSupport

/// A store, a folder or a link as a watch found it at one moment, or the news that it has gone.
package struct FileState: Sendable {
  /// From the watched folder.
  package let path: String
  /// By `Double.uptime`.
  package let time = Double.uptime
  package let identity: FileIdentity
  /// False if its content may be a mixture of two states.
  package private(set) var isSteady = true
  /// A file's first bytes, which stay the same if it only grows.
  package private(set) var head: [UInt8] = []
  /// The bytes that it holds in memory, or what holding it open counts as.
  private(set) var weight = 4096
  /// The folders above it, then itself and its sidecars. Empty if it has gone.
  private var nodes: [(path: String, node: Node)] = []

  init(gone file: WatchedFile) {
    path = file.path
    identity = file.identity
  }

  /// Nil if it has gone meanwhile.
  init?(of file: WatchedFile) {
    self.init(gone: file)
    for folder in sequence(first: file, next: \.parent).dropFirst().reversed() {
      // A flag on a folder keeps what is below it out of backups.
      let facts = folder.host.facts()
      nodes.append((folder.path, Node(name: "", kind: .folder { [] }, facts: { facts })))
    }
    switch try? file.host.status() {
    case .folder:
      nodes.append((path, Node(held: file.host, as: .folder { [] })))
    case .other:
      nodes.append((path, Node(held: file.host, as: .other)))
    case .file:
      guard let copy = SteadyCopy(of: file.host, at: path) else { return nil }
      isSteady = copy.isSteady
      head = copy.main.firstBytes(64)
      for (suffix, entry) in [("", copy.main)] + copy.sidecars.map({ ($0.key, $0.value) }) {
        nodes.append((entry.path, Node(held: file.host.extended(by: suffix), as: .file(entry))))
        // Few files may be open at once.
        weight += entry.size > SteadyCopy.largestFile ? 8 << 20 : entry.size
      }
    case nil:
      guard !file.host.isGone else { return nil }
      nodes.append((path, Node(name: "", at: file.host, cancellation: Cancellation())))
    }
  }

  package var isGone: Bool { nodes.isEmpty }
  /// Its own and those of its sidecars.
  package var paths: [String] { isGone ? [path] : nodes.map(\.path).filter { $0.utf8.count >= path.utf8.count } }
  package var hasContent: Bool { nodes.contains { $0.node.entry?.size ?? 0 > 0 } }

  fileprivate func nodes(below root: String) -> [(path: String, node: Node)] {
    nodes.compactMap { path, node in
      guard path.lineage.contains(root) else { return nil }
      return (path.relativePath(from: root), node)
    }
  }
}

extension Node {
  /// With its attributes as they are now.
  fileprivate init(held host: HostPath, as kind: Kind) {
    self.init(name: "", at: host, status: .other, cancellation: Cancellation())
    self.kind = kind
    let (heldFacts, heldAnnotations) = (facts(), try? annotations?())
    facts = { heldFacts }
    annotations = { heldAnnotations ?? [] }
  }
}

extension Container {
  /// The same container with nothing in it but these. A reader that asks for their neighbours gets those on disk.
  package func holding(only states: [FileState]) -> Container {
    let onDisk = SharedCache()
    let tree = MemoryTree()
    for (path, var node) in states.flatMap({ $0.nodes(below: root) }) {
      if var entry = node.entry {
        entry.settle = { store in
          Store(main: store.main, sidecars: store.sidecars, neighbours: onDisk.value { list().files })
        }
        node.kind = .file(entry)
      }
      tree.add(node, at: path)
    }
    var part = self
    part.content = .files { [top = tree.root(named: id)] _ in top }
    return part
  }
}
