/// Something in the input that could not be searched in full.
public struct Gap: Sendable, Hashable, Codable {
  public enum Reason: String, Sendable, Codable, CaseIterable {
    /// The file or folder could not be opened or read.
    case unreadable
    /// An index lists the file, but it is not there.
    case missing
    /// Decoding stopped at a limit on depth, size or work.
    case limit
    /// The raw bytes were searched, but the format was not understood.
    case damaged
    case encrypted
    case unsupported

    /// Whether such a gap stops a run from counting as clean.
    public var failsRun: Bool { self == .unreadable || self == .missing || self == .limit }
  }

  public var input: String
  public var container: String
  public var path: String
  public var reason: Reason
  public var detail: String
  /// The ids of the checklist's tests that it holds back. Nil for all.
  public var tests: [String]?

  package init(input: String, container: String, path: String, reason: Reason, detail: String) {
    self.input = input
    self.container = container
    self.path = path
    self.reason = reason
    self.detail = detail
  }
}
