import AtRestKit
import Foundation
import TestSupport
import Testing

private let tokens = ["Zq81mXv04LpTn7RcWb2Ke9Hd", "Jf53sYa97GuBo1NiQx6Vt8Ml", "Ce20wDk48PrAh5SzUy3Fg7Oj"]
private let preferences = "Library/Preferences/com.example.app.plist"
private let typed = [Seed(name: "password", value: secret), Seed(name: "email", value: "wren.harbour@example.com")]

struct IssueTests {
  @Test func oneStoreAndOneFixAreOneIssue() throws {
    let both = #"{"p": "\#(secret)", "e": "wren.harbour@example.com"}"#.bytes
    let report = try audit([preferences: both, "Documents/a.json": both], seeds: typed)
    #expect(
      report.issues.map { "\($0.severity.rawValue) \($0.values) \($0.title)" } == [
        "critical 1 The password is in an unencrypted file",
        "critical 2 Credentials and personal data are in UserDefaults",
        "medium 1 The e-mail address is in an unencrypted file",
      ])
    #expect(
      report.issues.flatMap(\.findings).map(\.fingerprint).sorted() == report.findings.map(\.fingerprint).sorted())
    #expect(report.issues.allSatisfy { issue in issue.findings.allSatisfy { $0.fix == issue.fix } })
  }

  @Test func valuesAreCountedOnceWhereverTheyAre() throws {
    let rows = (tokens + tokens).map { #"{"access_token": "\#($0)"}"# }.joined(separator: ",")
    let json = #"{"all": [\#(rows)], "now": {"refresh_token": "\#(tokens[0])"}}"#
    let report = try audit(["Documents/a.json": json.bytes], seeds: [])
    #expect(report.findings.count == 2 && report.issues.map(\.values) == [3])
    #expect(report.issues.map(\.title) == ["More than one token is in an unencrypted file"])
    let saved = ReportFormat.json.render(report)
    #expect(!tokens.contains(where: saved.contains))
    #expect(try JSONDecoder().decode(Report.self, from: Data(saved.utf8)).issues == report.issues)
  }

  @Test func theFilesOfACacheAreOneStoreWithOneIDInEveryInstall() throws {
    func issues() throws -> [Report.Issue] {
      let files = ["a", "b"].map { ("Library/Caches/x/fsCachedData/\(UUID())", #"{"\#($0)": "\#(secret)"}"#.bytes) }
      return try audit(Dictionary(uniqueKeysWithValues: files + [(preferences, [])])).issues
    }
    #expect(try issues().map(\.findings.count) == [2])
    #expect(try issues().map(\.id) == issues().map(\.id))
  }

  @Test func aRotatedLogIsOneStore() throws {
    let logs = ["app.log", "app.1.log", "app.2.log"].map { ("Library/Logs/\($0)", secret.bytes) }
    #expect(try audit(Dictionary(uniqueKeysWithValues: logs)).issues.map(\.paths.count) == [3])
  }

  @Test func twoInstallsHaveIssuesOfTheirOwn() throws {
    let folder = try TemporaryFolder(["a/\(preferences)": secret.bytes, "b/\(preferences)": secret.bytes])
    let issues = try Audit(inputs: [folder["a"], folder["b"]], seeds: typed).run().issues
    #expect(Set(issues.map(\.id)).count == 2 && issues.allSatisfy { $0.shortID.count == 6 })
  }

  @Test func everyBuiltInRuleHasWordsOfItsOwn() throws {
    var finding = try #require(audit(["Documents/a": secret.bytes]).findings.first)
    finding.seed = nil
    for rule in (Rule.builtIn + Detector.builtIn.map(\.rule)).filter({ $0 != .storedValue }) {
      finding.rule = rule.id
      #expect(!finding.content.name.contains("match of"), "\(rule.id)")
    }
  }

  @Test(arguments: [
    ([Concern.appGroup], Seed.Kind.other, "sqlite", "If the app must keep it, encrypt the database", "access group"),
    ([.appGroup], .token, "json", "through an access group", "encrypt"),
    ([.cookie], .token, "cookies", "Keep cookies in memory", "session cookie"),
    ([.signedOut, .httpCache], .token, "sqlite", "no-store. Empty the cache at sign-out.", "Keychain"),
    ([.signedOut, .keychain], .token, "keychain", "Delete the item at sign-out", "Nothing to fix"),
    ([.signedOut, .keyboardCache], .name, "text", "autocorrectionType", "sign-out"),
    ([.userDefaults], .card, "plist", "Store neither", "Keychain"),
    ([.log], .token, "text", "Mask it", "Logger"),
    ([.fileSharing], .card, "json", "last four digits. Move the file out of Documents", "Keychain"),
  ])
  func theFixSuitsThePlaceAndTheValue(concerns: [Concern], kind: Seed.Kind, format: String, says: String, omits: String)
    throws
  {
    var finding = try #require(audit(["Documents/a": secret.bytes]).findings.first)
    finding.concerns = concerns
    finding.kind = kind
    finding.trail = [Finding.Step(format: format, at: "a")]
    #expect(finding.fix.contains(says) && !finding.fix.contains(omits), "\(finding.fix)")
  }

  @Test(arguments: [40, 60, 80, 200])
  func theTextFitsTheTerminal(width: Int) throws {
    let name = String(repeating: "書類", count: 30)
    let json = #"{"\#(String(repeating: "key", count: 60))": "\#(secret)", "mail": "wren@harbour.org"}"#
    let report = try audit(["Documents/\(name)/a.json": json.bytes], seeds: typed)
    var options = RenderOptions()
    options.width = width
    let lines = ReportFormat.text.render(report, options: options).split(separator: "\n")
    let widest = lines.map { $0.count + $0.count { $0 == "書" || $0 == "類" } }.max()
    #expect(widest == min(width, 120))
    #expect(lines.contains { $0.hasPrefix("CRITICAL") && $0.hasSuffix(report.issues[0].shortID) })
  }

  @Test func placesAreFoldedUnlessAskedFor() throws {
    let json = "{" + ["ab", "cd", "ef"].map { #""\#($0)": "\#(secret)""# }.joined(separator: ",") + "}"
    let report = try audit(["Documents/a.json": json.bytes])
    let text = ReportFormat.text.render(report)
    #expect(
      text.contains("1 value, in 3 places") && text.hasSuffix("1 issue in 3 places: 1 high (--places lists them)\n"))
    var options = RenderOptions()
    options.listsPlaces = true
    let listed = ReportFormat.text.render(report, options: options)
    #expect(report.findings.allSatisfy { listed.contains($0.showCommand) && listed.contains($0.fingerprint.prefix(8)) })
  }
}
