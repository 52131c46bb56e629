import AtRestKit
import AtRestSupport
import TestSupport
import Testing

/// What a finding says is what is on the disk.
@Suite struct StoredValueTests {
  private static let hash = Digest.sha256.hash(secret)
  private static let tokens = ["Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5", "Pz4Hn8Qw2Er6Ty1Ui5Op9As3"]

  @Test(arguments: [
    (hash.hex.uppercased(), hash.hex.uppercased()), (secret.uppercased(), secret.uppercased()),
    ("my word is \(secret), keep it", secret),
  ])
  func revealingShowsWhatIsStored(stored: String, value: String) throws {
    let files = ["tmp/a": #"{"k": "\#(stored)"}"#.bytes]
    let finding = try #require(audit(files) { $0.reveals = true }.findings.first)
    #expect(finding.excerpt == "k = \(stored)" && finding.value == value)
    #expect(try audit(files).findings.map(\.value) == [nil])
  }

  @Test func aLongTextIsCutAndBytesAreShownInHex() throws {
    let padding = String(repeating: "é ", count: 40)
    let report = try audit(["a": (padding + secret + " " + padding).bytes, "b": inNoise(Self.hash)]) {
      $0.reveals = true
    }
    #expect(report.findings[0].excerpt.hasPrefix("…") && report.findings[0].excerpt.hasSuffix("…"))
    #expect(!report.findings[0].excerpt.contains("\u{FFFD}") && report.findings[1].value == Self.hash.hex)
  }

  private func states(live: String, deleted: String) throws -> [String] {
    let database = try SQLiteBuilder(
      """
      PRAGMA secure_delete = OFF; CREATE TABLE now(access_token); CREATE TABLE old(id INTEGER PRIMARY KEY, access_token);
      INSERT INTO now VALUES ('\(live)'); INSERT INTO old VALUES (1, '\(deleted)'); DELETE FROM old;
      """)
    return try audit(["tmp/a.db": database.database]) { $0.reveals = true }.findings
      .map { "\($0.state) \($0.copies) \($0.value ?? "")" }.sorted()
  }

  @Test func aRemnantIsACopyOnlyOfTheSameValue() throws {
    let (first, second) = (Self.tokens[0], Self.tokens[1])
    #expect(try states(live: first, deleted: first) == ["live 2 \(first)"])
    #expect(try states(live: first, deleted: second) == ["deleted 1 \(second)", "live 1 \(first)"])
    #expect(try states(live: Self.hash.hex, deleted: secret) == ["deleted 1 \(secret)", "live 1 \(Self.hash.hex)"])
  }

  @Test func aSeedWithASlashOrInAContainersFolderIsFound() throws {
    let slashed = try audit(
      ["Documents/Ab3dEf/gH9+kLmNoP2q.json": [1]], seeds: [Seed(name: "it", value: "Ab3dEf/gH9+kLmNoP2q")])
    #expect(slashed.findings.map { "\($0.path) \($0.location)" } == ["Documents/‹it›.json file name"])
    let folder = try audit(["users/\(secret)/\(metadataName)": metadata(appID)])
    #expect(folder.findings.map { "\($0.containerRoot) \($0.path)" } == ["users/‹token› ."])
  }

  @Test func anExpressionThatGivesUpIsAGap() throws {
    let careless = Detector(
      id: "careless", summary: "x", severity: .low, anchors: ["key="], pattern: "key=(?:a+)+[bc]$")
    let report = try audit(["a": "key=\(String(repeating: "a", count: 60))!b.".bytes, "b": "key=ab".bytes]) {
      $0.detectors = [careless]
    }
    #expect(report.findings.map(\.path) == ["b"])
    #expect(report.gaps.map { "\($0.path) \($0.reason)" } == ["a limit"] && report.gaps[0].detail.contains("careless"))
  }
}
