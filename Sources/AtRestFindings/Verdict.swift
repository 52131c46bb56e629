import AtRestModel

/// What a report means for a build. The raw value is the exit code of the `atrest` command.
public enum Verdict: Int32, Sendable {
  case clean = 0
  /// A finding is at or above the threshold.
  case findings = 1
  /// The audit could not be done as asked.
  case failed = 2
  /// Nothing was found, but something could not be searched.
  case incomplete = 3
}

extension Finding {
  /// Whether it asks for action, or why not.
  package enum Standing: String, Sendable, CaseIterable {
    case open, accepted, control
    case falseAlarm = "false-alarm"
  }

  package func standing(controls: Set<String>) -> Standing {
    if isFalseAlarm { return .falseAlarm }
    if hasSeed(in: controls) { return .control }
    return accepted == nil ? .open : .accepted
  }

  package func hasSeed(in names: Set<String>) -> Bool { seed.map(names.contains) ?? false }
}

extension Report {
  package var controlSeeds: Set<String> { Set(seeds.filter(\.expected).map(\.name)) }

  /// The findings that fail a run: those at or above a severity that are not known, accepted or a control value's.
  public func failingFindings(atOrAbove threshold: Severity = .low) -> [Finding] {
    Array(failing(atOrAbove: threshold))
  }

  private func failing(atOrAbove threshold: Severity) -> some Collection<Finding> {
    let controls = controlSeeds
    return findings.lazy.filter {
      $0.severity >= threshold && $0.baseline != .unchanged && $0.standing(controls: controls) == .open
    }
  }

  public func verdict(failingOn threshold: Severity = .low, allowingGaps: Bool = false) -> Verdict {
    if !errors.isEmpty { return .failed }
    if !failing(atOrAbove: threshold).isEmpty { return .findings }
    return !allowingGaps && gaps.contains(where: \.reason.failsRun) ? .incomplete : .clean
  }
}
