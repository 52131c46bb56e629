import AtRestFormats
import AtRestModel

/// One thing that the tester handed over, as the containers in it.
package struct Input: Sendable {
  /// As the tester wrote it.
  package let name: String
  package let containers: [Container]

  /// Recognises the kind of input from its content.
  package init(path: String) throws {
    name = path
    do {
      // A symlink that the tester names is followed; none inside the input is.
      let resolved = try HostPath(path).resolved()
      let node = Node(name: resolved.lastPathPart, at: HostPath(resolved))
      switch node.kind {
      case .folder:
        _ = try node.children()
        containers = ContainerFinder.containers(in: node)
      case .file(let entry):
        _ = try entry.open()
        containers = [Self.container(forFile: node, at: resolved)]
      case .other:
        throw ReadError(.unreadable, "not a regular file or a folder")
      }
    } catch let error as ReadError {
      throw AuditError("\(path): \(error)")
    }
  }

  /// An input that is already a tree, such as one in memory.
  package init(name: String, root: Node) {
    self.name = name
    containers = ContainerFinder.containers(in: root)
  }

  /// A single file comes with the sidecars that lie beside it.
  private static func container(forFile file: Node, at path: String) -> Container {
    let sidecars = FormatRegistry.standard.sidecarSuffixes.compactMap { suffix in
      let sidecar = HostPath(path + suffix)
      return (try? sidecar.status()).map { _ in Node(name: file.name + suffix, at: sidecar) }
    }
    return Container(id: file.name, kind: .file, root: "", node: .folder(named: file.name, [file] + sidecars))
  }
}
