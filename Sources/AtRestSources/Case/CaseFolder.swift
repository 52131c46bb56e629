import AtRestModel
import AtRestReading
import AtRestSupport

/// A folder that a pull wrote, as one tree in which its archives are folders. The manifest takes nothing out of it.
struct CaseFolder {
  let manifest: CaseManifest
  /// The files that are not as the manifest has them.
  private(set) var errors: [String] = []
  /// The listing from the device.
  private(set) var evidence: Evidence?
  private let folder: Node
  private let name: String
  private var children: [Node] = []
  private var problems: [SourceProblem]
  private var remainders: [String: Remainder] = [:]
  private var records: [Entry] = []
  private var intactFiles: [CaseManifest.File] = []

  /// `name` is the folder's path, as the tester wrote it. Throws if the manifest cannot be read.
  init(_ folder: Node, manifest file: Entry, name: String, options: InputOptions) throws {
    self.folder = folder
    self.name = name
    manifest = try CaseManifest(file.contents(), name: name.appendingPath(CaseLayout.manifest))
    problems = manifest.gaps.map { ($0.path, ReadError(.unreadable, $0.detail)) }
    checkFiles()
    for child in try folder.children() { children.append(open(child, options: options)) }
  }

  var tree: Node { folder.with(children: children) }

  /// The bytes of the containers' archive that are in no member.
  var remainder: Remainder { remainders[CaseLayout.containers] ?? .nothing }

  /// The containers of the tree with what the pull knew of them, and one more to carry the gaps that are in none.
  func completing(_ found: [Container]) -> [Container] {
    let marked = found.map(withOrigin)
    var containers = marked.filter { !$0.isEvidence } + marked.filter(\.isEvidence)
    containers.add(problems, orElseIn: folder.name)
    return containers
  }

  /// The manifest, the listing and the rest of the bundle's archive, which are searched like any other bytes.
  func ownRecords(besides containers: [Container]) -> Container {
    let pieces = Remainder { [records, intactFiles, ofBundle = remainders[CaseLayout.bundle] ?? .nothing] in
      let repeats = CaseRepeats(files: intactFiles, containers: containers)
      return try records.map { Entry(path: $0.path, bytes: repeats.removed(from: try $0.contents())) }
        + ofBundle.pieces()
    }
    var container = Container(remainder: pieces, paths: [])
    container.isEvidence = true
    return container
  }

  private func withOrigin(_ found: Container) -> Container {
    var container = found
    container.isEvidence = found.kind == .bundle && found.root.lineage.contains(CaseLayout.bundle)
    if var group = found.keychain, group.path == CaseLayout.keychain, group.isFromOneApp {
      // The dump was taken inside this app, whatever its access groups are called.
      group.ownersInOneApp.append(manifest.app)
      container.content = .keychain(group)
    }
    return container
  }

  /// Only paths that the folder's listing gave are opened, so a name in the manifest cannot lead anywhere else.
  private mutating func checkFiles() {
    let present = Listing(folder).files
    for file in manifest.files {
      if let fault = Self.fault(of: present[file.path], against: file) {
        errors.append("\(name.appendingPath(file.path)): \(fault)")
      } else {
        intactFiles.append(file)
      }
    }
    if errors.count > 4 { errors[3...] = ["\(name): \(errors.count - 3) more files are not as they were pulled"] }
  }

  private static func fault(of entry: Entry?, against file: CaseManifest.File) -> String? {
    let advice = "restore it, or pull again"
    guard let entry else { return "\(CaseLayout.manifest) lists this file, but it is not in the case; \(advice)" }
    do {
      guard try entry.size != file.bytes || entry.sha256() != file.sha256 else { return nil }
      return "its size or SHA-256 differs from that in \(CaseLayout.manifest), so it changed after the pull; \(advice)"
    } catch {
      return ReadError(error).description
    }
  }

  /// A file that is not what its name says stays a file like any other.
  private mutating func open(_ child: Node, options: InputOptions) -> Node {
    guard let entry = child.entry else { return child }
    switch child.name {
    case CaseLayout.containers, CaseLayout.bundle:
      guard case .seekable(let source) = try? entry.open(),
        let archive = try? TarTree.read(source, name: child.name, limits: options.limits)
      else { return child }
      problems += archive.problems.map { (child.name.appendingPath($0.path), $0.error) }
      remainders[child.name] = Remainder { [name = child.name, inner = archive.remainder] in
        try inner.pieces().map { piece in
          var named = piece
          named.path = name.appendingPath(piece.path)
          return named
        }
      }
      var root = archive.root
      root.addAnnotations(child.annotations)
      return root
    case CaseLayout.listing:
      let path = name.appendingPath(child.name)
      guard let listing = try? DeviceListing(entry.contents(), fileName: path) else { return child }
      evidence = Evidence(listing, name: path)
    case CaseLayout.manifest:
      break
    default:
      return child
    }
    records.append(entry)
    return Node(name: child.name, kind: .other, annotations: child.annotations)
  }
}
