import AtRestKit
import Foundation
import TestSupport
import Testing

@Suite struct ScanCommandTests {
  @Test func auditsTheSample() throws {
    let run = try Run("scan", sampleContainer, "--seeds", sampleSeeds, "--no-detect", "--format", "json")
    let report = try JSONDecoder().decode(Report.self, from: Data(run.output.utf8))
    #expect(run.status == 1)
    #expect(report.containers.map(\.id) == ["com.example.pocketledger"])
    #expect(
      report.findings.map { "\($0.severity) \($0.seed ?? "") \($0.state): \($0.location)" } == [
        "critical password live: session › PLSession.secret",
        "high card deleted: free space in page 4 › ZCARD.ZNUMBER (Card)",
        "high note live: ZEXPENSE.ZNOTE (row 2, Expense)",
        "high password live: POST https://api.example.com/v1/session › request body › gzip › pw",
        "medium email live: analyticsUser › hex › SHA-256 hash",
        "medium phone live: Contact.mobile (row 1)",
        "low email live: text in picture › line 3",
        "low phone live: line 3 › base64 (profile) › msisdn",
      ])
    #expect(report.gaps == [])
  }

  @Test func theTextReportIsMaskedAndPlainOffATerminal() throws {
    let run = try Run("scan", sampleContainer, "--seeds", sampleSeeds)
    #expect(run.output.contains("CRITICAL  The password is in UserDefaults"))
    #expect(run.output.contains("Not found      recovery-phrase"))
    #expect(!run.output.contains(samplePassword) && !run.output.contains("\u{1B}"))
    #expect(try Run("scan", sampleContainer, "--seeds", sampleSeeds, "--reveal").output.contains(samplePassword))
  }

  @Test(arguments: [
    (["--seed", "x=not-in-the-sample"], 0), (["--seed", "x=dupakorizemu"], 1),
    (["--seed", "x=dupakorizemu", "--fail-on", "critical"], 0), (["--seed", "x=dupakorizemu", "--expect", "x"], 0),
    (["--seed", "x=not-in-the-sample", "--expect", "x"], 2), ([], 2),
  ])
  func exitCodes(options: [String], status: Int) throws {
    #expect(try Run(program: Run.executable, ["scan", sampleContainer, "--no-detect"] + options).status == status)
  }

  @Test func readsSeedsFromStandardInput() throws {
    let run = try Run("scan", sampleContainer, "--seeds", "-", input: "export PASSWORD='\(samplePassword)'\r\n")
    #expect(run.output.contains(" PASSWORD      session › PLSession.secret"))
  }

  @Test(arguments: [
    (["--sede", "x=hidden-value"], "did you mean --seed?"), (["--seed", "hidden-value"], "NAME=VALUE"),
    (["--seed=x=hidden-value", "--format", "pdf"], "--format takes one of text, json"),
    (["--seed=x=hidden-value", "--jobs", "0"], "--jobs takes a whole number"), (["--seeds"], "--seeds needs a value"),
    (["--seeds", "/missing.json"], "/missing.json: no such file"),
  ])
  func usageErrorsSayWhatIsWrongWithoutRepeatingAValue(options: [String], message: String) throws {
    let run = try Run(program: Run.executable, ["scan", sampleContainer] + options)
    #expect(run.status == 2 && run.output.isEmpty)
    #expect(run.errors.contains(message) && !run.errors.contains("hidden-value"))
  }

  @Test func writesAReportThatOnlyItsOwnerCanRead() throws {
    let folder = try TemporaryFolder()
    #expect(try Run("scan", sampleContainer, "--seeds", sampleSeeds, "-o", folder["report.json"]).status == 1)
    #expect(try folder.read("report.json").hasPrefix("{"))
    #expect(try FileManager.default.attributesOfItem(atPath: folder["report.json"])[.posixPermissions] as? Int == 0o600)
    #expect(try FileManager.default.contentsOfDirectory(atPath: folder.path) == ["report.json"])
  }

  @Test func refusesToWriteIntoTheInput() throws {
    let folder = try TemporaryFolder(["a": [1]])
    let run = try Run("scan", folder.path, "--seed", "x=some-value", "-o", folder["report.txt"])
    #expect(run.status == 2 && run.errors.contains("never changed"))
  }
}
