import AtRestReading
import AtRestSupport

/// Picks files by shell patterns, each of which may fit a name, a folder's name, or a path from a container's root.
package struct PathFilter: Sendable {
  private let included: [PathPattern]
  private let excluded: [PathPattern]

  /// With nothing included, everything is.
  package init(including included: [String] = [], excluding excluded: [String] = []) {
    self.included = included.map { PathPattern($0) }
    self.excluded = excluded.map { PathPattern($0) }
  }

  func admits(_ path: String) -> Bool { (included.isEmpty || Self.fits(included, path)) && !excludes(path) }

  /// A store is read whole, so it is enough that a sidecar is asked for.
  func admits(_ store: Store) -> Bool { !excludes(store.path) && store.entries.contains { admits($0.path) } }

  func excludes(_ path: String) -> Bool { Self.fits(excluded, path) }

  private static func fits(_ patterns: [PathPattern], _ path: String) -> Bool {
    patterns.contains { $0.covers(path) || path.pathParts.contains(where: $0.isWhole) }
  }
}
