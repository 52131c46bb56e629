import AtRestModel

/// Why some bytes could not be read or understood. It becomes a gap, so it never quotes content.
package struct ReadError: Error, Hashable, Sendable, CustomStringConvertible {
  package let reason: Gap.Reason
  package let description: String

  package init(_ reason: Gap.Reason, _ description: String) {
    self.reason = reason
    self.description = description
  }

  package static func damaged(_ description: String) -> ReadError { ReadError(.damaged, description) }

  /// Any error as one that can be listed.
  package init(_ error: any Error) {
    self = error as? ReadError ?? (error as? BudgetExceeded)?.cause ?? ReadError(.unreadable, "\(error)")
  }
}

/// Ends the decoding of a whole store. Readers let it pass: they catch `ReadError` only.
package struct BudgetExceeded: Error {
  let cause: ReadError
}
