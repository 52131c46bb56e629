import AtRestModel

extension Report {
  /// What each id stands for: the findings of an issue, or one finding. The start of an id will do, if only one has it.
  /// A control value's findings are no part of an issue here, nor those that are set aside beside open ones.
  package func findings(named ids: [String]) throws -> [(issue: Issue, findings: [Finding])] {
    let issues = issues
    return try ids.flatMap { typed in
      let id = typed.lowercased()
      guard id.count >= 4, id.allSatisfy(\.isHexDigit) else {
        throw AuditError("'\(typed)' is no id: give at least 4 hex digits of an issue's id or of a fingerprint")
      }
      let named = issues.filter { $0.id.hasPrefix(id) }.map { (issue: $0, findings: $0.counted) }
      let holders = issues.map { (issue: $0, findings: $0.findings.filter { $0.fingerprint.hasPrefix(id) }) }
        .filter { !$0.findings.isEmpty }
      let matches = (named.map(\.issue.id) + holders.flatMap(\.findings).map(\.fingerprint)).withoutRepeats
      guard !matches.isEmpty else { throw AuditError("no issue or finding has the id \(typed)") }
      guard matches.count == 1 else {
        throw AuditError("\(typed) is the start of several ids: \(matches.prefix(5).joined(separator: ", "))")
      }
      return named + holders
    }
  }
}
