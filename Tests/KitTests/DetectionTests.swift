import AtRestKit
import TestSupport
import Testing

@Suite struct DetectionTests {
  private static let token = "Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5"

  private static func jwt(_ claims: String) -> String {
    [#"{"alg":"HS256"}"#, claims, "signature"].map { $0.bytes.base64.replacing("=", with: "") }.joined(separator: ".")
  }

  private func found(in bytes: [UInt8]) throws -> [String] {
    try audit(["tmp/file": bytes]).findings.map { "\($0.severity) \($0.rule) \($0.location)" }
  }

  @Test func findsSecretsInDecodedValuesAndByColumnName() throws {
    #expect(
      try found(in: #"{"auth": {"refresh_token": "\#(Self.token)"}}"#.bytes.gzipped) == [
        "medium token gzip › auth › refresh_token"
      ])
    let database = try SQLiteBuilder(
      "CREATE TABLE ZUSER(ZPASSWORD, ZPIN); INSERT INTO ZUSER VALUES ('hunter-22', 4827);")
    #expect(
      try found(in: database.database) == ["high password ZUSER.ZPASSWORD (row 1)", "high pin ZUSER.ZPIN (row 1)"])
    #expect(try found(in: "start\nPOST user=ann&password=hunter-22\n".bytes) == ["high password line 2 › password"])
  }

  @Test func oneSecretIsOneFindingOfTheMostParticularRule() throws {
    let header = #"{"Authorization": "Bearer \#(Self.jwt(#"{"sub":"1"}"#))"}"#
    #expect(try found(in: header.bytes) == ["medium jwt Authorization"])
    #expect(try found(in: #"{"password": "\#(secret)"}"#.bytes) == ["medium stored-value password"])
    #expect(
      try found(in: #"{"password": "\#(secret.bytes.base64)"}"#.bytes) == ["medium stored-value password › base64"])
  }

  @Test func statesTheExpiryOfAJWTWithoutJudgingIt() throws {
    let json = #"{"old": "\#(Self.jwt(#"{"exp":1700000000}"#))", "new": "\#(Self.jwt(#"{"exp":4102444800}"#))"}"#
    let findings = try audit(["tmp/a": json.bytes]).findings
    #expect(
      findings.map { "\($0.severity) \($0.detail ?? "")" } == ["medium expiry 2100-01-01", "medium expiry 2023-11-14"])
  }

  @Test func anEscapedSeedIsNotAlsoADetectedPassword() throws {
    let seeds = [Seed(name: "password", value: "Bokume&ravito 7352!")]
    let report = try audit(["tmp/a": "user=wren&password=Bokume%26ravito+7352%21".bytes], seeds: seeds)
    #expect(report.findings.map(\.rule) == ["stored-value"])
  }

  @Test func chatIDsAreNoAddressesButStayMasked() throws {
    let id = "14155550100@s.whatsapp.net"
    let report = try audit(["tmp/\(id)/a": #"{"jid": "\#(id)", "memo": "\#(secret)"}"#.bytes])
    #expect(report.findings.map { "\($0.rule) \($0.path)" } == ["stored-value tmp/‹email-address›/a"])
  }

  @Test func personalDataIsCountedPerPlaceAndStaysAtInfo() throws {
    let json = #"[{"mail": "ann@example.org", "lat": 51.50722}, {"mail": "bob@example.org"}]"#
    let report = try audit(["Documents/a": json.bytes])
    #expect(
      report.findings.map { "\($0.severity) \($0.rule) \($0.copies)" } == ["info email-address 2", "info location 1"])
    #expect(report.verdict() == .clean)
  }

  @Test func aDetectedSecretIsMaskedWhereverItShows() throws {
    let files = [
      "tmp/\(Self.token.bytes.hex)/a": #"{"ann@example.org": {"\#(Self.token)": {"token": "\#(Self.token)"}}}"#.bytes
    ]
    let report = try audit(files)
    #expect(report.findings.first?.path == "tmp/‹token›/a")
    #expect(report.findings.first?.location == "‹email-address› › ‹token› › token")
    #expect(try audit(files) { $0.reveals = true }.findings.first?.excerpt == "token = \(Self.token)")
  }

  @Test func turningDetectionOffLeavesOnlySeedsWithTheSameFingerprints() throws {
    let files = ["tmp/a": #"{"token": "\#(Self.token)", "ann@example.org": "\#(secret)"}"#.bytes]
    let seedsOnly = try audit(files) { $0.detects = false }.findings
    #expect(try seedsOnly.map(\.fingerprint) == audit(files).findings.filter { $0.seed != nil }.map(\.fingerprint))
    #expect(seedsOnly.count == 1)
  }
}
