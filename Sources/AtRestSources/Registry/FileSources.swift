import AtRestArchives
import AtRestReading

struct ZipSource: FileSource {
  func open(_ file: InputFile, options: InputOptions) throws -> OpenedFile? {
    guard try !ZipArchive.isLastOfSeveralParts(file.source) else {
      throw ReadError(.unsupported, "the last part of a split zip; join the parts first (zip -s 0 PART --out WHOLE)")
    }
    guard file.head.withBytes(ZipArchive.hasSignature) else { return nil }
    return OpenedFile(try ZipTree.read(file.source, name: file.node.name))
  }
}

struct TarSource: FileSource {
  func open(_ file: InputFile, options: InputOptions) throws -> OpenedFile? {
    try TarTree.read(file.source, name: file.node.name, limits: options.limits).map(OpenedFile.init)
  }
}

struct KeychainDumpSource: FileSource {
  func open(_ file: InputFile, options: InputOptions) throws -> OpenedFile? {
    guard file.head.withBytes(KeychainDump.recognizes),
      let dump = try KeychainDump(toolOutput: file.entry.contents(), fileName: file.name)
    else { return nil }
    let otherText = Entry(path: KeychainDump.otherTextName, bytes: dump.otherText)
    return OpenedFile(
      content: .containers(
        dump.containers(path: file.node.name, root: "", origin: .copy, dump: (file.entry, otherText))),
      remainder: Remainder { [otherText] }, warnings: dump.warnings(fileName: file.name))
  }
}

/// Takes any file, with the sidecars that lie beside it.
struct SingleFileSource: FileSource {
  func open(_ file: InputFile, options: InputOptions) -> OpenedFile? {
    let name = file.node.name
    let sidecars = Store.sidecarSuffixes.compactMap { suffix in
      let sidecar = HostPath(file.hostPath + suffix)
      return (try? sidecar.status()).map { _ in
        Node(name: name + suffix, at: sidecar, cancellation: options.cancellation)
      }
    }
    let folder = Node.folder(named: name, [file.node] + sidecars)
    let container = Container(id: name, kind: .file, root: "") { _ in folder }
    return OpenedFile(content: .containers([container]), remainder: .nothing)
  }
}

extension OpenedFile {
  fileprivate init(_ archive: ArchiveTree) {
    self.init(content: .tree(archive.root, problems: archive.problems), remainder: archive.remainder)
  }
}
