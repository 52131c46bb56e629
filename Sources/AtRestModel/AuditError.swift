/// Why an audit, or a part of one, could not be done as asked. The message names the file and the cause.
public struct AuditError: Error, Sendable, Hashable, CustomStringConvertible {
  public let description: String

  package init(_ description: String) {
    self.description = description
  }
}
