import AtRestModel
import AtRestReading
import AtRestReports
import AtRestSources
import AtRestSupport
import Foundation

/// Paths on this computer, as a shell completes them.
package enum HostFolder {
  /// The container that a file or folder lies in, and the path from there. Nil if it lies in none, or is one.
  package static func container(around path: String) -> (root: String, path: String)? {
    guard let whole = resolved(path), let root = HostContainer.root(around: whole) else { return nil }
    return (root, whole.relativePath(from: root))
  }

  package static func isFolder(_ path: String) -> Bool {
    var isFolder: ObjCBool = false
    return FileManager.default.fileExists(atPath: path, isDirectory: &isFolder) && isFolder.boolValue
  }

  /// The file or folder that a report's masked input stands for. Any other path is left as it is.
  package static func unmasked(_ path: String) throws -> String {
    guard path.unmaskedParts.count > 1, resolved(path) == nil else { return path }
    var found = [path.hasPrefix("/") ? "/" : "."]
    for part in path.pathParts {
      let pattern = PathPattern(masked: part)
      found = found.flatMap { folder in
        let isMasked = part.unmaskedParts.count > 1
        let names = isMasked ? (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? [] : [part]
        return names.filter { !isMasked || pattern.isWhole($0) }.map { folder == "/" ? "/\($0)" : "\(folder)/\($0)" }
      }
    }
    found = found.filter { resolved($0) != nil }.sorted()
    guard found.count <= 1 else { throw AuditError("\(path) is masked, and could be \(found.asChoices)") }
    return found.first ?? path
  }

  /// The way from `input` to `path`, if that lies in it. A link at its end is not followed.
  static func way(from input: String, to path: String) -> String? {
    let spellings = [
      (absolute(input), absolute(path)),
      (resolved(input), resolved(absolute(path).parentPath)?.appendingPath(absolute(path).lastPathPart)),
    ]
    for case (let root?, let whole?) in spellings where whole.pathParts.starts(with: root.pathParts) {
      return whole.relativePath(from: root)
    }
    return nil
  }

  private static func absolute(_ path: String) -> String {
    let start = path.hasPrefix("/") ? [] : FileManager.default.currentDirectoryPath.pathParts
    let parts = path.withoutDots.pathParts.reduce(start) { $1 == ".." ? $0.dropLast() : $0 + [$1] }
    return "/" + parts.joined(separator: "/")
  }

  private static func resolved(_ path: String) -> String? { Input.resolved(path) }
}

extension [String] {
  /// For a message: the first few, and how many more there are.
  var asChoices: String {
    let shown = prefix(8).map { "'\($0)'" }.joined(separator: ", ")
    return count > 8 ? "\(shown) and \((count - 8).grouped) more" : shown
  }
}
