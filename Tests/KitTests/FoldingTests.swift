import AtRestKit
import TestSupport
import Testing

@Suite struct FoldingTests {
  @Test func itemsOfOneArrayAreOneFinding() throws {
    let report = try audit(["a.json": #"{"list": ["\#(secret)", "x", "\#(secret)"], "other": "\#(secret)"}"#.bytes])
    #expect(report.findings.map(\.location) == ["list[0]", "other"])
    #expect(report.findings.map(\.copies) == [2, 1])
  }

  @Test func filesThatDifferOnlyByAnIdentifierAreOneFinding() throws {
    let paths = ["5B0E7C52-6E1F-4A57-9D0B-3C1A2F4E8D77", "9D0B7C52-6E1F-4A57-5B0E-3C1A2F4E8D78"].map { "tmp/\($0).txt" }
    let report = try audit([paths[0]: secret.bytes, paths[1]: secret.bytes, "tmp/1.txt": secret.bytes])
    #expect(report.findings.map(\.path) == ["tmp/1.txt", paths[0]])
    #expect(report.findings.last?.otherPaths == [paths[1]])
  }

  @Test func aCachedBodyAndItsLinkAreOneFinding() throws {
    let (body, link) = ("Library/Caches/Version 17/Records/P/Resource/R-blob", "Library/Caches/Version 17/Blobs/H")
    let alone = try [body, link].flatMap { try audit([$0: secret.bytes]).findings.map(\.fingerprint) }
    let findings = try audit([body: secret.bytes, link: secret.bytes]).findings
    #expect(findings.map { [$0.path] + $0.otherPaths } == [[body, link]])
    #expect(findings.map(\.copies) == [1])
    #expect(findings.first?.formerFingerprints == alone.sorted())
    #expect(try audit([body: secret.bytes + " a".bytes, link: secret.bytes + " b".bytes]).findings.count == 2)
  }

  @Test func aFingerprintSurvivesANewInstallWithNewValues() throws {
    func fingerprints(value: String, date: String, lines: Int) throws -> [String] {
      let log = String(repeating: "filler\n", count: lines) + #"{"\#(value)": {"pw": "\#(value.bytes.base64)"}}"#
      return try audit(["Library/Logs/app \(date).log": log.bytes], seeds: [Seed(name: "it", value: value)])
        .findings.map(\.fingerprint)
    }
    let first = try fingerprints(value: secret, date: "2026-01-05 10-00", lines: 2)
    #expect(first.count == 2)
    #expect(try first == fingerprints(value: "another-value-9", date: "2026-11-30 17-45", lines: 9))
  }

  @Test func aValueUnderCountlessKeysGivesAShortReport() throws {
    let members = (0..<500).map { #""key\#($0)": "\#(secret)""# }.joined(separator: ",")
    let findings = try audit(["a.json": "{\(members)}".bytes]).findings
    #expect(findings.count == 51)
    #expect(findings.map(\.copies).reduce(0, +) == 500)
  }
}
