import AtRestFormats
import AtRestModel
import AtRestSources
import AtRestSupport

/// Every file of an input, with what is known about it.
package struct Inventory: Sendable {
  package struct File: Sendable {
    package let path: String
    package let size: Int
    package let format: String
    package let sha256: String?
    package let backup: BackupExposure
    package let protection: ProtectionExposure
  }

  package private(set) var containers: [(summary: ContainerSummary, files: [File])] = []
  /// What could not be read, as messages.
  package private(set) var problems: [String] = []

  package init(of input: Input, hashing: Bool) {
    for container in input.containers {
      let listing = container.list()
      let judge = ExposureJudge(container: container, listing: listing)
      problems += listing.problems.map { "\(container.root.appendingPath($0.path)): \($0.error)" }
      var files: [File] = []
      for store in listing.files.stores() {
        let sidecars = store.sidecars.sorted { $0.key < $1.key }.map(\.value)
        for entry in [store.main] + sidecars {
          var (format, hash) = ("unreadable", String?.none)
          do {
            format = entry.path == store.path ? try FormatRegistry.standard.formatName(of: store) : "sidecar"
            if hashing { hash = try Self.sha256(of: entry) }
          } catch {
            problems.append("\(container.root.appendingPath(entry.path)): \(ReadError(error))")
          }
          files.append(
            File(
              path: entry.path, size: entry.size, format: format, sha256: hash, backup: judge.backup(of: store.path),
              protection: judge.protection(of: entry.path)))
        }
      }
      let summary = ContainerSummary(
        id: container.id, input: input.name, root: container.root, kind: container.kind, files: files.count,
        bytes: listing.byteCount)
      containers.append((summary, files.sorted { $0.path < $1.path }))
    }
  }

  static func sha256(of entry: Entry) throws -> String {
    let (stream, buffer, hasher) = (try entry.open().stream, ByteBuffer(), Digest.Hasher(.sha256))
    while try buffer.append(atMost: 256 << 10, stream.read(into:)) > 0 {
      hasher.update(buffer.bytes)
      buffer.removeAll()
    }
    return Hex.encode(hasher.finish())
  }
}
