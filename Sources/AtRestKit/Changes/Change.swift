/// One difference between two copies: a value, or a whole file.
package struct Change: Sendable {
  package enum Kind: String, Sendable {
    case added, removed, changed, unchanged
  }

  package var kind: Kind
  /// Empty for a whole file.
  package var location = ""
  /// The new value, or the old one if it was removed. For a whole file, its format and size.
  package var value: String
  /// What a changed value was.
  package var before: String?
  /// Whether the old value is still among the later copy's deleted data.
  package var isRecoverable = false
}

/// Receives the differences between two copies, a file at a time.
package protocol ChangeReceiver: AnyObject {
  /// `hasStructure` is false for plain text and for bytes that nothing decodes.
  func start(file path: String, in container: String, hasStructure: Bool)
  /// Returns whether the values are wanted too, if it is a whole file that was added or is unchanged.
  func receive(file change: Change) -> Bool
  func receive(value change: Change)
  func receive(_ problem: FileProblem)
}
