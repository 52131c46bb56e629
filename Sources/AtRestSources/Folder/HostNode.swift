import AtRestModel
import AtRestReading
import AtRestSupport
import Synchronization

extension Node {
  /// A file or folder on this computer. Every input is read through here, so a cancellation ends all reading.
  /// `isLive` says that an app may be writing to it, so that what goes meanwhile is no gap.
  init(
    name: String, at path: HostPath, status: HostPath.Status? = nil, isLive: Bool = false, cancellation: Cancellation
  ) {
    self.name = name
    let attributes = HostAttributes(path)
    facts = { attributes.facts() }
    annotations = { attributes.annotations() }
    do {
      switch try status ?? path.status() {
      case .file(let size, let modified):
        var entry = Entry(fileAt: path, named: name, size: size, cancellation: cancellation)
        entry.modified = modified
        if isLive { entry.settle = { store in store.main.name == name ? store.copied(from: path) : store } }
        kind = .file(entry)
      case .folder:
        kind = .folder {
          try cancellation.check()
          let contents = try isLive ? path.remainingContents() : path.contents()
          return contents.map { name, status in
            Node(
              name: Self.displayName(name), at: path.appending(name), status: status, isLive: isLive,
              cancellation: cancellation)
          }
        }
      case .other:
        kind = .other
        annotations = { attributes.annotations() + (path.linkTarget().map { [.linkTarget($0)] } ?? []) }
      }
    } catch {
      // It will be listed as a gap when its turn comes.
      kind = .file(Entry(path: name, size: 0) { throw error })
    }
  }

  /// Bytes that are not UTF-8 are written as `\xff`, so that different names stay different.
  static func displayName(_ name: [UInt8]) -> String {
    if let text = String(validating: name, as: UTF8.self) { return text }
    return name.map { $0 < 0x80 ? String(Unicode.Scalar($0)) : "\\x" + Hex.encode([$0]) }.joined()
  }
}

/// The extended attributes of a path. The search lists them, which spares a finding its own call where there are none.
private final class HostAttributes: Sendable {
  private let path: HostPath
  private let hadNone = Atomic(false)

  init(_ path: HostPath) {
    self.path = path
  }

  func annotations() -> [Annotation] {
    let names = path.attributeNames()
    hadNone.store(names.isEmpty, ordering: .relaxed)
    return names.map { Annotation.attribute($0, path.attribute($0)) }
  }

  func facts() -> FileFacts { hadNone.load(ordering: .relaxed) ? FileFacts() : path.facts() }
}

extension HostPath {
  func facts() -> FileFacts { attributeNames().reduce(into: FileFacts()) { $0.add(attribute: $1) } }

  /// The contents without what has gone while they were listed.
  fileprivate func remainingContents() throws -> [(name: [UInt8], status: Status?)] {
    do {
      return try contents().compactMap { name, status in
        // It may have been made anew since.
        let status = status ?? (try? appending(name).status())
        return status == nil && appending(name).isGone ? nil : (name, status)
      }
    } catch {
      guard isGone else { return try contents() }
      return []
    }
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
