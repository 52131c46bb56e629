/// A file, a value or a column that looks encrypted, and that no key opened. It fails no run.
public struct OpaquePlace: Sendable, Hashable {
  public var input: String
  public var container: String
  public var path: String
  /// Of its first value. Empty for a whole file.
  public var location: String
  /// Of all its values.
  public var bytes: Int
  public var values = 1
  /// What its header says it is, such as `RNCryptor`. Most ciphers write none.
  public var format: String?
  /// Whether a bound ended the search for its key while there were still candidates.
  public var isSearchCutShort = false

  package init(input: String, container: String, path: String, location: String, bytes: Int) {
    self.input = input
    self.container = container
    self.path = path
    self.location = location
    self.bytes = bytes
  }

  static func precedes(_ left: Self, _ right: Self) -> Bool {
    (left.input, left.container, left.path, left.location) < (right.input, right.container, right.path, right.location)
  }
}
