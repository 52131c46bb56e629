import AtRestModel

/// A file that a test run wrote.
public struct FileChange: Sendable, Hashable, Codable {
  public enum Kind: String, Sendable, Codable {
    case created, changed
  }

  public var container: String
  public var path: String
  public var change: Kind

  package init(container: String, path: String, change: Kind) {
    self.container = container
    self.path = path
    self.change = change
  }
}

/// A file that a test run deleted.
public struct DeletedFile: Sendable, Hashable, Codable {
  public var container: String
  public var path: String

  package init(container: String, path: String) {
    self.container = container
    self.path = path
  }
}

/// A file that was left out of the audit on request.
public struct Exclusion: Sendable, Hashable, Codable {
  public var container: String
  public var path: String
  public var pattern: String
  /// The ids of the checklist's tests that it holds back. Nil for all.
  public var tests: [String]?

  package init(container: String, path: String, pattern: String) {
    self.container = container
    self.path = path
    self.pattern = pattern
  }
}
