import AtRestModel
import AtRestReading
import AtRestSupport

/// What opening an input may need.
package struct InputOptions: Sendable {
  package var unlocker: BackupUnlocker
  package var limits: Limits
  package var cancellation = Cancellation()
  /// Whether an app may be writing to the input.
  package var isLive = false

  package init(unlocker: BackupUnlocker = BackupUnlocker(), limits: Limits = Limits()) {
    self.unlocker = unlocker
    self.limits = limits
  }
}

/// One thing that the tester handed over, as the containers in it.
package struct Input: Sendable {
  /// Only such files are opened to see whether they hold containers. Any other archive is still decoded as a file.
  private static let archiveEndings = [
    ".zip", ".ipa", ".imazingapp", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2", ".tar.zst",
  ]

  /// As the tester wrote it.
  package let name: String
  package private(set) var containers: [Container] = []
  /// All that is in none of the containers, such as an archive's headers.
  package private(set) var remainder = Container(remainder: .nothing, paths: [])
  package private(set) var warnings: [String] = []
  /// What this kind of input cannot show.
  package private(set) var notes: [String] = []
  /// The parts that could not be opened, where others could.
  package private(set) var errors: [String] = []
  /// The cases in a folder, and the archives that hold containers. Each is an input of its own, so that only a few
  /// are open at once, and a case's evidence is about that case alone.
  package private(set) var nestedInputs: [String] = []
  /// The manifests that are not obeyed, each with the reason. They are gaps too.
  package private(set) var unobeyedManifests: [(path: String, error: ReadError)] = []
  /// For a case: what its pull recorded.
  package private(set) var manifest: CaseManifest?
  /// For a case: its listing from the device.
  package private(set) var evidence: [Evidence] = []
  /// For a case: the text of its manifest and its listing.
  package private(set) var records: Container?

  /// Recognises the kind of input from its content.
  package init(path: String, options: InputOptions = InputOptions()) throws {
    name = path
    do {
      // A symlink that the tester names is followed; none inside the input is.
      let resolved = try HostPath(path).resolved()
      let node = Node(
        name: resolved.lastPathPart, at: HostPath(resolved), isLive: options.isLive, cancellation: options.cancellation)
      switch node.kind {
      case .folder:
        try open(folder: node, at: resolved, options: options)
      case .file(let entry):
        try open(InputFile(node, entry: entry, name: path, hostPath: resolved), options: options)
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

  /// Whether nothing in it says which app its files are of. A keychain dump beside them does not.
  package var namesNoApp: Bool {
    let files = containers.filter { $0.kind != .keychain }
    guard nestedInputs.isEmpty, !files.isEmpty || containers.isEmpty else { return false }
    return files.allSatisfy { $0.isAnonymous || $0.kind.isLoose }
  }

  /// Whether a file is a keychain dump that was found among this input's files.
  package func holds(dump path: String) -> Bool {
    let dumps = Set(containers.compactMap { $0.keychain?.path })
    return dumps.contains { Self.distinct([name.appendingPath($0), path]).count == 1 }
  }

  /// The paths without those that only name an earlier one in another way.
  package static func distinct(_ paths: [String]) -> [String] {
    var seen: Set<String> = []
    return paths.filter { seen.insert(resolved($0) ?? $0).inserted }
  }

  /// With symlinks and dots resolved. Nil if nothing is there.
  package static func resolved(_ path: String) -> String? { try? HostPath(path).resolved() }

  /// The file that marks a folder as a container.
  package static var containerMetadataName: String { ContainerIdentity.metadataName }

  private static func isInContainer(_ hostPath: String) -> Bool {
    hostPath.parentPath.lineage.dropLast().contains(where: HostContainer.hasMetadata)
  }

  /// Whether a folder has a case's manifest, in a place where no app could have put it.
  package static func isCase(_ path: String) -> Bool {
    guard let folder = resolved(path), hasManifest(folder) else { return false }
    return HostContainer.signOfApp(at: folder) == nil
  }

  private static func hasManifest(_ folder: String) -> Bool {
    if case .file? = try? HostPath(folder.appendingPath(CaseLayout.manifest)).status() { true } else { false }
  }

  private mutating func open(folder: Node, at hostPath: String, options: InputOptions) throws {
    let pulled = try folder.children()[CaseLayout.manifest]?.entry.flatMap { openCase(folder, $0, options: options) }
    search(
      pulled?.tree ?? folder, remainder: pulled?.remainder ?? .nothing, options: options, hostPath: hostPath
    ) { [name] in Self.isNestedInput(name.appendingPath($0), options: options) }
    guard let pulled else { return }
    containers = pulled.completing(containers)
    records = pulled.ownRecords(besides: containers)
    evidence = pulled.evidence.map { [$0] } ?? []
    manifest = pulled.manifest
    notes += pulled.manifest.notes.map { "From the pull: \($0)" }
    errors += pulled.errors
  }

  /// Nil if it is to be searched as any other folder.
  private mutating func openCase(_ folder: Node, _ manifest: Entry, options: InputOptions) -> CaseFolder? {
    guard Self.isCase(name) else { return nil }
    do {
      return try CaseFolder(folder, manifest: manifest, name: name, options: options)
    } catch {
      errors.append(error is AuditError ? "\(error)" : "\(name.appendingPath(CaseLayout.manifest)): \(error)")
      return nil
    }
  }

  private static func isNestedInput(_ path: String, options: InputOptions) -> Bool {
    if case .folder? = try? HostPath(path).status() { return isCase(path) }
    // As an input of its own, the archive of a case that is not obeyed would pass for whole, and prove things fixed.
    if path.lastPathPart == CaseLayout.containers, hasManifest(path.parentPath), !isCase(path.parentPath) {
      return false
    }
    guard archiveEndings.contains(where: path.lowercased().hasSuffix),
      let archive = try? Input(path: path, options: options)
    else { return false }
    return archive.containers.contains(where: \.belongsToApp) || !archive.errors.isEmpty
  }

  private mutating func open(_ file: InputFile, options: InputOptions) throws {
    for source in SourceRegistry.files {
      guard let opened = try source.open(file, options: options) else { continue }
      warnings = opened.warnings
      switch opened.content {
      case .tree(let root, let problems):
        search(root, problems: problems, remainder: opened.remainder, options: options)
      case .containers(let found):
        containers = found
        remainder = Container(remainder: opened.remainder, paths: [])
      }
      return
    }
  }

  private mutating func search(
    _ root: Node, problems: [SourceProblem] = [], remainder: Remainder = .nothing, options: InputOptions,
    hostPath: String? = nil, isNestedInput: @escaping (String) -> Bool = { _ in false }
  ) {
    let isInContainer = hostPath.map(Self.isInContainer) ?? false
    let finder = ContainerFinder(
      searching: root.applyingAppleDouble(), problems: problems, options: options, isInContainer: isInContainer,
      isNestedInput: isNestedInput)
    (containers, notes) = (finder.containers, finder.notes)
    errors += finder.failures.map { "\(name.appendingPath($0.path)): \($0.error)" }
    nestedInputs = finder.nestedInputs.map(name.appendingPath)
    warnings += finder.warnings.map(name.appendingPath)
    let whole = Remainder { [more = finder.remainder] in try remainder.pieces() + more }
    self.remainder = Container(remainder: whole, paths: finder.loosePaths)
    unobeyedManifests = finder.unopenedCases.filter { $0.isEmpty || !isInContainer }.compactMap { folder in
      Self.refusal(ofCaseAt: hostPath?.appendingPath(folder)).map { (folder.appendingPath(CaseLayout.manifest), $0) }
    }
    containers.add(unobeyedManifests, orElseIn: root.name)
  }

  /// A gap and not an error, since an app that wrote such a file could otherwise stop every command. `hostPath` is nil
  /// for a case in an archive. Returns nil if its place is not what is wrong with it.
  private static func refusal(ofCaseAt hostPath: String?) -> ReadError? {
    let loss = "this manifest is not obeyed, so the gaps and the evidence of its case are missing"
    guard let hostPath else { return ReadError(.unreadable, "\(loss): the case is in an archive; unpack it") }
    return HostContainer.signOfApp(at: hostPath).map { sign in
      ReadError(
        .unreadable,
        "\(loss): an app may have written its folder, as \(sign). If it is your case, move its files to a plain folder")
    }
  }
}

extension InputFile {
  fileprivate init(_ node: Node, entry: Entry, name: String, hostPath: String) throws {
    guard case .seekable(let source) = try entry.open() else { throw ReadError(.unreadable, "not a regular file") }
    let head = try entry.head(4096)
    self.init(
      node: node, entry: entry, source: source, head: head.array, name: name,
      hostPath: hostPath)
  }
}

extension Entry {
  func contents() throws -> [UInt8] {
    let buffer = try load()
    return buffer.array
  }
}
