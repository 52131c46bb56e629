import AtRestKit
import TestSupport
import Testing

@Suite struct ChecklistTests {
  private let clean = [metadataName: metadata(appID), "Documents/a": "nothing".bytes]

  private func titles(_ status: ChecklistItem.Status, in report: Report) -> [String] {
    report.checklist.filter { $0.status == status }.map(\.title)
  }

  @Test func aCleanCopyPassesOnlyWhatACopyCanShow() throws {
    #expect(
      try titles(.pass, in: audit(clean)) == [
        "Unencrypted data in private storage", "Keys outside the keychain", "Data in backups",
      ])
    #expect(try titles(.byHand, in: audit(clean)).count == 2)
  }

  @Test func aCleanBackupPassesOnlyTheBackupTest() throws {
    var backup = BackupBuilder()
    backup.add(appDomain, "Documents/a", [1])
    #expect(try titles(.pass, in: audit(backup.build())) == ["Data in backups"])
  }

  @Test func nothingPassesWithoutSeedsOrWithAGapOrAnExclusion() throws {
    #expect(try titles(.pass, in: audit(clean, seeds: [])) == [])
    #expect(try titles(.pass, in: audit(clean.merging(["tmp/z": [0x1F, 0x8B, 8, 0, 9, 9, 9, 9]]) { $1 })) == [])
    #expect(try titles(.pass, in: audit(clean) { $0.exclusions = ["Documents"] }) == [])
  }

  @Test func evidenceAndOtherInputsAssessMore() throws {
    let folder = try TemporaryFolder([
      "listing": #"{"path": "Documents/a", "protection": "complete"}"#.bytes,
      "capture": "Jan 5 iPhone x[1] <Notice>: y".bytes,
    ])
    let report = try audit(clean) {
      ($0.evidence, $0.inputs, $0.isSignedOut) = ([folder["listing"]], $0.inputs + [folder["capture"]], true)
    }
    #expect(
      Set(titles(.pass, in: report)).isSuperset(of: [
        "Protection class none", "Data in logs", "Data left after sign-out",
      ]))
  }

  @Test func aFindingFailsItsTests() throws {
    let report = try audit(clean.merging(["tmp/app.log": secret.bytes]) { $1 })
    #expect(titles(.fail, in: report) == ["Unencrypted data in private storage", "Data in logs"])
  }
}
