import AtRestSupport

/// A file that can be opened again and again, wherever it is kept.
package struct Entry: Sendable {
  /// From the root of its container or archive, with `/` between components.
  package var path: String
  package var size: Int
  /// The bytes that it takes up in the input. The work budget rests on this, since an archive can claim any `size`.
  package var storedSize: Int
  /// Its place in an input that is cheapest to read in order.
  package var position = 0
  /// When it was last written, in seconds since 1970. Nil if the input does not say.
  package var modified: Int?
  package var open: @Sendable () throws -> Content
  /// For a file that an app may be writing to: turns its store into one that holds still, or nil if it has gone.
  package var settle: (@Sendable (Store) -> Store?)?

  package init(path: String, size: Int, storedSize: Int? = nil, open: @escaping @Sendable () throws -> Content) {
    self.path = path
    self.size = size
    self.storedSize = storedSize ?? size
    self.open = open
  }

  package init(path: String, bytes: [UInt8]) {
    let source = MemorySource(bytes)
    self.init(path: path, size: bytes.count) { .seekable(source) }
  }

  package var name: String { path.lastPathPart }

  /// The first `limit` bytes.
  package func head(_ limit: Int) throws -> ByteBuffer {
    let buffer = ByteBuffer(capacity: min(size, limit, 1 << 20))
    _ = try open().stream.fill(buffer, to: limit)
    return buffer
  }

  package func sha256() throws -> String {
    let hasher = Digest.Hasher(.sha256)
    try forEachPiece { hasher.update($0) }
    return Hex.encode(hasher.finish())
  }

  /// Lends all of the content, a piece at a time.
  package func forEachPiece(_ body: (Bytes) throws -> Void) throws {
    let (stream, buffer) = (try open().stream, ByteBuffer())
    while try buffer.append(atMost: 256 << 10, stream.read(into:)) > 0 {
      try body(buffer.bytes)
      buffer.removeAll()
    }
  }

  /// All of a file that is expected to be small, such as a manifest.
  package func load(limit: Int = 64 << 20) throws -> ByteBuffer {
    let buffer = try head(limit + 1)
    guard buffer.count <= limit else { throw ReadError(.limit, "\(name) is larger than \(limit >> 20) MiB") }
    return buffer
  }
}
