import AtRestFormats
import AtRestSupport

extension Node {
  /// A file or folder on this computer.
  init(name: String, at path: HostPath, status: HostPath.Status? = nil) {
    self.name = name
    facts = { path.attributeNames().reduce(into: FileFacts()) { $0.add(attribute: $1) } }
    let attributes = { @Sendable in path.attributeNames().map { Annotation.attribute($0, path.attribute($0)) } }
    annotations = attributes
    do {
      switch try status ?? path.status() {
      case .file(let size):
        kind = .file(Entry(path: name, size: size) { .seekable(try path.openFile(listedSize: size)) })
      case .folder:
        kind = .folder {
          try path.contents().map { Node(name: Self.displayName($0), at: path.appending($0), status: $1) }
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
