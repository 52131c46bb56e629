import AtRestKit
import Foundation
import TestSupport
import Testing

/// The files that a user gave to the release mean what they meant.
@Suite struct SavedSettingsTests {
  private func seeds(_ name: String) throws -> [Seed] {
    let file = try SeedsFile(path: Release.path(name))
    #expect(file.warnings == [])
    return file.seeds
  }

  @Test func madeSeedsOpenWhole() throws {
    let records = try JSONDecoder().decode([[String: String]].self, from: Data(Release.text("seeds.json").utf8))
    #expect(try seeds("seeds.json").map { ["name": $0.name, "value": $0.value, "kind": $0.kind.rawValue] } == records)
    let rows = try seeds("seeds.csv").map { "\($0.name),\($0.value),\($0.kind.rawValue)\n" }
    #expect(try "name,value,kind\n" + rows.joined() == Release.text("seeds.csv"))
    #expect(try seeds("seeds.env").map { "\($0.name)=\"\($0.value)\"\n" }.joined() == Release.text("seeds.env"))
  }

  @Test func aListOfSeedsKeepsItsNames() throws {
    let values = ["Bokume-ravito-7352", "12 Ravito Street, Leeds", "+44 7700 900461", "gafo lume sitra vonu keba"]
    #expect(try seeds("seeds.txt") == zip(1..., values).map { Seed(name: "seed-\($0)", value: $1) })
  }

  @Test func aConfigOpensWhole() throws {
    let config = try Configuration(contentsOfFile: Release.path("config.json"))
    #expect(config.exclusions == ["Documents/categories.json"])
    #expect(try config.accepted.map(\.fingerprint) == Release.report("report.json").findings.map(\.fingerprint))
    #expect(config.accepted.allSatisfy { $0.reason == "Agreed" })
    #expect(config.accepted.compactMap(\.expires) == ["2099-12-31"])
  }

  @Test func detectorsOpenWhole() throws {
    let expected = [
      Detector(
        id: "acme-order", summary: "An order number", severity: .low, anchors: ["ACME-"], pattern: #"ACME-\d{8}"#,
        examples: ["ACME-00000001"], counterexamples: ["ACME-1"]),
      Detector(
        id: "payout-account", summary: "A payout account", severity: .medium, category: .personal, keys: "payout",
        value: "^[A-Z0-9]+$", check: .iban, examples: [Detector.Example("payout", "GB82WEST12345698765432")]),
    ]
    #expect(try Detector.read(fromFile: Release.path("detectors.json")) == expected)
  }

  @Test func keysOpenWhole() throws {
    let keys = try DecryptionKey.read(fromFile: Release.path("keys.txt"))
    #expect(keys == [.init(bytes: Array(1...32)), .init(bytes: Array(1...64)), .init(passphrase: "open sesame")])
  }

  @Test func aListingStillGivesClassesAndBackupFlags() throws {
    var audit = Audit(inputs: ["\(samplesPath)/container"], seeds: try Release.sampleSeeds())
    audit.evidence = [Release.path("listing.jsonl")]
    let report = try audit.run()
    #expect(report.errors == [])
    let realm = try #require(report.findings.first { $0.path == "Documents/default.realm" })
    #expect(realm.protection.class == .complete && realm.protection.basis == .recorded)
    #expect(realm.backup.status == .excluded && realm.backup.basis == .recorded)
    let defaults = try #require(report.findings.first { $0.path.hasPrefix("Library/Preferences") })
    #expect(defaults.protection.class == .unprotected && defaults.backup.status == .included)
  }
}
