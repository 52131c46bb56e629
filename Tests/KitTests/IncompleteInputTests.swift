import AtRestKit
import TestSupport
import Testing

/// An input that has lost a part must not pass as clean.
@Suite struct IncompleteInputTests {
  @Test func anEncryptedBackupWithoutItsManifestIsAnError() throws {
    var backup = BackupBuilder(password: "pw")
    backup.add("AppDomain-com.x", "Documents/a", secret.bytes)
    let report = try audit(backup.build().filter { $0.key != "Manifest.db" })
    #expect(report.errors.count == 1 && report.errors.allSatisfy { $0.contains("without its Manifest.db") })
  }

  @Test func aZipThatIsCutShortIsIncomplete() throws {
    var zip = ZipBuilder()
    zip.add("Documents/a", [1])
    let folder = try TemporaryFolder(["dump.zip": zip.bytesWithoutDirectory])
    #expect(try audit(path: folder["dump.zip"]).verdict().rawValue == 3)
  }

  @Test func twoSpellingsOfOnePathAreOneInput() throws {
    let folder = try TemporaryFolder(["Documents/a": secret.bytes])
    #expect(try audit(path: folder.path) { $0.inputs.append(folder.path + "/./") }.containers.count == 1)
  }
}
