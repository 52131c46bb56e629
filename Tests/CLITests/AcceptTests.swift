import AtRestKit
import Foundation
import TestSupport
import Testing

struct AcceptTests {
  private let folder: TemporaryFolder
  private let report: Report
  private var id: String { report.issues[0].shortID }

  init() throws {
    folder = try TemporaryFolder(["app/Documents/a.json": #"{"a": "Tamarind4471", "b": "Tamarind4471"}"#.bytes])
    _ = try Run(shell: "cd '\(folder.path)'; $ATREST scan app --seed token=Tamarind4471 -o r.json")
    report = try Report(contentsOfFile: folder["r.json"])
  }

  private func run(_ command: String) throws -> Run { try Run(shell: "cd '\(folder.path)'; \(command)") }

  private var scan: String { "$ATREST scan app --seed token=Tamarind4471" }

  @Test func anAcceptedIssueFailsNoRunUntilItGrows() throws {
    #expect(try run("$ATREST accept r.json \(id) --reason 'Test account'").output.contains("2 findings of \(id)"))
    #expect(try run(scan).status == 0)
    try folder.write("app/Documents/a.json", #"{"a": "Tamarind4471", "c": "Tamarind4471"}"#.bytes)
    #expect(try run(scan).status == 1)
  }

  @Test func aFingerprintIsOneFindingAndAgainReplacesItsEntry() throws {
    let accept = "$ATREST accept r.json \(report.findings[0].fingerprint.prefix(8).uppercased())"
    _ = try run("\(accept) --reason old; \(accept) --reason 'a \"b\"' --false-alarm --expires 2999-01-01")
    let accepted = try Configuration(contentsOfFile: folder[".atrest.json"]).accepted
    #expect(accepted.map { "\($0.reason) \($0.isFalseAlarm) \($0.expires ?? "")" } == ["a \"b\" true 2999-01-01"])
    #expect(try run(scan).output.contains("1 issue in 1 place"))
  }

  @Test(arguments: [("2999-01-01", "2999-01-01"), ("2020-01-01", nil)])
  func acceptingAgainKeepsCommentsAndAnExpiryToCome(written: String, kept: String?) throws {
    let entry =
      #"{"fingerprint": "\#(report.findings[0].fingerprint)", /* ask Ops */ "reason": "a", "expires": "\#(written)"}"#
    try folder.write(".atrest.json", #"{"accept": \#(entry)}"#.bytes)
    _ = try run("$ATREST accept r.json \(id) --reason b")
    let accepted = try Configuration(contentsOfFile: folder[".atrest.json"]).accepted
    #expect(accepted.map(\.reason) == ["b", "b"] && accepted.map(\.expires) == [nil, kept])
    #expect(try folder.read(".atrest.json").contains("/* ask Ops */"))
  }

  @Test func aDiffSaysWhatWasLeftOutAndHonoursALowerThreshold() throws {
    _ = try run(
      "\(scan) --min-severity critical -o high.json; $ATREST scan app --seed other=Nothing-here-1 -o clean.json")
    #expect(try run("$ATREST diff clean.json high.json").output.contains("left out  2 findings below critical"))
    #expect(try run("$ATREST diff clean.json high.json --fail-on low").status == 1)
  }

  private static let other = #"{"fingerprint": "0123456789abcdef0123456789abcdef", "reason": "a ] b"}"#

  @Test(arguments: [
    "", "{}", "// ours {\n{\n\n  \"exclude\": [\"é😀\"], // why\n}\n",
    "\u{FEFF}{\r\n\"accept\": [ /* none */ ]\r\n}\r\n",
    "{\"accept\": [\n  // theirs\n  \(other),\n], \"options\": {\"jobs\": 1}}", "{\"accept\": \(other)}",
  ])
  func theRestOfTheFileIsKept(text: String) throws {
    try folder.write("c.json", text.bytes)
    #expect(try run("chmod 664 c.json; $ATREST accept r.json \(id) --reason why --config c.json").status == 0)
    var written = Array(try Data(contentsOf: URL(fileURLWithPath: folder["c.json"])))[...]
    #expect(text.contains("\r\n") == (written.count { $0 == 13 } == written.count { $0 == 10 }))
    for byte in text.bytes { written = written[(try #require(written.firstIndex(of: byte)) + 1)...] }
    #expect(try run("\(scan) --config c.json").status == 0)
    #expect(try FileManager.default.attributesOfItem(atPath: folder["c.json"])[.posixPermissions] as? Int == 0o664)
  }

  @Test(arguments: [
    ("ID", "say why"), ("ffffffff --reason a", "r.json: no issue or finding has the id ffffffff"),
    ("a --reason a", "at least 4 hex digits"), ("ID --reason a --expires 2020-01-01", "has not passed"),
    ("ID --reason a --config r.json", "this run reads that file"),
    ("ID --reason a --config app/c.json", "never changed"),
    ("ID --reason a --config bad.json", "bad.json, line 1"),
  ])
  func aSlipChangesNothing(arguments: String, message: String) throws {
    try folder.write("bad.json", "{accept}".bytes)
    let run = try run("$ATREST accept r.json \(arguments.replacing("ID", with: id))")
    #expect(run.status == 2 && run.errors.contains(message), "\(run.errors)")
    #expect(
      try folder.read("bad.json") == "{accept}" && !FileManager.default.fileExists(atPath: folder[".atrest.json"]))
  }

  @Test func findingsCanBeLeftOut() throws {
    #expect(try run("\(scan) --min-severity critical").status == 0)
    #expect(try run("\(scan) --min-severity critical --fail-on high").output.contains("1 issue in 2 places"))
    #expect(
      try run("$ATREST report r.json --skip-rule jwt,stored-value").output.contains(
        "2 findings of the rule stored-value"))
    #expect(try run("\(scan) --skip-rule jtw").errors.contains("there is no rule 'jtw'"))
  }
}
