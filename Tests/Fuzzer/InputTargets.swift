import AtRestArchives
import AtRestInput
import AtRestKit
import AtRestReading
import AtRestSupport
import TestSupport

@testable import AtRestSources

/// What a tester hands over besides an app's files: archives, backups, the output of other tools, and settings.
extension FuzzTarget {
  static func inputs() throws -> [FuzzTarget] {
    func target(_ name: String, _ body: @escaping ([UInt8]) throws -> Void) -> FuzzTarget {
      FuzzTarget(name, corpus: [name]) { try body(FuzzCorpus.files(in: $0)[0].bytes) }
    }
    let folder = try TemporaryFolder()
    return [
      FuzzTarget("archive-input", corpus: ["zip", "tar", "archive-input"]) {
        try listArchive(FuzzCorpus.files(in: $0)[0].bytes)
      },
      FuzzTarget("backup", corpus: ["backup"]) { try listBackup(FuzzCorpus.files(in: $0)) },
      target("apple-double") { _ = $0.withBytes(AppleDouble.facts) },
      target("bundle") { bytes in
        let entry = Entry(path: "file", bytes: bytes)
        _ = (Entitlements(executable: entry), Entitlements(profile: entry))
      },
      target("keychain-backup") { bytes in
        _ = try? bytes.withBytes(Keybag.init)
        _ = try? bytes.withBytes(KeychainAttribute.all)
        _ = try bytes.withBytes { try KeychainDump(backupFile: $0) { _ in [UInt8](repeating: 7, count: 32) } }
      },
      target("keychain-dump") { _ = try KeychainDump(toolOutput: $0, fileName: "dump") },
      target("listing") { _ = try DeviceListing($0, fileName: "listing") },
      target("pbkdf2-string") { _ = $0.withBytes(PBKDF2String.all) },
      target("traffic") { _ = try TrafficCapture(paths: [folder.write("capture", $0)]) },
      target("user-files") { try readUserFile($0, in: folder) },
    ]
  }
}

private func listArchive(_ bytes: [UInt8]) throws {
  let source = MemorySource(bytes)
  let tree =
    bytes.withBytes(ZipArchive.hasSignature)
    ? try ZipTree.read(source, name: "input") : try TarTree.read(source, name: "input", limits: .fuzzing)
  guard let tree else { return }
  list(tree.root.applyingAppleDouble())
  for piece in try tree.remainder.pieces() { _ = try piece.head(1 << 20) }
}

private func listBackup(_ files: [(path: String, bytes: [UInt8])]) throws {
  let tree = MemoryTree()
  for file in files { tree.add(Entry(path: file.path, bytes: file.bytes)) }
  list(tree.root(named: "backup"))
}

private func list(_ root: Node) {
  let finder = ContainerFinder(searching: root, options: InputOptions(limits: .fuzzing)) { _ in false }
  for container in finder.containers {
    let listing = container.list()
    for entry in listing.files.entries.prefix(20) { _ = (listing.facts(of: entry.path), try? entry.head(4096)) }
  }
}

private func readUserFile(_ bytes: [UInt8], in folder: TemporaryFolder) throws {
  for name in ["seeds", "seeds.csv", "seeds.env"] { _ = try? SeedFile.parse(bytes, fileName: name) }
  let path = try folder.write("file", bytes)
  _ = try? Configuration(contentsOfFile: path)
  _ = try? DecryptionKey.read(fromFile: path)
  _ = try? Detector.read(fromFile: path)
  _ = ReportFormat.text.render(try Report(contentsOfFile: path))
}
