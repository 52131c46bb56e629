import AtRestKit
import TestSupport
import Testing

@Suite struct RegressionTests {
  private let files = [metadataName: metadata(appID), "Documents/a": secret.bytes, "tmp/b": secret.bytes]

  @Test func onlyANewFindingFailsAgainstABaseline() throws {
    let baseline = try audit(files)
    var same = try audit(files)
    same.compare(withBaseline: baseline)
    #expect(same.verdict() == .clean)

    var changed = files
    (changed["tmp/b"], changed["tmp/c"]) = (nil, secret.bytes)
    let diff = try ReportDiff(from: baseline, to: audit(changed))
    #expect([diff.new, diff.fixed, diff.unchanged].map { $0.map(\.path) } == [["tmp/c"], ["tmp/b"], ["Documents/a"]])
  }

  @Test(arguments: [("none", ["Documents/a"]), ("completeUntilFirstUserAuthentication", []), ("complete", [])])
  func aKnownFindingWhoseExposureGotWorseIsNew(protection: String, new: [String]) throws {
    let folder = try TemporaryFolder(["l": #"{"path": "Documents/a", "protection": "\#(protection)"}"#.bytes])
    #expect(try ReportDiff(from: audit(files), to: audit(files) { $0.evidence = [folder["l"]] }).new.map(\.path) == new)
  }

  @Test func anAcceptanceHoldsUntilItExpiresAndIsReportedWhenStale() throws {
    var report = try audit(files)
    let accepted =
      report.findings.map { Acceptance(fingerprint: $0.fingerprint, reason: "known", expires: "2027-01-31") }
      + [Acceptance(fingerprint: "gone", reason: "old")]
    report.apply(accepted, today: "2027-01-31")
    #expect(report.verdict() == .clean)
    #expect(report.warnings == ["accepted finding gone is stale: nothing matches it any more"])
    report.apply(accepted, today: "2027-02-01")
    #expect(report.verdict() == .findings && report.warnings.count == 3)
  }

  @Test func excludedPathsAreListedAndExcludingEverythingIsAnError() throws {
    let report = try audit(files) { $0.exclusions = ["./tmp/"] }
    #expect(report.findings.map(\.path) == ["Documents/a"] && report.exclusions.map(\.path) == ["tmp/b"])
    #expect(try audit(files) { $0.exclusions = ["*"] }.verdict() == .failed)
  }

  @Test func anEarlierCopyTellsWhatTheTestWroteAndCaused() throws {
    var before = files
    before["Documents/j"] = #"{"old": "\#(secret)"}"#.bytes
    before["tmp/b"] = nil
    var after = files
    after["Documents/j"] = #"{"old": "\#(secret)", "new": "\#(secret)"}"#.bytes
    let earlier = try TemporaryFolder(before)
    let report = try audit(after) { $0.before = earlier.path }
    #expect(report.changes.map { "\($0.path) \($0.change)" } == ["Documents/j changed", "tmp/b created"])
    #expect(
      report.findings.filter { $0.causedByTest == true }.map { "\($0.path) \($0.location)" } == [
        "Documents/j new", "tmp/b line 1",
      ])
    #expect(report.findings.count { $0.causedByTest == false } == 2)
  }

  @Test func afterSignOutWhateverRemainsIsAConcernEvenInTheKeychain() throws {
    let items = [secret, "something else"].map { value in
      """
      {"item_class": "kSecClassGenericPassword", "account": "\(value.count)", "entitlement_group": "ABCDE12345.\(appID)",
       "accessible_attribute": "kSecAttrAccessibleWhenUnlockedThisDeviceOnly", "dataHex": "\(value.bytes.hex)"}
      """
    }
    let dump = try TemporaryFolder(["k": "[\(items.joined(separator: ","))]".bytes])
    let report = try audit(files) { ($0.isSignedOut, $0.evidence) = (true, [dump["k"]]) }
    #expect(report.findings.allSatisfy { $0.concerns.contains(.signedOut) })
    #expect(
      report.findings.filter { $0.path == "k" }.map { "\($0.severity) \($0.rule)" } == [
        "medium stored-value", "low keychain-left-behind",
      ])
  }

  @Test func aSeedThatWasNotSearchedForIsNotFixed() throws {
    let diff = try ReportDiff(from: audit(files), to: audit(files, seeds: [Seed(name: "other", value: "Quince-9902")]))
    #expect(diff.fixed.isEmpty && diff.notSearched.count == 2)
  }

  @Test func aTemporaryFilesRandomNameIsNoPartOfItsFingerprint() throws {
    let reports = try ["Ab3xYz", "qwerty"].map { try audit(["tmp/CFNetworkDownload_\($0).tmp": secret.bytes]) }
    #expect(ReportDiff(from: reports[0], to: reports[1]).unchanged.count == 1)
  }
}
