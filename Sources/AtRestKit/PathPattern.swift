import AtRestReading
import Foundation

/// A shell pattern for paths from a container's root. `*` also crosses slashes, and a folder takes all below it.
struct PathPattern {
  let text: String
  private let glob: String

  init(_ text: String) {
    self.text = text
    glob = text.pathParts.filter { $0 != "." }.joined(separator: "/")
  }

  /// The pattern for a path out of a report, in which each `‹name›` stands for whatever was masked.
  init(masked path: String) {
    let escaped = path.map { "*?[\\".contains($0) ? "\\\($0)" : String($0) }.joined()
    self.init(escaped.replacing(/‹[^›]*›/, with: "*"))
  }

  func isWhole(_ path: String) -> Bool { fnmatch(glob, path, 0) == 0 }
  func covers(_ path: String) -> Bool { isWhole(path) || fnmatch(glob + "/*", path, 0) == 0 }
}
