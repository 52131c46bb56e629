import AtRestArchives
import AtRestReading

/// A zip archive as a tree, with what GrayKey and Cellebrite record about each member. Nothing is unpacked.
enum ZipTree {
  /// Throws if the source is no zip or cannot be read.
  static func read(_ source: any ByteSource, name: String) throws -> ArchiveTree {
    let archive = try ZipArchive(source: source)
    let metadata = try CLBXMetadata(archive, size: source.size)
    var problems = metadata?.problems ?? []
    var builder = Builder()
    // An unknown version would affect every member, so each kind of fault is listed once.
    var faults: Set<ReadError> = []
    let damage = try archive.forEachMember { member in
      var facts = metadata?.claimFacts(at: member.path) ?? FileFacts()
      do {
        try GrayKey.addFacts(of: member, to: &facts)
      } catch let error as ReadError {
        if faults.insert(error).inserted { problems.append((member.path, error)) }
      }
      builder.add(member.kind, at: member.path, facts: facts, comment: member.comment, entry: member.entry)
    }
    // There is no telling which members were lost with the directory.
    if let damage { problems.append(("", ReadError(.unreadable, damage.description))) }
    metadata?.forEachUnclaimed { path, kind, facts in
      let absent = Entry(path: path, size: 0) {
        throw ReadError(.missing, "the extraction lists this file, but does not hold it")
      }
      builder.add(kind, at: path, facts: facts, entry: absent)
    }
    var root = builder.tree.root(named: name)
    if case let comment = archive.comment, !comment.isEmpty { root.addAnnotations { [.zipComment(comment)] } }
    let remainder = Remainder {
      let rest = try ZipRemainder(of: archive)
      return [
        Entry(path: "zip headers and padding", ranges: rest.loose) { .seekable(source) },
        Entry(path: "unlisted zip members", ranges: rest.unlisted) { .seekable(source) },
      ]
    }
    return ArchiveTree(root: root, problems: problems, remainder: remainder)
  }

  private struct Builder {
    let tree = MemoryTree()
    /// A million members have only a few different facts, so they share the closures that give them.
    private var closures: [FileFacts: @Sendable () -> FileFacts] = [:]

    mutating func add(
      _ kind: ZipMember.Kind, at path: String, facts: FileFacts, comment: [UInt8] = [], entry: @autoclosure () -> Entry
    ) {
      // The tree names its nodes.
      var node =
        switch kind {
        case .file: Node(name: "", kind: .file(entry()))
        case .folder: Node.folder(named: "", [])
        case .symlink: Node(name: "", kind: .other)
        }
      let link = kind == .symlink ? entry() : nil
      if link != nil || !comment.isEmpty {
        node.annotations = {
          (comment.isEmpty ? [] : [.zipComment(comment)]) + (try link.map { [.linkTarget(try $0.contents())] } ?? [])
        }
      }
      if let shared = closures[facts] {
        node.facts = shared
      } else {
        node.facts = { facts }
        closures[facts] = node.facts
      }
      tree.add(node, at: path)
    }
  }
}
