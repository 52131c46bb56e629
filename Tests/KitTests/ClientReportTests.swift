import AtRestKit
import TestSupport
import Testing

@Suite struct ClientReportTests {
  private let other = "Juniper9083osprey"
  private var seeds: [Seed] { [Seed(name: "token", value: secret), Seed(name: "other", value: other)] }

  private func markdown(_ report: Report) -> String { ReportFormat.markdown.render(report) }

  /// From a heading to the next one of its level.
  private func section(_ title: String, of report: Report) -> String {
    markdown(report).split(separator: "\n## ").first { $0.hasPrefix(title + "\n") }.map(String.init) ?? ""
  }

  private func headings(of report: Report) -> [Substring] {
    markdown(report).split(separator: "\n").filter { $0.hasPrefix("## ") }.map { $0.dropFirst(3) }
  }

  @Test func theSampleReadsAsAReport() throws {
    let samples = try SeedsFile(path: "\(samplesPath)/seeds.json").seeds
    var report = try audit(path: "\(samplesPath)/container", seeds: samples) { $0.hashesInputs = true }
    report.title = "Ledger 4.2"
    report.date = "2031-05-06"
    #expect(markdown(report).hasPrefix("# Ledger 4.2\n") && markdown(report).contains("**Date:** 2031-05-06"))
    #expect(headings(of: report).prefix(3) == ["Scope", "Summary", "Issues"])
    #expect(section("Scope", of: report).contains("| container | `\(report.inputs[0].sha256)` |"))
    let summary = section("Summary", of: report).split(separator: "\n")[1]
    #expect(summary.split(separator: ". ").count == 3)
    let page = ReportFormat.html.render(report)
    for issue in report.issues where issue.severity > .info {
      #expect([issue.title, issue.impact, issue.shortID].allSatisfy(section("Issues", of: report).contains))
      #expect(page.contains(issue.shortID) && page.contains(issue.path))
    }
    #expect(section("Where each value is", of: report).contains("authorization token (detected)"))
    #expect(section("What was not assessed", of: report).split(separator: "\n").count == 2)
  }

  @Test func aReportWithoutHashesSaysSo() throws {
    #expect(markdown(try audit(["Documents/a": secret.bytes])).contains("No hashes were recorded."))
  }

  @Test func whatIsSetAsideIsOutOfTheTotals() throws {
    let files = ["a", "b", "c"].map { ("Documents/\($0)", secret.bytes) } + [("Documents/control", other.bytes)]
    var report = try audit(Dictionary(uniqueKeysWithValues: files), seeds: seeds) { $0.expected = ["other"] }
    for index in report.findings.indices {
      let path = report.findings[index].path
      report.findings[index].accepted = ["Documents/a": "Test account only", "Documents/b": "No token"][path]
      report.findings[index].isFalseAlarm = path == "Documents/b"
      report.findings[index].baseline = .new
    }
    #expect(section("Summary", of: report).contains("**1 issue**"))
    #expect(section("Issues", of: report).contains("Documents/c") && section("Issues", of: report).contains("**New**"))
    #expect(["Documents/a", "Test account only"].allSatisfy(section("Accepted risks", of: report).contains))
    #expect(!markdown(report).contains("Documents/b") && !markdown(report).contains("Documents/control"))
    #expect(section("Scope", of: report).contains("1 false alarm"))
  }

