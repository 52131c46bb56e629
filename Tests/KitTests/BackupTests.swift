import AtRestKit
import AtRestSupport
import Synchronization
import TestSupport
import Testing

let appID = "com.example.my-app"
let appDomain = "AppDomain-\(appID)"

/// A database whose only row is in its write-ahead log.
func databaseWithRowInLog() throws -> SQLiteBuilder {
  try SQLiteBuilder("PRAGMA journal_mode=WAL; CREATE TABLE notes(body); INSERT INTO notes VALUES ('\(secret)');")
}

/// Audits one file, such as an archive.
func audit(file name: String, _ bytes: [UInt8], configure: (inout Audit) -> Void = { _ in }) throws -> Report {
  let folder = try TemporaryFolder([name: bytes])
  return try withExtendedLifetime(folder) { try audit(path: folder[name], configure: configure) }
}

@Suite struct BackupTests {
  private func backup(password: String? = nil) throws -> BackupBuilder {
    var backup = BackupBuilder(password: password)
    for (path, bytes) in try databaseWithRowInLog().files(at: "Documents/app.db") {
      backup.add(appDomain, path, bytes, protection: 1, size: 100)
    }
    backup.add("AppDomainGroup-group.\(appID)", "shared.txt", secret.bytes, protection: 4)
    backup.add("AppDomainPlugin-\(appID).widget", "Library/w.txt", secret.bytes)
    backup.add("AppDomain-org.other.app", "Library/w.txt", secret.bytes)
    backup.add("HomeDomain", "Library/h.txt", secret.bytes)
    return backup
  }

