import AtRestFindings
import AtRestModel

/// An issue as the report tells it. Where there are too many to read, those with one fix are told together.
struct WriteUp {
  /// Worst first, and never empty.
  let issues: [Report.Issue]
  /// Counted through the whole report.
  var number = 0

  /// Grouped no more than it takes to stay within `limit`. There are only so many fixes, so the last step has an end.
  static func all(of issues: [Report.Issue], atMost limit: Int) -> [WriteUp] {
    var groups = issues.map { [$0] }
    if groups.count > limit { groups = issues.grouped { [$0.severity.rawValue, $0.fix, $0.title] } }
    if groups.count > limit { groups = issues.grouped { [$0.severity.rawValue, $0.fix] } }
    return groups.map { WriteUp(issues: $0) }
  }

  var lead: Report.Issue { issues[0] }
  var anchor: String { "issue-\(number)" }
  var findings: [Finding] { issues.flatMap(\.findings) }

  var title: String {
    issues.count == 1 ? lead.title : "\(lead.title), and \((issues.count - 1).counting("similar issue"))"
  }

  /// How it stands against the baseline, with a space before it.
  var mark: Phrase {
    let marks = Set(findings.map(\.baseline))
    if marks.contains(.new) { return " \(Phrase(.badge("New", tone: "new")))" }
    return marks.contains(.unchanged) ? " \(Phrase(.badge("Known", tone: "known")))" : ""
  }

  /// Its files, each with a finding that says which container it is in.
  var files: [(path: String, finding: Finding)] { issues.flatMap { issue in issue.paths.map { ($0, issue.worst) } } }

  /// The worst of each value comes first, so that a long list that is cut short still has them all.
  var places: [(name: String, finding: Finding)] {
    let byName = issues.flatMap(\.parts).grouped(by: \.name).map { parts in
      parts.flatMap { part in part.findings.map { (name: part.name, finding: $0) } }
    }
    return byName.map { $0[0] } + byName.flatMap { $0.dropFirst() }
  }

  var pictures: [Block] {
    let shown = findings.filter { $0.thumbnail != nil }.grouped(by: \.thumbnail).prefix(4)
    return shown.map { .picture($0[0].thumbnail ?? "", caption: String($0[0].path.split(separator: "/").last ?? "")) }
  }
}
