import AtRestKit
import AtRestSupport
import TestSupport
import Testing

/// "Unchanged" and "fixed" need proof.
@Suite struct BaselineTests {
  private static let token = "xq7lm2vt9rb4kw8zp3hd6nf5"
  private static let hash = Digest.sha256.hash(secret).hex

  private func app(_ files: [String: String], id: String = appID, configure: (inout Audit) -> Void = { _ in }) throws
    -> Report
  {
    let own = [metadataName: metadata(id), "Documents/ok": "nothing".bytes]
    return try audit(own.merging(files.mapValues(\.bytes)) { $1 }, configure: configure)
  }

  private func json(_ keys: [String]) -> String {
    "{\(keys.map { #""\#($0)": "\#(secret)""# }.joined(separator: ","))}"
  }

  private func newCount(from before: [String: String], to after: [String: String]) throws -> Int {
    try ReportDiff(from: app(before), to: app(after)).new.count
  }

  @Test(arguments: ["\(secret)", "\(hash) \(secret)"]) func aHashThatBecamePlainIsNew(text: String) throws {
    #expect(try newCount(from: ["tmp/a": Self.hash], to: ["tmp/a": text]) == 1)
    #expect(try newCount(from: ["tmp/a": text], to: ["tmp/a": Self.hash]) == 0)
  }

  @Test(arguments: [
    ("lastSignInUserIdForApp", "myKeyForAutoFillLogIn2"), ("userIDForAPIKeyOAuthLogin", "isMyIdInDbOkToUseAsKey"),
    ("accessToken_Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5", "refreshToken_Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5"),
  ])
  func aKeyThatOnlyLooksRandomIsAPlaceOfItsOwn(old: String, new: String) throws {
    #expect(try newCount(from: ["tmp/a": json([old])], to: ["tmp/a": json([old, new])]) == 1)
  }

  @Test func aKeyThatOnlyLooksLikeAnAddressIsAPlaceOfItsOwn() throws {
    let keys = ["session@com.example.auth", "password@com.example.auth"]
    let diff = try ReportDiff(from: app(["tmp/a": json([keys[0]])]), to: app(["tmp/a": json(keys)]))
    // The address detector reports such a key too.
    #expect(diff.new.count { $0.seed != nil } == 1)
  }

  @Test func aPlacePastTheFiftiethIsKnownByItself() throws {
    let keys = (0..<80).map { "key\($0)" }
    let before = ["tmp/a": json(keys)]
    #expect(try newCount(from: before, to: ["tmp/a": json(keys + ["more"])]) == 1)
    #expect(try newCount(from: before, to: ["tmp/a": json(keys.dropLast() + ["other"])]) == 1)
    #expect(try newCount(from: before, to: ["tmp/a": json(keys.dropFirst(5).reversed())]) == 0)
  }

  @Test func anEntryExcusesOneContainer() throws {
    let folder = try TemporaryFolder(["a/Documents/x": secret.bytes, "b/Documents/x": secret.bytes])
    let (both, second) = (try audit(path: folder["a"]) { $0.inputs.append(folder["b"]) }, try audit(path: folder["b"]))
    #expect(ReportDiff(from: second, to: both).new.map(\.input) == [folder["a"]])
    #expect(try ReportDiff(from: audit(path: folder["a"]), to: second).new == [])

    let dropped = ReportDiff(from: both, to: second)
    #expect(dropped.fixed == [] && dropped.notSearched.map(\.input) == [folder["a"]])
  }

  @Test func fixedNeedsALaterRunThatLookedThereForThat() throws {
    let files = ["tmp/a": #"{"pw": "\#(secret)", "access_token": "\#(Self.token)"}"#]
    let old = try app(files)
    func fixed(_ later: Report) -> [String] { ReportDiff(from: old, to: later).fixed.map(\.rule).sorted() }
    #expect(try fixed(app([:])) == ["stored-value", "token"])
    #expect(try fixed(app([:]) { $0.detects = false }) == ["stored-value"])
    #expect(try fixed(app([:]) { $0.detectors.removeAll { $0.id == "token" } }) == ["stored-value"])
    #expect(try fixed(app(files) { $0.exclusions = ["tmp"] }) == [])
    #expect(try fixed(app([:], id: "com.example.other")) == [])
    #expect(try fixed(app([:]) { $0.expected = ["token"] }) == [])
    #expect(try fixed(audit([metadataName: metadata(appID), "tmp/a": [0x1F, 0x8B, 8, 0, 9, 9, 9, 9]])) == [])

    var backup = BackupBuilder()
    backup.add(appDomain, "Documents/ok", [1])
    #expect(try fixed(audit(backup.build())) == [])
  }

  @Test func whatOnlyADeepSearchFindsIsFixedOnlyByOne() throws {
    let old = try audit(["a": inNoise(secret.bytes.map { $0 ^ 0xA5 })]) { $0.isDeep = true }
    #expect(try ReportDiff(from: old, to: audit(["a": [1]])).notSearched.count == 1)
    #expect(try ReportDiff(from: old, to: audit(["a": [1]]) { $0.isDeep = true }).fixed.count == 1)
  }

  @Test(arguments: [false, true]) func aValueThatBecameAWeakMatchIsNotFixed(isListed: Bool) throws {
    let seeds = [Seed(name: "it", value: "Xk3pq9Z")]
    let old = try audit(["tmp/a": #"{"pw": "Xk3pq9Z"}"#.bytes], seeds: seeds)
    let later = try audit(["tmp/a": inNoise("zXk3pq9Zz".bytes)], seeds: seeds) { $0.listsWeakMatches = isListed }
    let diff = ReportDiff(from: old, to: later)
    #expect(diff.fixed == [] && diff.notSearched.count == 1)
  }

  @Test(arguments: [
    ("NSIRD_Bank_aB3xYz/a", "NSIRD_Bank_Qp7LmN/a"), (".dat.nosync01a3.Kf9xQa", ".dat.nosync2b77.pLm3Zt"),
    ("1712345678.123456.json", "1712349999.65.json"),
    (
      "0A1B2C3D-1111-4222-8333-444455556666-812-000000A1B2C3D4E5",
      "9F8E7D6C-7777-4888-9999-AAAABBBBCCCC-1407-0000017F2E3D4C5B"
    ),
  ])
  func aTemporaryNameIsTheSamePlaceAfterAReinstall(old: String, new: String) throws {
    #expect(try newCount(from: ["tmp/\(old)": secret], to: ["tmp/\(new)": secret]) == 0)
  }

  @Test func aControlValueDoesNotMakeTwoUnnamedCopiesOneApp() throws {
    let seeds = [Seed(name: "it", value: secret), Seed(name: "control", value: Self.token)]
    let folder = try TemporaryFolder([
      "a/Documents/x": secret.bytes, "a/Documents/c": Self.token.bytes, "b/Documents/c": Self.token.bytes,
    ])
    let reports = try withExtendedLifetime(folder) {
      try ["a", "b"].map { name in try audit(path: folder[name], seeds: seeds) { $0.expected = ["control"] } }
    }
    #expect(ReportDiff(from: reports[0], to: reports[1]).fixed == [])
  }
}
