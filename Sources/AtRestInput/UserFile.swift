import AtRestModel
import AtRestSupport

/// A file that an option names. It may be a pipe, as from a password manager, and `-` is standard input.
package struct UserFile {
  /// For messages.
  package let name: String
  package let bytes: [UInt8]

  package init(path: String, limit: Int = 256 << 20) throws {
    let stream = try UserStream(path: path)
    let buffer = ByteBuffer()
    while try buffer.append(atMost: 64 << 10, stream.read(into:)) > 0 {
      guard buffer.count <= limit else { throw AuditError("\(stream.name): larger than \(limit >> 20) MiB") }
    }
    name = stream.name
    bytes = buffer.array
  }

  package func text() throws -> SavedText { try SavedText(bytes, name: name) }
}
