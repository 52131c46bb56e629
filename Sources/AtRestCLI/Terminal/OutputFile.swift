import AtRestKit
import AtRestSupport
import Foundation

/// Where a result goes: standard output, or a file that is written whole or not at all, for its owner only.
struct OutputFile {
  /// Nil for standard output.
  let path: String?

  static let standard = OutputFile()

  private init() {
    path = nil
  }

  /// Fails now, rather than after a long audit, if the file cannot be written or lies in an input.
  init(path: String?, outside inputs: [String] = []) throws {
    self.path = path == "-" ? nil : path
    guard let path = self.path else { return }
    let target = Self.resolved(path)
    if let input = inputs.first(where: { target.pathComponents.starts(with: Self.resolved($0).pathComponents) }) {
      throw AuditError("cannot write \(path): it is in the input \(input), which is never changed")
    }
    if !Self.isDevice(path), access(target.deletingLastPathComponent().path, W_OK) != 0 {
      throw AuditError.fromErrno("cannot write \(path)")
    }
  }

  func write(_ text: String) throws { try text.withBytes(write) }

  func write(_ bytes: Bytes) throws {
    guard let path else { return try Console.writeAll(bytes, to: STDOUT_FILENO, named: "standard output") }
    // Renaming would replace /dev/null or a pipe with a file.
    if Self.isDevice(path) { return try Self.write(bytes, to: path, flags: 0, shownAs: path) }
    let target = Self.resolved(path)
    let temporary = target.deletingLastPathComponent().appendingPathComponent(".atrest-\(UUID()).tmp").path
    let removeTemporary: @Sendable () -> Void = { unlink(temporary) }
    try Interruption.undoing(removeTemporary) {
      defer { removeTemporary() }
      try Self.write(bytes, to: temporary, flags: O_CREAT | O_EXCL, shownAs: path)
      guard rename(temporary, target.path) == 0 else { throw AuditError.fromErrno("cannot write \(path)") }
    }
  }

  private static func write(_ bytes: Bytes, to path: String, flags: Int32, shownAs name: String) throws {
    let descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0o600)
    guard descriptor >= 0 else { throw AuditError.fromErrno("cannot write \(name)") }
    let outcome = Result { try Console.writeAll(bytes, to: descriptor, named: name) }
    guard close(descriptor) == 0 else { throw AuditError.fromErrno("cannot write \(name)") }
    try outcome.get()
  }

  private static func isDevice(_ path: String) -> Bool {
    var status = stat()
    return path.hasPrefix("/dev/std") || (stat(path, &status) == 0 && status.st_mode & S_IFMT != S_IFREG)
  }

  /// The folder is resolved first, since Foundation leaves the symlinks in a path that does not exist yet.
  private static func resolved(_ path: String) -> URL {
    let url = URL(fileURLWithPath: path).standardizedFileURL
    return url.deletingLastPathComponent().resolvingSymlinksInPath().appendingPathComponent(url.lastPathComponent)
      .resolvingSymlinksInPath()
  }
}
