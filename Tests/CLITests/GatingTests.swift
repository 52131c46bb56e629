import AtRestKit
import Foundation
import TestSupport
import Testing

@Suite struct GatingTests {
  private let folder: TemporaryFolder

  init() throws {
    folder = try TemporaryFolder([
      "app/Documents/it's Tamarind4471kestrel.json": #"{"k": "Tamarind4471kestrel", "ref": "ACME-48271930"}"#.bytes,
      "app/tmp/junk": [1], "ci/seeds.env": "TOKEN=Tamarind4471kestrel".bytes,
    ])
  }

  private func run(_ arguments: String) throws -> Run { try Run(shell: "cd '\(folder.path)' && $ATREST \(arguments)") }

  @Test func oneScanWritesSeveralFormatsAndServesAsABaseline() throws {
    #expect(try run("scan app --seeds ci/seeds.env -o r.json -o r.html -o r.sarif -o r.md").status == 1)
    #expect(
      try ["r.json", "r.html", "r.sarif", "r.md"].map { try folder.read($0).prefix(5) } == [
        "{\n  \"", "<!DOC", "{\n  \"", "# app",
      ])
    #expect(try run("report r.json -f html").output == folder.read("r.html"))
    #expect(try run("scan app --seeds ci/seeds.env --baseline r.json").status == 0)

    try folder.write("app/tmp/new", "Tamarind4471kestrel".bytes)
    #expect(try run("scan app --seeds ci/seeds.env --baseline r.json -o s.json").status == 1)
    let diff = try run("diff r.json s.json")
    #expect(diff.status == 1 && diff.output.hasSuffix("1 new, 0 fixed, 2 unchanged\n"))
    #expect(try run("diff s.json r.json").status == 0)
  }

  @Test func aFindingsCommandShowsItAgainThoughItsPathIsMasked() throws {
    _ = try run("scan app --seeds ci/seeds.env -o r.json")
    let finding = try #require(Report(contentsOfFile: folder["r.json"]).findings.first { $0.location == "k" })
    #expect(
      try run(String(finding.showCommand.dropFirst("atrest ".count))).output.contains("> k = Tamarind4471kestrel\n"))
  }

  @Test func aConfigFileAcceptsFindingsExcludesPathsAndSetsDefaults() throws {
    _ = try run("scan app --seeds ci/seeds.env -o r.json")
    let accepted = try Report(contentsOfFile: folder["r.json"]).findings.map {
      #"{"fingerprint": "\#($0.fingerprint)", "reason": "agreed"}"#
    }
    let config =
      #"{"options": {"seeds": "seeds.env", "format": "json"}, "exclude": ["tmp"], "accept": [\#(accepted.joined(separator: ","))]}"#
    try folder.write("ci/atrest.json", config.bytes)
    let configured = try run("scan app --config ci/atrest.json")
    #expect(
      configured.status == 0 && configured.output.contains(#""accepted": "agreed""#)
        && configured.output.contains("tmp/junk"))
    #expect(try run("scan app --config ci/atrest.json --format text").output.contains("No issues; 2 accepted"))

    try folder.write(".atrest.json", #"{"options": {"fail-on": "critical"}}"#.bytes)
    #expect(try ["", "--no-config"].map { try run("scan app --seeds ci/seeds.env \($0)").status } == [0, 1])
  }

  @Test(arguments: [
    (#"{"exlude": []}"#, #"line 1: unknown name "exlude"; did you mean "exclude"?"#),
    ("{\"options\":\n{\"fail-on\": \"hi\"}}", "line 2: --fail-on takes one of"),
    (#"{"options": {"reveal": true}}"#, "no option that a config file can set"),
    (#"{"accept": [{"fingerprint": "0123456789abcdef0123456789abcdef"}]}"#, #""reason" is missing"#),
    (
      #"{"accept": [{"fingerprint": "0123456789abcdef0123456789abcdef", "reason": "x", "expires": "2027-02-30"}]}"#,
      "YYYY-MM-DD"
    ),
  ])
  func aFaultInTheConfigFileIsNamed(config: String, message: String) throws {
    try folder.write("c.json", config.bytes)
    let run = try run("scan app --config c.json")
    #expect(run.status == 2 && run.errors.contains("c.json") && run.errors.contains(message))
  }

  @Test func usersOwnDetectorsRunTheirExamplesFirst() throws {
    let detector = #"[{"id": "acme", "anchors": ["ACME-"], "pattern": "ACME-\\d{8}", "examples": ["ACME-00000001"]}]"#
    try folder.write("d.json", detector.bytes)
    #expect(try run("scan app --detectors d.json").output.contains("HIGH      A match of 'acme' is in"))
    #expect(try run("rules --detectors d.json").output.contains("acme"))
    try folder.write("d.json", detector.replacing("00000001", with: "1").bytes)
    #expect(
      try run("rules --detectors d.json").errors.contains("d.json, line 1: detector 'acme': example 1 does not match"))
  }

  @Test func writesASnapshotOutAsPNG() throws {
    let path = "Library/SplashBoard/Snapshots/sceneID_com.example.pocketledger-default/screen@2x.png"
    #expect(try Run("show", sampleContainer, path, "--png", folder["s.png"]).status == 0)
    #expect(FileManager.default.contents(atPath: folder["s.png"])?.starts(with: [0x89, 0x50, 0x4E, 0x47]) == true)
  }
}
