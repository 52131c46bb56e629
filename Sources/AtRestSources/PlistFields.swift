import AtRestFormats
import AtRestSupport

/// The top level of a small property list that describes an input, such as a container's metadata.
struct PlistFields {
  private let storage: ByteBuffer
  let root: BinaryPlist.Node

  /// Nil if the file is absent or no property list. It is still audited, and so listed as a gap if it is damaged.
  init?(_ node: Node?) {
    guard let storage = try? node?.entry?.load(), let plist = try? BinaryPlist(storage.bytes) else { return nil }
    self.storage = storage
    root = plist.root
  }

  func string(_ key: String) -> String? { root[key]?.string }
  func integer(_ key: String) -> Int? { root[key]?.integer }
}
