import AtRestModel

/// A finding that a team has decided to live with.
public struct Acceptance: Sendable, Hashable {
  public var fingerprint: String
  public var reason: String
  /// The last day on which it holds, as `YYYY-MM-DD`.
  public var expires: String?
  /// Whether the finding is no leak at all, rather than a risk.
  public var isFalseAlarm = false
  /// Whether it holds only for as long as the finding is transient.
  public var isTransient = false

  public init(fingerprint: String, reason: String, expires: String? = nil) {
    self.fingerprint = fingerprint
    self.reason = reason
    self.expires = expires
  }
}

extension Report {
  /// Marks the accepted findings, which then fail no run, and warns of entries that have expired or match nothing.
  /// `today` is written as `YYYY-MM-DD`.
  public mutating func apply(_ acceptances: [Acceptance], today: String) {
    guard !acceptances.isEmpty else { return }
    var indexes: [String: [Int]] = [:]
    for (index, finding) in findings.enumerated() {
      for name in Set([finding.fingerprint] + finding.formerFingerprints) { indexes[name, default: []].append(index) }
    }
    for acceptance in acceptances {
      let named = indexes[acceptance.fingerprint] ?? []
      let matches = named.filter { !acceptance.isTransient || findings[$0].concerns.contains(.transient) }
      let hasExpired = acceptance.expires.map { $0 < today } ?? false
      for index in matches {
        findings[index].accepted = hasExpired ? nil : acceptance.reason
        findings[index].isFalseAlarm = !hasExpired && acceptance.isFalseAlarm
      }
      // Another shard may have the finding, and only a watch can have a transient one.
      let wouldShow = shard == nil && (!acceptance.isTransient || isOfWatch)
      if matches.count < named.count {
        warnings.append("accepted finding \(acceptance.fingerprint) was transient, but now stays, and counts again")
      } else if matches.isEmpty && wouldShow {
        warnings.append("accepted finding \(acceptance.fingerprint) is stale: nothing matches it any more")
      } else if hasExpired && !matches.isEmpty {
        let isKnown = matches.allSatisfy { findings[$0].baseline == .unchanged }
        let outcome = isKnown ? "but the baseline has it" : "and counts again"
        warnings.append("accepted finding \(acceptance.fingerprint) expired on \(acceptance.expires ?? ""), \(outcome)")
      }
    }
    countFindingsOfSeeds()
    warnings = warnings.withoutRepeats
  }
}
