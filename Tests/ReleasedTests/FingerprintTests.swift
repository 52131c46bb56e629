import AtRestKit
import Testing

/// Baselines and config files hold fingerprints, so a change to one turns a known finding into a new one.
@Suite struct FingerprintTests {
  @Test func everyFormatKeepsItsFingerprints() throws {
    let findings = try BuiltInputs.everyFormat().audit().findings
    let frozen = Set(try Release.text("fingerprints.tsv").split(separator: "\n").map { String($0.prefix(32)) })
    #expect(frozen.count > 70)
    let moved = frozen.subtracting(findings.map(\.fingerprint))
    #expect(moved.subtracting(findings.flatMap(\.formerFingerprints)) == [])
    // Only a row with a name of its own has a finer identity.
    let finer = findings.filter { !moved.isDisjoint(with: $0.formerFingerprints) }.map(\.location)
    #expect(finer.count == 2)
    #expect(finer.allSatisfy { $0.contains("users (ann)") || $0.contains("_default (user)") })
  }

  @Test func coarsePlacesAreNotNewAgainstTheirBaseline() throws {
    var report = try BuiltInputs.coarsePlaces().audit()
    let baseline = try Release.report("coarse-report.json")
    report.compare(withBaseline: baseline)
    #expect(Set(report.findings.map(\.seed)) == Set(baseline.findings.map(\.seed)))
    #expect(report.findings.filter { $0.baseline != .unchanged }.map(\.label) == [])
  }

  @Test func whatLaterReadersSeeIsNeitherNewNorFixed() throws {
    let report = try BuiltInputs.laterReaders().audit()
    let baseline = try Release.report("later-report.json")
    let diff = ReportDiff(from: baseline, to: report)
    #expect(baseline.findings.count > 12)
    #expect((diff.fixed + diff.notSearched).map(\.label) == [])
    #expect(diff.new.map(\.rule) == ["session-cookie"], "the release missed a session in a header that held a seed")
  }

  @Test func coarsePlacesStayAccepted() throws {
    var report = try BuiltInputs.coarsePlaces().audit()
    let warnings = report.warnings
    report.apply(try Configuration(contentsOfFile: Release.path("coarse-config.json")).accepted, today: "2026-01-01")
    #expect(report.findings.filter { $0.accepted == nil }.map(\.label) == [])
    #expect(report.warnings == warnings, "no entry is stale")
  }
}
