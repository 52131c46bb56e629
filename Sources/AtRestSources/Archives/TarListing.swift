import AtRestArchives
import AtRestReading
import AtRestSupport

/// The members of a tar, gathered into nodes.
struct TarListing {
  static let expandsTooFar = ReadError(
    .limit, "expands to more than its size can explain (--max-decoded raises the limit)")

  /// How much more the archive may claim than it stores: holes, the content of hard links, and long names.
  private(set) var allowance: Int
  var problems: [SourceProblem] = []
  private var items: [(path: String, kind: Node.Kind, facts: FileFacts, annotations: [Annotation])] = []
  private var latestByPath: [String: Int] = [:]
  private var hasAttributes = false

  init(allowance: Int) {
    self.allowance = allowance
  }

  var count: Int { items.count }

  mutating func add(_ member: TarMember, entry makeEntry: (TarMember) -> Entry) throws {
    var annotations = member.attributes.map { Annotation.attribute($0.name, $0.value) }
    if member.kind == .other && !member.linkTarget.isEmpty {
      annotations.append(.linkTarget(Array(member.linkTarget.utf8)))
    }
    // These stay in memory, so they cost more than bytes that pass by.
    guard spend(64 * annotations.reduce(member.path.utf8.count) { $0 + $1.value.count }) else {
      throw Self.expandsTooFar
    }
    var (kind, facts) = (Node.Kind.other, FileFacts())
    switch member.kind {
    case .file:
      let keepsHoles = spend(member.size - member.storedSize)
      if !keepsHoles {
        problems.append((member.path, ReadError(.limit, "read without its holes: it \(Self.expandsTooFar)")))
      }
      var entry = makeEntry(keepsHoles ? member : member.withoutHoles)
      entry.position = items.count
      kind = .file(entry)
    case .hardLink: (kind, facts) = resolve(member)
    case .folder: kind = .folder { [] }
    case .other: break
    }
    for attribute in member.attributes { facts.add(attribute: attribute.name) }
    hasAttributes = hasAttributes || !member.attributes.isEmpty
    latestByPath[member.path] = items.count
    items.append((member.path, kind, facts, annotations))
  }

  func root(named name: String) -> Node {
    let tree = MemoryTree()
    for item in items {
      var facts = item.facts
      facts.showsFlags = hasAttributes
      var node = Node(name: item.path.lastPathPart, kind: item.kind) { [facts] in facts }
      if !item.annotations.isEmpty { node.annotations = { [annotations = item.annotations] in annotations } }
      tree.add(node, at: item.path)
    }
    return hasAttributes ? Self.showingFlags(tree.root(named: name)) : tree.root(named: name)
  }

  /// Covers the folders that have no member of their own.
  private static func showingFlags(_ node: Node) -> Node {
    guard case .folder(let list) = node.kind else { return node }
    var facts = node.facts()
    facts.showsFlags = true
    var shown = node
    shown.kind = .folder { try list().map(showingFlags) }
    shown.facts = { [facts] in facts }
    return shown
  }

  /// A link keeps its target's position, since that is where its content lies.
  private mutating func resolve(_ link: TarMember) -> (Node.Kind, FileFacts) {
    guard let target = latestByPath[link.linkTarget].map({ items[$0] }) else {
      problems.append((link.path, ReadError(.missing, "a hard link to a file that is not in the archive")))
      return (.other, FileFacts())
    }
    guard case .file(var entry) = target.kind else { return (.other, FileFacts()) }
    guard spend(entry.size) else {
      problems.append((link.path, Self.expandsTooFar))
      return (.other, target.facts)
    }
    entry.path = link.path
    return (.file(entry), target.facts)
  }

  private mutating func spend(_ byteCount: Int) -> Bool {
    guard byteCount <= allowance else { return false }
    allowance -= byteCount
    return true
  }
}
