import AtRestModel
import Foundation

/// A file that an option names. It may be a pipe, as from a password manager, and `-` is standard input.
package struct UserFile {
  /// For messages.
  package let name: String
  package let bytes: [UInt8]

  package init(path: String, limit: Int = 256 << 20) throws {
    let name = path == "-" ? "standard input" : path
    func failure() -> AuditError { AuditError("\(name): \(String(cString: strerror(errno)).lowercased())") }
    let descriptor = path == "-" ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw failure() }
    defer { close(descriptor) }
    var bytes: [UInt8] = []
    var piece = [UInt8](repeating: 0, count: 64 << 10)
    while case let count = read(descriptor, &piece, piece.count), count != 0 {
      guard count > 0 || errno == EINTR else { throw failure() }
      bytes += piece.prefix(max(0, count))
      guard bytes.count <= limit else { throw AuditError("\(name): larger than \(limit >> 20) MiB") }
    }
    self.name = name
    self.bytes = bytes
  }

  package func text() throws -> SavedText { try SavedText(bytes, name: name) }
}
