import AtRestFormats
import AtRestModel
import AtRestSupport

/// What opening an input may need.
package struct InputOptions: Sendable {
  package var unlocker: BackupUnlocker
  package var limits: Limits

  package init(unlocker: BackupUnlocker = BackupUnlocker(), limits: Limits = Limits()) {
    self.unlocker = unlocker
    self.limits = limits
  }
}

/// One thing that the tester handed over, as the containers in it.
package struct Input: Sendable {
  /// As the tester wrote it.
  package let name: String
  package private(set) var containers: [Container] = []
  /// What this kind of input cannot show.
  package private(set) var notes: [String] = []
  /// The parts that could not be opened, where others could.
  package private(set) var errors: [String] = []

  /// Recognises the kind of input from its content.
  package init(path: String, options: InputOptions = InputOptions()) throws {
    name = path
    do {
      // A symlink that the tester names is followed; none inside the input is.
      let resolved = try HostPath(path).resolved()
      let node = Node(name: resolved.lastPathPart, at: HostPath(resolved))
      switch node.kind {
      case .folder:
        _ = try node.children()
        try search(node, options: options)
      case .file(let entry):
        try open(entry, of: node, at: resolved, options: options)
      case .other:
        throw ReadError(.unreadable, "not a regular file or a folder")
      }
      if resolved.contains("/CoreSimulator/") || containers.contains(where: { $0.root.contains("CoreSimulator/") }) {
        notes.append("A simulator has no Data Protection, so only a device can show protection classes.")
      }
    } catch let error as ReadError {
      throw AuditError("\(path): \(error)")
    }
  }

  /// An input that is already a tree, such as one in memory.
  package init(name: String, root: Node, options: InputOptions = InputOptions()) throws {
    self.name = name
    try search(root, options: options)
  }

  private mutating func search(_ root: Node, problems: [(path: String, error: ReadError)] = [], options: InputOptions)
    throws
  {
    let finder = ContainerFinder(searching: root.applyingAppleDouble(), problems: problems, options: options)
    (containers, notes) = (finder.containers, finder.notes)
    errors = finder.failures.map { "\(name.appendingPath($0.path)): \($0.error)" }
    if containers.isEmpty, let error = errors.first { throw AuditError(error) }
  }

  private mutating func open(_ entry: Entry, of file: Node, at path: String, options: InputOptions) throws {
    guard case .seekable(let source) = try entry.open() else { throw ReadError(.unreadable, "not a regular file") }
    let head = try entry.head(4096)
    defer { withExtendedLifetime(head) {} }
    let archive =
      ZipArchive.hasSignature(head.bytes)
      ? try ZipTree.read(source, name: file.name) : try TarTree.read(source, name: file.name, limits: options.limits)
    if let archive {
      try search(archive.root, problems: archive.problems, options: options)
    } else if KeychainDump.recognizes(head: head.bytes),
      let dump = try KeychainDump(toolOutput: entry.contents(), fileName: name)
    {
      containers = dump.containers(path: file.name, root: "", origin: .copy)
    } else {
      containers = [Self.container(forFile: file, at: path)]
    }
  }

  /// A single file comes with the sidecars that lie beside it.
  private static func container(forFile file: Node, at path: String) -> Container {
    let sidecars = FormatRegistry.standard.sidecarSuffixes.compactMap { suffix in
      let sidecar = HostPath(path + suffix)
      return (try? sidecar.status()).map { _ in Node(name: file.name + suffix, at: sidecar) }
    }
    return Container(id: file.name, kind: .file, root: "") { _ in .folder(named: file.name, [file] + sidecars) }
  }
}

extension Entry {
  func contents() throws -> [UInt8] {
    let buffer = try load()
    return withExtendedLifetime(buffer) { buffer.bytes.array }
  }
}
