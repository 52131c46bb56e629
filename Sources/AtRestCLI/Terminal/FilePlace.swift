import AtRestReading
import AtRestSupport
import Foundation

/// Where a path leads on this computer, however it is spelled. The file need not exist.
struct FilePlace {
  private struct Identity: Equatable {
    let device: dev_t
    let inode: ino_t
  }

  /// As many as the system follows.
  private static let mostSymlinks = 40

  /// With symlinks and dots resolved, as far as its folder exists.
  let path: String
  /// Of `S_IFMT`. Nil if nothing is there.
  private let type: mode_t?
  private let identity: Identity?

  init(_ given: String) {
    path = Self.resolved(given)
    // Of the path as given, since /dev/stdout can lead to a pipe, which has no path.
    var status = stat()
    let exists = stat(given, &status) == 0
    type = exists ? status.st_mode & S_IFMT : nil
    identity = exists ? Identity(device: status.st_dev, inode: status.st_ino) : nil
  }

  var isFolder: Bool { type == S_IFDIR }
  var isDevice: Bool { type == S_IFCHR }
  /// A terminal, a pipe or the like, in which writing replaces nothing.
  var isStream: Bool { type != nil && type != S_IFREG && type != S_IFDIR }

  /// Nil at the top.
  var folder: FilePlace? {
    let parent = Self.parent(of: path)
    return parent == path ? nil : FilePlace(parent)
  }

  var isInContainer: Bool {
    sequence(first: self, next: \.folder).contains {
      FilePlace("\($0.path)/.com.apple.mobile_container_manager.metadata.plist").type != nil
    }
  }

  /// Hard links are the same file.
  func isSame(as other: FilePlace) -> Bool {
    guard identity == nil && other.identity == nil else { return identity == other.identity }
    guard path.lastPathPart == other.path.lastPathPart, let folder = folder?.identity else { return false }
    return folder == other.folder?.identity
  }

  /// Whether it is the other, or lies in it.
  func isWithin(_ other: FilePlace) -> Bool {
    guard other.isFolder else { return isSame(as: other) }
    return sequence(first: self, next: \.folder).contains { $0.identity == other.identity }
  }

  private static func resolved(_ given: String) -> String {
    var path = given
    // A symlink to a file that is not there yet leads to where that would be.
    for _ in 0..<mostSymlinks {
      if let real = realPath(path) { return real }
      guard let folder = realPath(parent(of: path)) else { break }
      path = "\(folder)/\(path.lastPathPart)"
      guard let target = try? FileManager.default.destinationOfSymbolicLink(atPath: path) else { break }
      path = target.hasPrefix("/") ? target : "\(folder)/\(target)"
    }
    return path
  }

  /// `NSString`'s own crashes on a name of one character.
  private static func parent(of path: String) -> String {
    guard path.parentPath.isEmpty else { return path.parentPath }
    return path.hasPrefix("/") ? "/" : "."
  }

  /// Foundation drops `link/..` before it follows the link, and so ends up elsewhere than the system does.
  private static func realPath(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }
}