  private func expectEveryDomain(in report: Report) {
    #expect(
      report.findings.map { "\($0.container) \($0.path) \($0.protection.class) \($0.concerns.map(\.rawValue))" } == [
        #"HomeDomain Library/h.txt completeUntilFirstUserAuthentication ["backed-up", "outside-container"]"#,
        #"com.example.my-app Documents/app.db complete ["backed-up"]"#,
        #"com.example.my-app.widget Library/w.txt completeUntilFirstUserAuthentication ["backed-up"]"#,
        #"group.com.example.my-app shared.txt unprotected ["backed-up", "class-none", "app-group"]"#,
        #"org.other.app Library/w.txt completeUntilFirstUserAuthentication ["backed-up"]"#,
      ])
    #expect(report.findings.allSatisfy { $0.backup.basis == .recorded && $0.protection.basis == .recorded })
    #expect(report.findings.contains { $0.location == "notes.body (row 1)" && $0.state == .live })
    #expect(report.notes.contains { $0.contains("never holds Library/Caches") })
    #expect(report.gaps == [] && report.errors == [])
  }

  @Test func readsEachDomainUnderItsRealPaths() throws {
    expectEveryDomain(in: try audit(backup().build()))
  }

  @Test func decryptsWithThePasswordEvenInsideAZip() throws {
    let files = try backup(password: "pässword 1").build()
    expectEveryDomain(in: try audit(files) { $0.backupPassword = "pässword 1" })
    expectEveryDomain(
      in: try audit(file: "b.zip", ZipBuilder(files, prefix: "udid/").bytes) { $0.backupPassword = "pässword 1" })
  }

  @Test func readsABackupThatAnotherToolDecrypted() throws {
    var decrypted = try backup(password: "x")
    decrypted.isDecrypted = true
    expectEveryDomain(in: try audit(decrypted.build()))
  }

  @Test(arguments: [(nil, "give its password"), ("guess", "password is wrong")])
  func aMissingOrWrongPasswordFailsTheRun(password: String?, message: String) throws {
    let report = try audit(backup(password: "right").build()) { $0.backupPassword = password }
    #expect(report.verdict() == .failed)
    #expect(report.errors.count == 1 && report.errors[0].contains(message))
  }

  @Test func asksForThePasswordAndDerivesTheKeyOnce() throws {
    let evidence = try TemporaryFolder(backup(password: "right").build())
    let asked = Atomic(0)
    let derivations = Atomic(0)
    let report = try audit(backup(password: "right").build()) {
      $0.evidence = [evidence.path]
      $0.askForBackupPassword = { asked.add(1, ordering: .relaxed).newValue == 1 ? "right" : nil }
      $0.onProgress = { if $0.isDerivingKey { derivations.add(1, ordering: .relaxed) } }
    }
    #expect(report.errors == [])
    #expect([asked.load(ordering: .relaxed), derivations.load(ordering: .relaxed)] == [1, 1])
  }

  @Test func badPaddingIsAGapAndThePlaintextIsStillSearched() throws {
    var backup = BackupBuilder(password: "x")
    backup.add(appDomain, "Documents/a", (secret + String(repeating: ".", count: 60)).bytes)
    var files = try backup.build()
    files[BackupBuilder.storedPath(appDomain, "Documents/a")]?.removeLast(20)
    let report = try audit(files) { $0.backupPassword = "x" }
    #expect(report.findings.count == 1)
    #expect(report.gaps.map { "\($0.path) \($0.reason)" } == ["Documents/a damaged"])
  }

  @Test func aRowWithoutItsFileIsAGapAndAFileWithoutItsRowIsSearched() throws {
    var backup = BackupBuilder()
    backup.add(appDomain, "Documents/lost", nil)
    backup.add(appDomain, "Documents/orphan", secret.bytes)
    backup.manifestChanges =
      "UPDATE Files SET domain = NULL, flags = 16, file = NULL WHERE relativePath LIKE '%orphan';"
    let report = try audit(backup.build())
    #expect(report.gaps.map { "\($0.path) \($0.reason)" } == ["Documents/lost missing", "Manifest.db damaged"])
    #expect(report.findings.map(\.path) == [BackupBuilder.storedPath(appDomain, "Documents/orphan")])
  }

  @Test func readsABackupLaidOutAsDomainAndPath() throws {
    var files = ["\(appDomain)/Documents/a": secret.bytes]
    let bare = try #require(audit(files).findings.first)
    #expect([bare.container, bare.path] == [appID, "Documents/a"])
    #expect(bare.backup.status == .included && bare.protection.class == .unknown)

    var backup = BackupBuilder()
    backup.add(appDomain, "Documents/a", nil, protection: 2)
    files.merge(try backup.build()) { $1 }
    #expect(try audit(files).findings.map(\.protection.class) == [.completeUnlessOpen])
  }

  @Test func anOldBackupIsSearchedAsLooseFilesWithANote() throws {
    let report = try audit(["Manifest.mbdb": "mbdb".bytes + [5, 0], "0a1b": secret.bytes])
    #expect(report.findings.map(\.path) == ["0a1b"])
    #expect(report.notes.contains { $0.contains("iOS 9 or older") })
  }

  @Test func picksAnAppWithItsGroupsAndExtensions() throws {
    var backup = try backup()
    backup.add("AppDomain-com.example.sibling", "Documents/a", secret.bytes)
    backup.add("AppDomainGroup-group.com.example.sibling", "a", secret.bytes)
    let files = try backup.build()
    #expect(
      try audit(files) { $0.apps = [appID] }.containers.map(\.id) == [appID, "\(appID).widget", "group.\(appID)"])

    let everywhere = try audit(files) { ($0.apps, $0.searchesEverywhere) = ([appID], true) }
    #expect(everywhere.findings.count { $0.concerns.contains(.outsideContainer) } == 4)

    let typo = try audit(files) { $0.apps = ["com.example.myapp"] }
    #expect(typo.verdict() == .failed)
    #expect(typo.errors.first?.contains("the nearest ids are com.example.my-app,") == true)
  }

  @Test func attributesKeychainItemsAndCountsTheUnreadable() throws {
    let items = [6, 8, 9].map { number -> PlistValue in
      let fields = ["agrp": "ABCDE12345.\(appID)", "svce": "s\(number)", "v_Data": secret]
      return ["v_Data": .data(keychainBlob(keyClass: number, classKey: BackupBuilder.classKey(number), fields: fields))]
    }
    var backup = BackupBuilder(password: "x")
    backup.add(appDomain, "Documents/a", [1])
    backup.add("KeychainDomain", "keychain-backup.plist", PlistValue.dictionary([("genp", .array(items))]).binary)
    let report = try audit(backup.build()) { ($0.backupPassword, $0.apps) = ("x", [appID]) }
    #expect(
      report.findings.map { "\($0.severity) \($0.container): \($0.location)" } == [
        "high \(appID): generic password s8 (kSecAttrAccessibleAlways) › data",
        "info \(appID): generic password s6 (kSecAttrAccessibleWhenUnlocked) › data",
      ])
    #expect(report.findings.last?.concerns == [.keychain, .keychainMigrates])
    #expect(report.gaps.map(\.reason) == [.encrypted])
  }
}
