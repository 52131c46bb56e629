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

  @Test func filesThatAreStillEncryptedUnderAPlainManifestNeedThePassword() throws {
    var backup = BackupBuilder(password: "pw")
    backup.add("AppDomain-com.x", "Documents/a", secret.bytes)
    var files = try backup.build()
    backup.isDecrypted = true
    files["Manifest.db"] = try backup.build()["Manifest.db"]
    let report = try audit(files)
    #expect(report.verdict().rawValue == 3 && report.gaps.map(\.path) == ["Documents/a"])
    #expect(try audit(files) { $0.backupPassword = "pw" }.findings.map(\.path) == ["Documents/a"])
  }

  @Test func aBackupThatDidNotFinishIsIncomplete() throws {
    var backup = BackupBuilder()
    backup.add("AppDomain-com.x", "Documents/a", [1])
    let finished = try backup.build()
    let status = (["SnapshotState": "uploading"] as PlistValue).binary
    let pending = "Snapshot/" + BackupBuilder.storedPath("AppDomain-com.x", "Documents/b")
    #expect(try audit(finished).verdict() == .clean)
    for (path, bytes) in [("Status.plist", status), (pending, [1])] {
      let report = try audit(finished.merging([path: bytes]) { $1 }) { $0.apps = ["com.x"] }
      #expect(report.verdict().rawValue == 3 && report.gaps.contains { $0.detail.contains("did not finish") })
    }
  }

  @Test func hashedFilesWithoutAnyManifestAreIncomplete() throws {
    var backup = BackupBuilder(password: "pw")
    backup.add("AppDomain-com.x", "Documents/a", secret.bytes)
    #expect(try audit(backup.build().filter { !$0.key.hasPrefix("Manifest") }).verdict().rawValue == 3)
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
