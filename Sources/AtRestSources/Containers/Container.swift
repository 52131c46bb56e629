import AtRestFormats
import AtRestModel

/// An app's data container, a group's, an extension's, or files that are in none.
package struct Container: Sendable {
  package let id: String
  package let kind: ContainerSummary.Kind
  /// Where it is in the input.
  package let root: String
  let node: Node

  /// Walks it. Nothing is kept between calls, so only the containers being audited take memory.
  package func list() -> Listing { Listing(node) }
}

/// Everything in a container, by its path from the root.
package struct Listing: Sendable {
  package let files: FileSet
  /// Folders, symlinks and special files.
  package private(set) var otherPaths: [String] = []
  /// The folders that could not be listed.
  package private(set) var problems: [(path: String, error: ReadError)] = []

  init(_ root: Node) {
    var entries: [Entry] = []
    var pending = [(path: "", node: root)]
    while let (path, node) = pending.popLast() {
      if var entry = node.entry {
        entry.path = path
        entries.append(entry)
        continue
      }
      if !path.isEmpty { otherPaths.append(path) }
      do {
        pending += try node.children().reversed().map { (path.appendingPath($0.name), $0) }
      } catch {
        problems.append((path.isEmpty ? "." : path, ReadError(error)))
      }
    }
    files = FileSet(entries)
  }

  package var byteCount: Int { files.entries.reduce(0) { min($0 + min($1.size, 1 << 60), 1 << 60) } }
}
