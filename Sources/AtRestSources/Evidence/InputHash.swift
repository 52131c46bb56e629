import AtRestModel
import AtRestReading
import AtRestSupport

/// The SHA-256 of a file or folder on this computer. A folder's is what this prints inside it:
///
///     find . -type f -print0 | LC_ALL=C sort -z | xargs -0r sha256sum | sha256sum
package struct InputHash: Sendable {
  private struct File {
    /// As `find` prints it.
    let path: [UInt8]
    let host: HostPath
    let size: Int
  }

  /// What `sha256sum` writes for these bytes of a name.
  private static let escapes: [UInt8: String] = [0x5C: #"\\"#, 0x0A: #"\n"#, 0x0D: #"\r"#]

  /// The name that the path leads to, which `.` does not show.
  package let name: String
  package let sha256: String

  /// Nil if there is no such file or folder. Throws if any of it cannot be read, since that would be another's hash.
  package init?(of path: String, workers: WorkerPool, cancellation: Cancellation) throws {
    guard let resolved = try? HostPath(path).resolved() else { return nil }
    let host = HostPath(resolved)
    name = resolved.lastPathPart
    switch try host.status() {
    case .file(let size, _):
      sha256 = try Self.hash(File(path: [], host: host, size: size), cancellation)
    case .folder:
      let files = try Self.files(in: host, cancellation)
      let hashes = workers.map(files.count) { index in Result { try Self.hash(files[index], cancellation) } }
      let hasher = Digest.Hasher(.sha256)
      for (file, hash) in zip(files, hashes) { try Self.line(hash.get(), path: file.path).withBytes(hasher.update) }
      sha256 = Hex.encode(hasher.finish())
    case .other:
      return nil
    }
  }

  private static func files(in root: HostPath, _ cancellation: Cancellation) throws -> [File] {
    var files: [File] = []
    var pending = [(path: Array(".".utf8), host: root)]
    while let folder = pending.popLast() {
      try cancellation.check()
      for (name, status) in try folder.host.contents() {
        let path = folder.path + "/".utf8 + name
        let host = folder.host.appending(name)
        switch try status ?? host.status() {
        case .file(let size, _): files.append(File(path: path, host: host, size: size))
        case .folder: pending.append((path, host))
        case .other: break
        }
      }
    }
    return files.sorted { $0.path.lexicographicallyPrecedes($1.path) }
  }

  private static func hash(_ file: File, _ cancellation: Cancellation) throws -> String {
    try cancellation.check()
    return try Entry(fileAt: file.host, named: "", size: file.size, cancellation: cancellation).sha256()
  }

  private static func line(_ hash: String, path: [UInt8]) -> [UInt8] {
    let escaped = path.flatMap { byte in escapes[byte].map { Array($0.utf8) } ?? [byte] }
    let start = (escaped == path ? "" : "\\") + hash + "  "
    return Array(start.utf8) + escaped + [0x0A]
  }
}
