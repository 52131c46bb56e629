import AtRestKit
import TestSupport
import Testing

struct EarlierCopiesTests {
  @Test func eachInputIsComparedWithItsOwnEarlierCopy() throws {
    let folder = try TemporaryFolder([
      "old/one/Documents/kept": secret.bytes, "old/one/Documents/\(secret).txt": [1], "old/two/Documents/b": [2],
      "new/first/Documents/kept": secret.bytes, "new/second/Documents/b": secret.bytes,
    ])
    var audit = Audit(inputs: [folder["new/first"], folder["new/second"]], seeds: [Seed(name: "token", value: secret)])
    audit.earlierCopies = [folder["old/one"], folder["old/two"]]
    let report = try audit.run()
    #expect(report.changes.map { "\($0.container) \($0.path) \($0.change)" } == ["second Documents/b changed"])
    #expect(report.deletedFiles.map { "\($0.container) \($0.path)" } == ["first Documents/‹token›.txt"])
    #expect(report.findings.map(\.causedByTest) == [false, true])
    #expect(ReportFormat.text.render(report).contains("Test deleted   first: Documents/‹token›.txt"))
  }

  @Test func namedAppsArePairedInAnyOrder() throws {
    func app(_ name: String, at root: String) -> [String: [UInt8]] {
      ["\(root)/Library/Preferences/com.example.\(name).plist": [1], "\(root)/Documents/\(name)": secret.bytes]
    }
    let copies = [app("a", at: "1"), app("b", at: "2"), app("b", at: "3"), app("a", at: "4")]
    let folder = try TemporaryFolder(Dictionary(uniqueKeysWithValues: copies.flatMap { $0.map { ($0.key, $0.value) } }))
    var audit = Audit(inputs: [folder["1"], folder["2"]], seeds: [Seed(name: "token", value: secret)])
    audit.earlierCopies = [folder["3"], folder["4"]]
    let report = try audit.run()
    #expect(report.changes.isEmpty && report.deletedFiles.isEmpty && report.findings.count == 2)
  }

  @Test func aDeletedFilesNameShowsNoSecretOfTheEarlierCopy() throws {
    let token = "Zq81mXv04LpTn7RcWb2Ke9Hd"
    let folder = try TemporaryFolder([
      "old/Documents/s.json": #"{"access_token": "\#(token)"}"#.bytes, "old/Documents/\(token).dat": [1],
      "new/Documents/a": [1],
    ])
    let report = try audit(path: folder["new"]) { $0.before = folder["old"] }
    #expect(report.deletedFiles.map(\.path) == ["Documents/s.json", "Documents/‹token›.dat"])
  }

  @Test func aCopyOfSomethingElseIsNoWitness() throws {
    let folder = try TemporaryFolder(["group.com.example/Library/a": [1], "new/Documents/a": [1], "new/Library/b": [1]])
    let report = try audit(path: folder["new"]) { $0.before = folder["group.com.example"] }
    #expect(report.checklist[0].status == .notAssessed && report.deletedFiles.isEmpty)
  }
}
