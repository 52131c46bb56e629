import AtRestModel
import AtRestReading
import AtRestSupport

extension Node {
  /// A file or folder on this computer. Every input is read through here, so a cancellation ends all reading.
  init(name: String, at path: HostPath, status: HostPath.Status? = nil, cancellation: Cancellation) {
    self.name = name
    facts = { path.attributeNames().reduce(into: FileFacts()) { $0.add(attribute: $1) } }
    let attributes = { @Sendable in path.attributeNames().map { Annotation.attribute($0, path.attribute($0)) } }
    annotations = attributes
    do {
      switch try status ?? path.status() {
      case .file(let size, let modified):
        var entry = Entry(fileAt: path, named: name, size: size, cancellation: cancellation)
        entry.modified = modified
        kind = .file(entry)
      case .folder:
        kind = .folder {
          try cancellation.check()
          return try path.contents().map { name, status in
            Node(name: Self.displayName(name), at: path.appending(name), status: status, cancellation: cancellation)
          }
        }
      case .other:
        kind = .other
        annotations = { attributes() + (path.linkTarget().map { [.linkTarget($0)] } ?? []) }
      }
    } catch {
      // It will be listed as a gap when its turn comes.
      kind = .file(Entry(path: name, size: 0) { throw error })
    }
  }

  /// Bytes that are not UTF-8 are written as `\xff`, so that different names stay different.
  private static func displayName(_ name: [UInt8]) -> String {
    if let text = String(validating: name, as: UTF8.self) { return text }
    return name.map { $0 < 0x80 ? String(Unicode.Scalar($0)) : "\\x" + Hex.encode([$0]) }.joined()
  }
}

extension Entry {
  init(fileAt path: HostPath, named name: String, size: Int, cancellation: Cancellation) {
    self.init(path: name, size: size) {
      .seekable(CancellableSource(try path.openFile(listedSize: size), cancellation: cancellation))
    }
  }
}

private final class CancellableSource: ByteSource {
  private let source: any ByteSource
  private let cancellation: Cancellation

  init(_ source: any ByteSource, cancellation: Cancellation) {
    self.source = source
    self.cancellation = cancellation
  }

  var size: Int { source.size }

  func read(at offset: Int, into buffer: MutableBytes) throws -> Int {
    try cancellation.check()
    return try source.read(at: offset, into: buffer)
  }
}
