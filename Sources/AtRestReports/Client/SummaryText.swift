import AtRestFindings
import AtRestModel

/// Three sentences: how many issues there are, which is the worst, and how far the result reaches.
struct SummaryText {
  let report: Report
  let chapters: [AppChapter]

  var block: Block { .paragraph("\(total) \(worst) \(reach)") }

  private var issues: [Report.Issue] { chapters.flatMap(\.share.issues) }
  private var apps: [AppShare] {
    chapters.count == 1 ? [chapters[0].share] : chapters.map(\.share).filter { $0.main != nil }
  }

  private var total: Phrase {
    guard !report.containers.isEmpty || !report.findings.isEmpty else { return "Nothing could be examined." }
    let issues = issues
    let accepted = chapters.flatMap(\.share.accepted).count
    let omitted = report.omitted?.findings.count ?? 0
    let others = [
      accepted == 0 ? nil : accepted.counting("accepted risk"),
      omitted == 0 ? nil : omitted.counting("finding that is left out", "findings that are left out"),
    ].compactMap { $0 }
    let aside = others.isEmpty ? "" : ", besides \(others.listed())"
    guard !issues.isEmpty else {
      return "The assessment found \(strong: "no issue") in what could be examined\(aside)."
    }
    let severities = issues.sorted { $0.severity > $1.severity }.grouped(by: \.severity)
    let counts = severities.map { "\($0.count.grouped) \($0[0].severity.rawValue)" }.listed()
    let rating = issues.count == 1 ? issues[0].severity.rawValue : counts
    let new = issues.count { $0.findings.contains { $0.baseline == .new } }
    let hasBaseline = report.findings.contains { $0.baseline != nil }
    let change = hasBaseline ? ", with \(new == 0 ? "none" : new.grouped) new since the earlier assessment" : ""
    return "The assessment found \(strong: issues.count.counting("issue")) (\(rating))\(spread)\(change)\(aside)."
  }

  private var spread: String {
    guard chapters.count > 1 else { return "" }
    let count = apps.count { !$0.issues.isEmpty }
    guard count > 0 else { return " outside the apps" }
    let isOutside = chapters.contains { $0.share.main == nil && !$0.share.issues.isEmpty }
    return " in \(count.grouped) of \(apps.count.grouped) apps" + (isOutside ? " and outside them" : "")
  }

  private var worst: String {
    let leads = chapters.compactMap { chapter in chapter.share.issues.first.map { (issue: $0, app: chapter.name) } }
    guard let (issue, app) = leads.max(by: { $0.issue.severity < $1.issue.severity }) else { return testValues }
    let issues = issues
    let backedUp = issues.count { $0.findings.contains { $0.backup.status == .included } }
    guard issues.count > 1 else { return issue.title + (backedUp > 0 ? ", where backups reach it." : ".") }
    let owner = chapters.count > 1 ? " (\(app))" : ""
    let reach = backedUp == 1 ? "1 issue reaches" : "\(backedUp.grouped) issues reach"
    return "The most serious is “\(issue.title)”\(owner)\(backedUp > 0 ? ", and \(reach) the user's backups" : "")."
  }

  private var testValues: String {
    let seeds = report.seeds.filter { !$0.expected }
    guard !seeds.isEmpty else { return "No test values were supplied, so what a user enters was not traced." }
    let found = seeds.count { $0.findings > 0 }
    let start = "Of \(seeds.count.counting("test value")),"
    guard found > 0 else { return "\(start) none was found." }
    let sought = Set(seeds.map(\.name))
    if report.allFindings.allSatisfy({ !$0.hasSeed(in: sought) || $0.isProperlyEncrypted }) {
      return "\(start) \(found.grouped) turned up, but only in data that is properly encrypted."
    }
    return "\(start) \(found.grouped) turned up, but in no place that is listed as an open issue."
  }

  private var reach: String {
    let statuses = apps.flatMap(\.checklist).map(\.status)
    let failed = statuses.count { $0 == .fail }
    let passed = statuses.count { $0 == .pass }
    let open = statuses.count - failed - passed
    let number = { (count: Int) in count == 0 ? "none" : count.grouped }
    let tests = "\(statuses.count.grouped) storage tests" + (apps.count > 1 ? " across the apps" : "")
    let outcome = "\(number(failed)) failed, \(number(passed)) passed and \(number(open)) could not be settled"
    if !report.errors.isEmpty { return "Of \(tests), \(outcome), and the assessment is incomplete\(shut)." }
    let isPartial = !report.gaps.isEmpty || !report.exclusions.isEmpty
    return "Of \(tests), \(outcome) from this material\(isPartial ? ", not all of which was searched" : "")\(shut)."
  }

  private var shut: String {
    let places = report.opaque.count.counting("place that looks encrypted was", "places that look encrypted were")
    return report.opaque.isEmpty ? "" : "; \(places) not opened"
  }
}
