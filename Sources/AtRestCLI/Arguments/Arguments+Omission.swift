import AtRestKit
import AtRestSupport
import Foundation

extension Option {
  static let minSeverity = Option(
    "min-severity", "SEVERITY", choices: Severity.allCases.map(\.rawValue), help: "Leave out the findings below this")
  static let skipRule = Option(
    "skip-rule", "ID", repeatable: true, help: "Leave out the findings of a rule, as 'atrest rules' lists them")
}

extension Arguments {
  /// What the report is to leave out. Nil if neither option is given.
  func omission(detectors: [String]) throws -> Omission? {
    guard has(.minSeverity) || has(.skipRule) else { return nil }
    let known = (Rule.builtIn.map(\.id) + detectors).withoutRepeats
    let rules = all(.skipRule).flatMap { $0.components(separatedBy: ",") }.map {
      $0.trimmingCharacters(in: .whitespaces)
    }
    for rule in rules where !known.contains(rule) {
      let hint = rule.nearest(in: known).first.map { "did you mean '\($0)'?" } ?? "'atrest rules' lists them"
      throw AuditError("\(Option.skipRule.flag): there is no rule '\(rule)'; \(hint)")
    }
    return Omission(minSeverity: self[.minSeverity].flatMap(Severity.init) ?? .info, skippedRules: rules.withoutRepeats)
  }

  /// A run must not pass for want of a finding that `--fail-on` asks about.
  func listingWhatFails(_ omission: Omission?) -> Omission? {
    guard var omission, has(.failOn) else { return omission }
    omission.minSeverity = min(omission.minSeverity, failOn)
    return omission
  }
}
