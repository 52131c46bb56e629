import AtRestKit
import Foundation
import TestSupport
import Testing

@Suite struct SavedReportTests {
  private func read(_ json: String) throws -> Report {
    let folder = try TemporaryFolder(["report.json": json.bytes])
    return try withExtendedLifetime(folder) { try Report(contentsOfFile: folder["report.json"]) }
  }

  @Test func namesThatAreMissingOrUnknownAreTolerated() throws {
    let report = try read(
      """
      {"schemaVersion": 1, "later": {"a": 1}, "seeds": [{"name": "pw", "later": 2}], "gaps": [{"reason": "limit"}],
       "findings": [{"fingerprint": "f", "rule": "stored-value", "severity": "high", "path": "a", "seed": "pw", "x": []}]}
      """)
    #expect(report.findings.map(\.backup.status) == [.unknown] && report.seeds.map(\.findings) == [1])
    #expect(report.verdict() == .findings && report.gaps.count == 1)
  }

  @Test func aReportWithoutItsFindingsIsNotTakenForClean() {
    let error = #expect(throws: AuditError.self) { try read(#"{"schemaVersion": 1}"#) }
    #expect(error?.description.hasSuffix("the report is damaged at findings") == true)
  }

  @Test func foundationsCodersUseTheSameForm() throws {
    let report = try audit(["Documents/a": secret.bytes, "tmp/bad.gz": [0x1F, 0x8B, 8, 0, 9, 9, 9, 9]])
    #expect(try read(String(decoding: JSONEncoder().encode(report), as: UTF8.self)) == report)
    #expect(try JSONDecoder().decode(Report.self, from: Data(ReportFormat.json.render(report).utf8)) == report)
  }

  @Test(arguments: ["::error::x", "a ::error::x", "x##[error]", "##vso[task.complete]"])
  func noKeyBecomesACommandToACIRunner(key: String) throws {
    let report = try audit(["a.json": #"{"\#(key)": "\#(secret)"}"#.bytes])
    for format in ReportFormat.all {
      let text = format.render(report)
      #expect(!text.contains(" ::") && !text.contains("\n::") && !text.contains("##[") && !text.contains("##vso["))
    }
    #expect(try read(ReportFormat.json.render(report)).findings.map(\.location) == [key])
  }
}
