import AtRestReading
import AtRestSupport
import Foundation

/// Finds the container that a path on this computer lies in. Paths are absolute, with symlinks resolved.
package enum HostContainer {
  /// Nil if it lies in none, or is one.
  package static func root(around path: String) -> String? {
    guard !hasMetadata(path) else { return nil }
    let folders = Array(path.parentPath.lineage.dropLast())
    return folders.first(where: hasMetadata) ?? folders.first { isBareCopy($0, around: path) }
  }

  /// Why an app may have written the files of a folder, which need not exist yet. Nil if none can have.
  package static func signOfApp(at folder: String) -> String? {
    if hasMetadata(folder) { return "it is an app's container" }
    if let root = root(around: folder) {
      let likeness = hasMetadata(root) ? "is" : "has a Library folder like"
      return "it lies in \(root.lastPathPart), which \(likeness) an app's container"
    }
    if let group = folder.pathParts.first(where: { $0.hasPrefix("group.") && $0.split(separator: ".").count > 2 }) {
      return "\(group) in its path is named like an app group"
    }
    let inner = ["Documents", "Library"].first { isFolder(folder.appendingPath($0)) }
    return inner.map { "it has a \($0) folder like an app's container" }
  }

  static func hasMetadata(_ folder: String) -> Bool {
    (try? HostPath(folder.appendingPath(ContainerIdentity.metadataName)).status()) != nil
  }

  /// A copy that has lost its metadata is known by its folders. A Mac's home folder has the same ones.
  private static func isBareCopy(_ folder: String, around path: String) -> Bool {
    let isHome = ["/Users", "/home"].contains(folder.parentPath) || folder == Input.resolved(NSHomeDirectory())
    let next = path.pathParts[folder.pathParts.count]
    return !isHome && ["Documents", "Library", "tmp"].contains(next) && isFolder(folder.appendingPath("Library"))
  }

  private static func isFolder(_ path: String) -> Bool { (try? HostPath(path + "/.").status()) != nil }
}
