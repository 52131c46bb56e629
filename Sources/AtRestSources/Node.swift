import AtRestDocuments
import AtRestReading
import AtRestSupport

/// A file or folder of an input, wherever it is kept. Folders are listed on demand, so a large input takes no memory.
package struct Node: Sendable {
  package enum Kind: Sendable {
    /// The entry's path is filled in when a container is listed.
    case file(Entry)
    case folder(list: @Sendable () throws -> [Node])
    /// A symlink or a special file, which is never followed or opened.
    case other
  }

  package var name: String
  package var kind: Kind
  /// Asked only when there is something to report, since on a live folder it costs a system call.
  package var facts: @Sendable () -> FileFacts = { FileFacts() }
  package var annotations: (@Sendable () throws -> [Annotation])?

  var entry: Entry? {
    if case .file(let entry) = kind { entry } else { nil }
  }

  var isFolder: Bool {
    if case .folder = kind { true } else { false }
  }

  /// Nil if it is no property list. The file is audited like any other, so damage in it is still listed.
  var propertyList: PropertyList? { entry.flatMap { try? PropertyList($0.load()) } }

  func children() throws -> [Node] {
    if case .folder(let list) = kind { try list() } else { [] }
  }

  /// The node at a path below this one, if it is there and can be reached.
  func descendant(_ path: String) -> Node? {
    path.pathParts.reduce(Optional(self)) { node, name in (try? node?.children())?[name] }
  }

  mutating func addAnnotations(_ more: (@Sendable () throws -> [Annotation])?) {
    guard let more else { return }
    annotations = { [annotations] in try (annotations?() ?? []) + more() }
  }

  /// The same folder with other content.
  func with(children: [Node]) -> Node {
    Node(name: name, kind: .folder { children }, facts: facts, annotations: annotations)
  }

  static func folder(named name: String, _ children: [Node]) -> Node {
    Node(name: name, kind: .folder { children })
  }
}

extension [Node] {
  subscript(name: String) -> Node? { first { $0.name == name } }

  /// An archive can hold a name twice, and only the first is left out.
  func without(_ node: Node) -> [Node] {
    var rest = self
    if let index = firstIndex(where: { $0.name == node.name }) { rest.remove(at: index) }
    return rest
  }
}
