import AtRestReading
import Foundation

/// A shell pattern for paths from a container's root. `*` also crosses slashes, and a folder takes all below it.
struct PathPattern {
  let text: String
  private let glob: String

  init(_ text: String) {
    self.text = text
    glob = text.withoutDots
  }

  /// The pattern for a path out of a report, in which each `‹name›` or `…` stands for whatever was masked.
  init(masked path: String) {
    self.init(Self.glob(masked: path))
  }

  static func glob(masked path: String) -> String {
    path.unmaskedParts.map { $0.map { "*?[\\".contains($0) ? "\\\($0)" : String($0) }.joined() }.joined(separator: "*")
  }

  func isWhole(_ path: String) -> Bool { fnmatch(glob, path, 0) == 0 }
  func covers(_ path: String) -> Bool { isWhole(path) || fnmatch(glob + "/*", path, 0) == 0 }
}

extension String {
  /// The path without a `./`, or a slash at either end.
  var withoutDots: String { pathParts.filter { $0 != "." }.joined(separator: "/") }

  /// What stands before, between and after the parts that a report has masked.
  var unmaskedParts: [String] {
    split(separator: /(?:‹[^›]*›|…)+/.matchingSemantics(.unicodeScalar), omittingEmptySubsequences: false)
      .map(String.init)
  }
}
