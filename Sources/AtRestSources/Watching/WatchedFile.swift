import AtRestReading
import AtRestSupport
import Foundation

/// Tells a file from any other, also once it has been moved. A new file often gets a deleted one's inode.
package struct FileIdentity: Sendable, Hashable {
  let inode: UInt64
  /// In seconds since 1970, or 0.
  let birthTime: Double

  /// By `Double.uptime`. Nil if the file system does not say.
  package var born: Double? { birthTime == 0 ? nil : .uptime - (Date().timeIntervalSince1970 - birthTime) }
}

/// A file or folder that a watch knows of.
final class WatchedFile {
  /// From the watched folder.
  let path: String
  let name: [UInt8]
  let host: HostPath
  let identity: FileIdentity
  /// Whether it is a container's metadata.
  let namesContainer: Bool
  private(set) weak var parent: WatchedFile?
  var children: [[UInt8]: WatchedFile] = [:]
  var stamp: HostPath.Stamp
  /// Whether it was stamped so soon after a write that another could leave the same stamp.
  var isStampTooFresh = false
  /// By the clock of the watch.
  var lastChange = -Double.infinity
  var notificationNumber: Int32?
  var isGone = false

  init(_ host: HostPath, stamp: HostPath.Stamp, named name: [UInt8] = [], in parent: WatchedFile? = nil) {
    path = parent?.path.appendingPath(Node.displayName(name)) ?? ""
    self.name = name
    self.host = host
    identity = FileIdentity(inode: stamp.inode, birthTime: host.birthTime())
    namesContainer = name.elementsEqual(ContainerIdentity.metadataName.utf8)
    self.parent = parent
    self.stamp = stamp
  }

  /// Whether what is at its path, with this stamp, is still the same file.
  func isSame(as current: HostPath.Stamp?) -> Bool {
    guard let current, current.inode == stamp.inode, current.isFolder == stamp.isFolder else { return false }
    return current == stamp || host.birthTime() == identity.birthTime
  }

  /// Itself and all below it.
  var family: [WatchedFile] {
    var all = [self]
    var next = 0
    while next < all.count {
      all += all[next].children.values
      next += 1
    }
    return all
  }

  /// The file whose sidecar it is, if that is there.
  var owner: WatchedFile? {
    guard !stamp.isFolder, let suffix = Store.sidecarSuffixes.first(where: path.hasSuffix),
      let owner = parent?.children[name.dropLast(suffix.utf8.count)], !owner.stamp.isFolder
    else { return nil }
    return owner.owner == nil ? owner : nil
  }

  var sidecars: [WatchedFile] { Store.sidecarSuffixes.compactMap { parent?.children[name + $0.utf8] } }
}
