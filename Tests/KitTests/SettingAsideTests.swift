import AtRestKit
import Foundation
import TestSupport
import Testing

/// Accepted risks, false alarms, and findings that are left out.
struct SettingAsideTests {
  private let seeds = [Seed(name: "token", value: secret), Seed(name: "control", value: "Marigold-8812-heron")]

  private func scanned() throws -> Report {
    let files = ["Library/Caches/a": secret.bytes, "Documents/b": "Marigold-8812-heron".bytes]
    return try audit(files, seeds: seeds) { $0.expected = ["control"] }
  }

  private func accepting(asFalseAlarm: Bool) throws -> Report {
    var report = try scanned()
    var acceptance = Acceptance(
      fingerprint: try #require(report.findings.first { $0.seed == "token" }).fingerprint, reason: "Why")
    acceptance.isFalseAlarm = asFalseAlarm
    report.apply([acceptance], today: "2027-01-01")
    return report
  }

  @Test func anAcceptedRiskStillFailsItsTest() throws {
    let report = try accepting(asFalseAlarm: false)
    #expect(report.verdict() == .clean && report.checklist[0].status == .fail)
    #expect(ReportFormat.text.render(report).contains("Accepted       A token is in an unencrypted file"))
  }

  @Test func aFalseAlarmLeavesTheTotalsAndTheChecklist() throws {
    let saved = ReportFormat.json.render(try accepting(asFalseAlarm: true))
    let report = try JSONDecoder().decode(Report.self, from: Data(saved.utf8))
    #expect(report.checklist[0].status == .pass && report.seeds[0].findings == 0)
    #expect(ReportFormat.text.render(report).hasSuffix("\nNo issues\n"))
  }

  @Test(arguments: [true, false])
  func neitherOpensAnAlertOnGitHub(asFalseAlarm: Bool) throws {
    let sarif = ReportFormat.sarif.render(try accepting(asFalseAlarm: asFalseAlarm))
    let results = try #require(sarif.range(of: #""results""#))
    #expect(
      sarif[..<results.lowerBound].contains("token is stored")
        && !sarif[results.upperBound...].contains("token is stored"))
  }

  @Test(arguments: [
    (Omission(minSeverity: .critical), ChecklistItem.Status.fail),
    (Omission(skippedRules: ["stored-value"]), .notAssessed),
  ])
  func whatIsLeftOutIsNeitherAPassNorAFix(omission: Omission, status: ChecklistItem.Status) throws {
    let whole = try scanned()
    var filtered = whole
    filtered.omit(omission)
    let saved = try JSONDecoder().decode(Report.self, from: Data(ReportFormat.json.render(filtered).utf8))
    let report = try Report(merging: [saved])
    #expect(report.findings.map(\.seed) == ["control"] && report.verdict() == .clean)
    #expect(report.checklist[0].status == status && report.seeds[0].findings == 1)
    #expect(ReportDiff(from: whole, to: report).fixed.isEmpty && ReportDiff(from: report, to: whole).new.isEmpty)
    let text = ReportFormat.text.render(report)
    #expect(text.contains("Left out       1 finding") && !text.contains("Not found"))
    filtered.omit(nil)
    #expect(filtered == whole)
  }

  @Test func whatIsLeftOutOfOneAppBearsOnNoOther() throws {
    let folder = try TemporaryFolder([
      "a/Library/Preferences/com.example.a.plist": secret.bytes, "b/Library/Preferences/com.example.b.plist": [1],
    ])
    var report = try Audit(inputs: [folder["a"], folder["b"]], seeds: [seeds[0]]).run()
    report.omit(Omission(minSeverity: .critical))
    let page = ReportFormat.markdown.render(report)
    #expect(
      page.contains("besides 1 finding that is left out") && page.contains("| Not assessed |")
        && page.contains("leaves out:** token."))
    #expect(page.ranges(of: "**Failed").count == 1)
  }
}
