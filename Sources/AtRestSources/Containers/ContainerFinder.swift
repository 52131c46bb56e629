import AtRestModel
import AtRestReading
import AtRestSupport

/// Asks the folder sources about each folder of a tree. Whatever none of them takes is kept, so nothing is left out.
struct ContainerFinder {
  /// Deeper folders are still audited, as loose files. It bounds the recursion on paths out of an archive.
  private static let deepestContainer = 64

  private let options: InputOptions
  private let isNestedInput: (String) -> Bool
  private var problems: [SourceProblem]
  /// The last holds the loose files, if there are any.
  private(set) var containers: [Container] = []
  private(set) var nestedInputs: [String] = []
  /// The folders that have a case's manifest, and were searched as any other.
  private(set) var unopenedCases: [String] = []
  private(set) var notes: [String] = []
  /// The folders that a source knew but could not open.
  private(set) var failures: [SourceProblem] = []
  /// Where there are no loose files: the empty folders and the like, whose names are all there is to search.
  private(set) var loosePaths: [String] = []
  /// Of the keychain dumps among the loose files: the text that is in no item.
  private(set) var remainder: [Entry] = []
  private(set) var warnings: [String] = []

  /// `problems` are those of the archive that the tree came from. `isInContainer` says that all of it is an app's.
  init(
    searching root: Node, problems: [SourceProblem] = [], options: InputOptions, isInContainer: Bool = false,
    isNestedInput: @escaping (String) -> Bool
  ) {
    self.options = options
    self.problems = problems
    self.isNestedInput = isNestedInput
    var left = search(root, path: "", isAlone: true)
    if !isInContainer, let loose = left { left = search(loose: loose) }
    let rest = left ?? .folder(named: root.name, [])
    let listing = Listing(rest)
    let foundNothing = containers.isEmpty && failures.isEmpty && nestedInputs.isEmpty
    guard foundNothing || !self.problems.isEmpty || listing.hasContent else {
      // The folders that lead to a container are searched with it.
      let leading = Set(containers.flatMap { $0.root.lineage })
      loosePaths = listing.otherPaths.filter { !leading.contains($0) }
      return
    }
    var loose = Container(id: root.name, kind: .folder, root: "") { [problems = self.problems] log in
      for problem in problems { log.add(problem.error, at: problem.path.isEmpty ? "." : problem.path) }
      return rest
    }
    loose.isAnonymous = true
    loose.standsForDamagedInput = !self.problems.isEmpty
    containers.append(loose)
  }

  private mutating func search(loose root: Node) -> Node? {
    var search = LooseFileSearch(besides: containers)
    let rest = search.search(root)
    containers += search.containers
    remainder = search.remainder
    warnings = search.warnings
    return rest
  }

  /// Returns what is left of a node once its containers are taken out.
  private mutating func search(_ node: Node, path: String, isAlone: Bool) -> Node? {
    if node.entry != nil, isNestedInput(path) {
      nestedInputs.append(path)
      return Node(name: node.name, kind: .other)
    }
    guard node.isFolder, node.name != "__MACOSX", path.pathParts.count < Self.deepestContainer,
      let children = try? node.children()
    else { return node }
    let folder = InputFolder(node: node, children: children, path: path, isAlone: isAlone)
    let hasManifest = children[CaseLayout.manifest]?.entry != nil
    if hasManifest, path.isEmpty || ContainerIdentity(recordedIn: node, children: children, path: path) == nil {
      unopenedCases.append(path)
    }
    do {
      for source in SourceRegistry.folders {
        if let opened = try source.open(folder, options: options) { return add(opened, from: folder) }
      }
    } catch {
      failures.append((path, ReadError(error)))
      return nil
    }
    if !path.isEmpty, hasManifest, isNestedInput(path) {
      unopenedCases.removeAll { $0 == path }
      nestedInputs.append(path)
      return Node(name: node.name, kind: .other)
    }
    return search(inside: folder)
  }

  private mutating func add(_ opened: OpenedFolder, from folder: InputFolder) -> Node? {
    containers += opened.containers
    notes += opened.notes
    problems += opened.problems
    if opened.containers.contains(where: { $0.root == folder.path }) && opened.remainder.isEmpty { return nil }
    return folder.node.with(children: search(opened.remainder, in: folder.path, isAlone: false))
  }

  /// A lone folder with a `Library` or `Documents` among others is a container, unless it turns out to hold some.
  private mutating func search(inside folder: InputFolder) -> Node? {
    let (known, knownNested, knownCases) = (containers.count + failures.count, nestedInputs.count, unopenedCases.count)
    let hasOneChild = folder.children.count { !$0.name.hasPrefix(".") && $0.name != "__MACOSX" } == 1
    let rest = search(folder.children, in: folder.path, isAlone: folder.isAlone && hasOneChild)
    guard folder.isAlone, containers.count + failures.count == known,
      ContainerIdentity.hasContainerFolders(folder.children)
    else { return folder.node.with(children: rest) }
    nestedInputs.removeSubrange(knownNested...)
    unopenedCases.removeSubrange(knownCases...)
    containers.append(Container(folder.node, ContainerIdentity(assuming: folder.node), root: folder.path))
    return nil
  }

  private mutating func search(_ children: [Node], in path: String, isAlone: Bool) -> [Node] {
    children.compactMap { search($0, path: path.appendingPath($0.name), isAlone: isAlone) }
  }
}

extension Listing {
  fileprivate var hasContent: Bool {
    !files.entries.isEmpty || !problems.isEmpty || annotated.contains { (try? $0.read())?.isEmpty != true }
  }
}
