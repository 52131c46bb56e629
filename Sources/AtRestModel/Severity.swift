/// How much a finding matters.
public enum Severity: String, Sendable, Codable, CaseIterable, Comparable {
  case info, low, medium, high, critical

  private var rank: Int { Self.allCases.firstIndex(of: self) ?? 0 }

  public static func < (left: Severity, right: Severity) -> Bool { left.rank < right.rank }

  /// One step worse, where there is one.
  package var raised: Severity { Self.allCases[min(rank + 1, Self.allCases.count - 1)] }
  package var lowered: Severity { Self.allCases[max(rank - 1, 0)] }
}
