import AtRestKit
import Foundation
import TestSupport
import Testing

@Suite struct SavedReportTests {
  /// Worked out when a report is written, so their wording may change.
  private static let derivedNames: Set = ["version", "fix", "references", "readableBy", "showCommand", "checklist"]

  /// Every value of some JSON, by its path. Of a derived one, only that it is there.
  private func values(in json: Any, at path: String = "") -> [String: String] {
    var found: [String: String] = [:]
    if let object = json as? [String: Any] {
      for (name, member) in object {
        let place = "\(path)/\(name)"
        found.merge(Self.derivedNames.contains(name) ? [place: "derived"] : values(in: member, at: place)) { $1 }
      }
    } else if let list = json as? [Any] {
      found[path] = "\(list.count) items"
      for (index, item) in list.enumerated() { found.merge(values(in: item, at: "\(path)/\(index)")) { $1 } }
    } else {
      found[path] = "\(json)"
    }
    return found
  }

  private func values(inText text: String) throws -> [String: String] {
    values(in: try JSONSerialization.jsonObject(with: Data(text.utf8)))
  }

  /// As `report.json` was made.
  private func auditOfSample() throws -> Report {
    var audit = Audit(inputs: ["\(samplesPath)/container"], seeds: try Release.sampleSeeds())
    audit.evidence = ["\(samplesPath)/backup"]
    return try audit.run()
  }

  @Test(arguments: ["report.json", "full-report.json", "shard-1.json", "shard-2.json", "coarse-report.json"])
  func opensWhole(name: String) throws {
    let saved = try values(inText: Release.text(name))
    let again = try values(inText: ReportFormat.json.render(Release.report(name)))
    #expect(saved.filter { again[$0.key] != $0.value } == [:])
  }

  @Test func claimsNoSearchForEncryptedValuesWhenSavedAgain() throws {
    let report = try Release.report("full-report.json")
    let saved = ReportFormat.json.render(report)
    #expect(try values(inText: saved)["/opaque"] == "\(NSNull())")
    #expect(try JSONDecoder().decode(Report.self, from: Data(saved.utf8)) == report)
  }

  @Test(arguments: ReportFormat.all) func rendersInEveryFormat(format: ReportFormat) throws {
    #expect(format.render(try Release.report("report.json")).contains("Ledger.sqlite"))
  }

  @Test func shardsStillMerge() throws {
    let shards = try ["shard-1.json", "shard-2.json"].map(Release.report)
    let merged = try Report(merging: shards)
    #expect(merged.errors == [] && merged.shard == nil)
    #expect(Set(merged.findings.map(\.fingerprint)) == Set(shards.flatMap(\.findings).map(\.fingerprint)))
    #expect(throws: AuditError.self) { try Report(merging: [shards[0]]) }
  }

  @Test func asABaselineItLeavesNothingNewAndNothingFixed() throws {
    let (saved, current) = (try Release.report("report.json"), try auditOfSample())
    let diff = ReportDiff(from: saved, to: current)
    #expect(diff.new.map(\.label) == [])
    #expect((diff.fixed + diff.notSearched).map(\.label) == [])
    #expect(diff.unchanged.count == current.findings.count)
  }

  @Test func acceptedFindingsStayAccepted() throws {
    var report = try auditOfSample()
    let warnings = report.warnings
    #expect(report.verdict() == .findings)
    report.apply(try Configuration(contentsOfFile: Release.path("config.json")).accepted, today: "2026-01-01")
    #expect(report.findings.filter { $0.accepted == nil }.map(\.label) == [])
    #expect(report.warnings == warnings, "no entry is stale")
    #expect(report.verdict() == .clean)
  }
}
