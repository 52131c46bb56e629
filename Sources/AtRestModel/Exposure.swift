/// Whether a fact was read from the input or reasoned from a rule.
public enum Basis: String, Sendable, Codable {
  case recorded, inferred
}

/// Whether a place reaches the device's backups, and what that answer rests on.
public struct BackupExposure: Sendable, Hashable, Codable {
  public enum Status: String, Sendable, Codable {
    case included, excluded, unknown
  }

  public var status: Status
  public var basis: Basis
  public var reason: String

  package init(_ status: Status, _ basis: Basis, _ reason: String) {
    self.status = status
    self.basis = basis
    self.reason = reason
  }
}

/// A Data Protection class, which decides when a file can be read.
public enum ProtectionClass: String, Sendable, Codable, CaseIterable {
  /// Readable whenever the device is running. Not named `none`, which Swift would confuse with `nil`.
  case unprotected = "none"
  case completeUntilFirstUserAuthentication
  case completeUnlessOpen
  case complete
  case unknown
}

/// The protection class of a place, and what that answer rests on.
public struct ProtectionExposure: Sendable, Hashable, Codable {
  /// `unknown` unless evidence records it.
  public var `class`: ProtectionClass
  /// The class that the file probably has, where none is recorded.
  public var expected: ProtectionClass?
  public var basis: Basis
  public var reason: String

  package init(_ class: ProtectionClass, expected: ProtectionClass? = nil, _ basis: Basis, _ reason: String) {
    self.class = `class`
    self.expected = expected
    self.basis = basis
    self.reason = reason
  }
}