  @Test func aSnapshotIsAnObservationWithAPictureOnlyWhenRevealing() throws {
    let masked = try audit(path: "\(samplesPath)/container")
    #expect(
      section("Observations", of: masked).contains("screen") && !ReportFormat.html.render(masked).contains("<img"))
    let revealed = try audit(path: "\(samplesPath)/container") { $0.reveals = true }
    #expect(ReportFormat.html.render(revealed).contains("src=\"data:image/png;base64,iVBOR"))
  }

  @Test func aValueIsNotStoredOnlyWithProof() throws {
    #expect(markdown(try audit(["Documents/a": secret.bytes], seeds: seeds)).contains("**Not stored:** other."))
    let unused = markdown(try audit(["Documents/a": [1]], seeds: seeds))
    #expect(unused.contains("**Not ruled out:** token and other.") && !unused.lowercased().contains("not stored"))
  }

  @Test func inABatchTheWorstAppIsFirstAndEachHasItsOwnChecklist() throws {
    var files = [
      "b/Documents/x": secret.bytes, "c/tmp/x": secret.bytes, "a/Documents/x": [1], "notes.txt": other.bytes,
    ]
    for name in ["a", "b", "c"] { files["\(name)/\(metadataName)"] = metadata("com.example.\(name)") }
    files["c/tmp/bad.gz"] = [0x1F, 0x8B, 8, 0, 9, 9, 9, 9]
    let report = try audit(files, seeds: seeds)
    #expect(
      headings(of: report).dropFirst(2).prefix(4) == [
        "com.example.b", "com.example.c", "com.example.a", "Outside the apps",
      ])
    #expect(["**Passed:** Keys", "**Not stored:** other"].allSatisfy(section("com.example.b", of: report).contains))
    #expect(section("com.example.c", of: report).contains("**Not ruled out:** other"))
    let unused = section("com.example.a", of: report)
    #expect(!unused.contains("Passed") && !unused.contains("Failed") && unused.contains("Not assessed"))
  }

  @Test func manyIssuesAreToldTogetherAndTheirPlacesCounted() throws {
    let names = (0..<100).map { "Documents/page\($0 / 10)/note\($0 % 10).txt" }
    let report = try audit(Dictionary(uniqueKeysWithValues: names.map { ($0, secret.bytes) }))
    let issues = section("Issues", of: report)
    #expect(section("Summary", of: report).contains("**100 issues**") && issues.contains("and 99 similar issues"))
    #expect(issues.contains("The JSON report has 88 more places.") && issues.ranges(of: "\n### ").count == 1)
  }

  @Test func aLargeBatchTellsItsLastAppsBriefly() throws {
    var files: [String: [UInt8]] = [:]
    for app in 0..<44 {
      files["\(app)/\(metadataName)"] = metadata("com.example.app\(app)")
      for note in 0..<10 where app < 21 { files["\(app)/Documents/note\(note)"] = secret.bytes }
    }
    let report = try audit(files)
    let text = markdown(report)
    #expect(text.contains("**210 issues**") && text.ranges(of: "**Impact:**").count == 50)
    #expect(text.ranges(of: "| `note9` |").count == 21 && text.ranges(of: "### Checklist").count == 22)
    #expect(section("23 apps in which nothing was found", of: report).contains("com.example.app34"))
  }

  @Test func manySeedsKeepTheGridShort() throws {
    let seeds = (0..<80).map { Seed(name: "seed\($0)", value: Array("value \($0)".utf8).base64 + "Qz7\($0)w") }
    let report = try audit(["Documents/a": seeds.prefix(30).map(\.value).joined(separator: "\n").bytes], seeds: seeds)
    let grid = section("Where each value is", of: report)
    #expect(grid.contains("10 more test values") && grid.contains("and 45 more."))
  }

  @Test func textFromTheInputStaysTextAndNothingIsLoaded() throws {
    let hostile = "<img src=x onerror=f()>|`[a](b)"
    var report = try audit(["Documents/a|b.json": #"{"\#(hostile)": "\#(secret)"}"#.bytes])
    report.title = hostile
    report.containers[0].appName = hostile
    let page = ReportFormat.html.render(report)
    #expect(!page.contains("<img") && !page.contains("://") && page.contains("default-src 'none'"))
    #expect(!markdown(report).contains("<img") && !markdown(report).contains("[a](b)"))
    #expect(section("Summary", of: report).contains(#"| a\|b.json |"#))
  }

  @Test(arguments: [
    ("appears to be a Realm (unpack it, then --key-file)", "appears to be a Realm"),
    ("b: the backup is encrypted; give its password with --password-file or ATREST_X", "b: the backup is encrypted"),
    ("No seed was found. Add a control value (--expect), or --before.", "No seed was found."),
    ("seed 'a' is common; 'atrest seeds' makes distinctive ones", "test value 'a' is common"),
    ("--jobs is too high", "an option is too high"),
    ("/srv/Client X/a.zip: no such file", "a.zip: no such file"),
    ("Client X/phone/: no such file", "phone: no such file"),
    ("../../x/seeds.env, lines 3, 4: it has spaces", "seeds.env, lines 3, 4: it has spaces"),
    ("Passed over, since it holds only other apps: /srv/a b/dump (--everywhere).", "only other apps: dump."),
    ("its paths are like /Users/wren/Library/a.db", "its paths are like a.db"),
    ("seed 'POST /v1/login: pw' is short", "test value 'POST /v1/login: pw' is short"),
  ])
  func aMessageLosesItsOptionsAndPaths(message: String, shown: String) throws {
    var report = try audit(["Documents/a": secret.bytes])
    if message.hasPrefix("Passed") { report.notes = [message] } else { report.errors = [message] }
    #expect(markdown(report).contains(" \(shown)\n"))
    #expect(markdown(report).contains("This assessment is incomplete") == !report.errors.isEmpty)
    #expect(!ReportFormat.html.render(report).contains("--"))
  }
}
