import AtRestKit
import TestSupport
import Testing

@Suite struct TrafficOptionTests {
  private let capture = "\(samplesPath)/session.har"

  @Test func findsAnIssuedTokenAndNamesThoseThatAreNotStored() throws {
    let run = try Run("scan", sampleContainer, "--seeds", sampleSeeds, "--traffic", capture, "--format", "junit")
    #expect(run.status == 1 && run.errors == "")
    #expect(run.output.contains("refresh_token from POST /login is not stored"))
    #expect(run.output.contains("access_token from POST /login"))
    #expect(!run.output.contains("access_token from POST /login is not stored"))
    #expect(!run.output.contains("password from POST") && !run.output.contains("Xq7Lm2Vt9Rb4"))
  }

  @Test func comesFromTheConfigFileOrAPipeAndIsNeverReplaced() throws {
    let folder = try TemporaryFolder([
      "config.json": #"{"options": {"traffic": ["a.har", "b.har"]}}"#.bytes,
      "b.har": #"{"log": {"entries": []}}"#.bytes,
    ])
    let scan = "cd '\(folder.path)' && $ATREST scan '\(sampleContainer)/Library/Preferences' -f json"
    let configured = try Run(shell: "cp '\(capture)' '\(folder["a.har"])' && \(scan) --config config.json")
    #expect(configured.output.contains("password from POST /login"))
    #expect(configured.output.contains("b.har: no credential was found"))
    #expect(try Run(shell: "\(scan) --traffic - < a.har").output.contains("password from POST /login"))
    #expect(try Run(shell: "\(scan) --traffic b.har --no-detect").errors.contains("b.har: no credential was found"))
    let replacing = try Run(shell: "\(scan) --traffic a.har -o ./a.har")
    #expect(replacing.status == 2 && replacing.errors.contains("this run reads that file (--traffic)"))
  }

  @Test(arguments: [("X-Api-Key", "not assessed"), ("X-Auth-Token", "pass")])
  func aKeyThatTheAppShipsWithIsNoWitness(header: String, status: String) throws {
    let value = "Zq81mXv04LpTn7RcWb2Ke9Hd"
    let request =
      #"{"method": "GET", "url": "https://a.example/", "headers": [{"name": "\#(header)", "value": "\#(value)"}]}"#
    let folder = try TemporaryFolder([
      "a.har": #"{"log": {"entries": [{"request": \#(request), "response": {}}]}}"#.bytes,
      "app/Library/Caches/a": value.bytes, "app/Documents/b": [1],
    ])
    _ = try Run(
      "scan", folder["app"], "--traffic", folder["a.har"], "--seed", "name=Nothing-here-1", "-o", folder["r.json"])
    let report = try Report(contentsOfFile: folder["r.json"])
    let backups = report.checklist.first { $0.title == "Data in backups" }
    #expect(report.findings.count == 1 && backups?.status.rawValue == status)
  }
}
