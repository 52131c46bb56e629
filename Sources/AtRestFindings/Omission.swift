import AtRestModel

/// The findings that a report leaves out on request. They are kept, so that their absence never reads as a pass or a fix.
public struct Omission: Sendable, Hashable, Codable {
  /// The lowest severity that is reported.
  public var minSeverity: Severity
  /// The ids of the rules that are not reported.
  public var skippedRules: [String]
  public package(set) var findings: [Finding] = []

  public init(minSeverity: Severity = .info, skippedRules: [String] = []) {
    self.minSeverity = minSeverity
    self.skippedRules = skippedRules
  }

  /// Such as "3 findings below medium or of the rule jwt". Nil if nothing was left out.
  package var summary: String? {
    guard !findings.isEmpty else { return nil }
    let skipped = skippedRules.filter { rule in findings.contains { $0.rule == rule } }
    let reasons = [
      findings.contains { !skippedRules.contains($0.rule) } ? "below \(minSeverity.rawValue)" : nil,
      skipped.isEmpty ? nil : "of the \(skipped.count == 1 ? "rule" : "rules") \(skipped.joined(separator: ", "))",
    ]
    let count = findings.count == 1 ? "1 finding" : "\(findings.count) findings"
    return "\(count) \(reasons.compactMap { $0 }.joined(separator: " or "))"
  }
}

extension Report {
  /// With those that are left out.
  package var allFindings: [Finding] { omitted.map { findings + $0.findings } ?? findings }

  /// The report with nothing left out.
  package var whole: Report {
    var report = self
    report.omit(nil)
    return report
  }

  /// Moves the findings that are too mild or of a skipped rule to `omitted`, and brings any others back.
  /// A control value's stay, since they show that the test ran.
  public mutating func omit(_ omission: Omission?) {
    guard omission != nil || omitted != nil else { return }
    let controls = controlSeeds
    let byOmission = Dictionary(grouping: allFindings.sorted(by: Finding.precedes)) { finding in
      guard let omission, !finding.hasSeed(in: controls) else { return false }
      return finding.severity < omission.minSeverity || omission.skippedRules.contains(finding.rule)
    }
    findings = byOmission[false] ?? []
    omitted = omission
    omitted?.findings = byOmission[true] ?? []
  }
}
