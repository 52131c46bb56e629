import AtRestKit
import AtRestSupport
import TestSupport
import Testing

@Suite struct MaskingTests {
  @Test func masksASeedInPathsAndKeys() throws {
    let report = try audit([
      "Documents/user-\(secret.lowercased())/data.json": #"{"for \#(secret)": {"pw": "\#(secret)"}}"#.bytes
    ])
    #expect(
      report.findings.map(\.path) == ["Documents/user-‹token›"]
        + Array(repeating: "Documents/user-‹token›/data.json", count: 2))
    #expect(report.findings.map(\.location) == ["file name", "for ‹token›", "for ‹token› › pw"])
    #expect(report.findings.last?.excerpt == "pw = ‹token›")
  }

  @Test(arguments: [
    secret.bytes.hex, "x\(secret)".bytes.base64, secret.bytes.base64.bytes.base64,
    secret.bytes.map { "%" + [$0].hex }.joined(),
  ])
  func aComponentThatHoldsASeedEncodedIsReplacedWhole(name: String) throws {
    #expect(try audit(["Documents/cache-\(name).dat": [1]]).findings.map(\.path) == ["Documents/‹token›"])
  }

  @Test func twoSpellingsOfAnAccentStayApart() throws {
    let names = ["caf\u{E9}.txt", "cafe\u{301}.txt"]
    let findings = try audit(["a/\(names[0])": secret.bytes, "b/\(names[1])": secret.bytes]).findings
    #expect(findings.map(\.storedIn?.file.bytes) == names.map(\.bytes))
  }

  @Test func urlsLoseTheirUserAndQueryValues() throws {
    let report = try audit(["a.json": #"{"https://ann:pw@example.com/p?session=abc&x=1#frag": "\#(secret)"}"#.bytes])
    #expect(report.findings.map(\.location) == ["https://example.com/p?session=…&x=…"])
  }

  @Test func gapsAndErrorsAreMaskedToo() throws {
    let report = try audit(["\(secret).gz": [0x1F, 0x8B, 8, 0, 9, 9, 9, 9]]) { $0.inputs.append("/missing/\(secret)") }
    #expect(report.gaps.map(\.path) == ["‹token›.gz"])
    #expect(report.errors == ["/missing/‹token›: no such file or directory"])
  }

  @Test func revealingChangesNoFingerprint() throws {
    let files = ["Documents/\(secret).json": #"{"pw": "\#(secret)"}"#.bytes]
    let revealed = try audit(files) { $0.reveals = true }
    #expect(revealed.findings.map(\.excerpt) == ["\(secret).json", "pw = \(secret)"])
    #expect(try revealed.findings.map(\.fingerprint) == audit(files).findings.map(\.fingerprint))
  }

  @Test func aPercentEncodedURLInAFileNameLosesItsSecrets() throws {
    let report = try audit(["tmp/https%3A%2F%2Fann%3Apw%40example.com%2Fp%3Fsig%3Dabc": secret.bytes])
    #expect(report.findings.map(\.path) == ["tmp/https%3A%2F%2Fexample.com%2Fp%3Fsig%3D…"])
  }

  @Test(arguments: ["ann:p@ss/word@", "ann:pa/ss@", ""])
  func aURLsPasswordMayHoldDelimiters(user: String) throws {
    let report = try audit(["a.json": #"{"https://\#(user)example.com:8080/p": "\#(secret)"}"#.bytes])
    #expect(report.findings.map(\.location) == ["https://example.com:8080/p"])
  }

  @Test(arguments: [
    ("x.test/login?pw=one two&code=three", "x.test/login?pw=…&code=…"),
    ("GET https://x.test/a?q=one two/three", "GET https://x.test/a?q=…"), ("Is it so? a=b", "Is it so? a=b"),
    ("x.test%2Fa%3Fsig%3Dabc", "x.test%2Fa%3Fsig%3D…"),
  ])
  func aQueryLosesItsValuesWithoutASchemeAndPastASpace(key: String, shown: String) throws {
    #expect(try audit(["a.json": #"{"\#(key)": "\#(secret)"}"#.bytes]).findings.map(\.location) == [shown])
  }

  @Test func aShortSecretIsMaskedAsAWordOnly() throws {
    let report = try audit(["tmp/pin4827-148270": #"{"pin": "4827"}"#.bytes])
    #expect(report.findings.map(\.path) == ["tmp/pin‹pin›-148270"])
  }

  @Test func aTellingPartIsMaskedButNotTheDomainOfAnAddress() throws {
    let seeds = [Seed(name: "token", value: secret), Seed(name: "email", value: "bokume.ravito@harbourbank.example")]
    let report = try audit(["harbourbank.example/bokume_ravito/\(secret.prefix(13))": secret.bytes], seeds: seeds)
    #expect(report.findings.map(\.path) == ["harbourbank.example/‹email›/‹token›"])
  }

  @Test func aSeedThatIsItsOwnNameIsMaskedOnce() throws {
    let report = try audit(["my-password": [1]], seeds: [Seed(name: "password", value: "password")])
    #expect(report.findings.map(\.path) == ["my-‹password›"])
  }

  @Test func aNameThatHoldsAValueIsNotShown() throws {
    let report = try audit(["a": secret.bytes], seeds: [Seed(name: "my \(secret)", value: secret)]) {
      $0.expected = ["my \(secret)"]
    }
    #expect(report.findings.map(\.seed) == ["seed number 1"] && report.verdict() == .clean)
    #expect(!ReportFormat.json.render(report).contains(secret) && report.warnings.count == 1)
  }

  @Test func anErrorBeforeTheStartIsMasked() {
    let error = #expect(throws: AuditError.self) { try audit(["a": [1]]) { $0.evidence = ["/missing/\(secret)"] } }
    #expect(error?.description == "/missing/‹token›: no such file or directory")
  }

  @Test(arguments: ["MÜLLER-STRASSE-ÉCOLE", "mu\u{308}ller straße e\u{301}cole", "muller_strasse_ecole"])
  func aSeedIsMaskedInAnyCaseAndWithAnyAccents(name: String) throws {
    let seeds = [Seed(name: "token", value: secret), Seed(name: "place", value: "Müller Straße École")]
    let paths = try audit(["tmp/\(name)/a": secret.bytes], seeds: seeds).findings.map(\.path)
    #expect(paths.contains("tmp/‹place›/a"))
  }

  @Test(arguments: [Digest.md5, .sha1, .sha256]) func theDigestOfADetectedSecretIsMasked(digest: Digest) throws {
    let token = "xq7lm2vt9rb4kw8zp3hd6nf5"
    let name = digest.hash(token).hex
    let report = try audit(["tmp/\(name)": #"{"access_token": "\#(token)"}"#.bytes])
    #expect(report.findings.count == 1 && !ReportFormat.json.render(report).contains(name))
  }
}
