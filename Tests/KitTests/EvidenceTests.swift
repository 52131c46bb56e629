import AtRestKit
import TestSupport
import Testing

@Suite struct EvidenceTests {
  private let copy = [
    metadataName: metadata(appID), "Documents/a": secret.bytes, "Library/Private/b": secret.bytes,
    "tmp/c": secret.bytes,
  ]

  /// The evidence is the file or folder `name` among these files.
  private func audit(with files: [String: [UInt8]], _ name: String = "", seeds: [Seed]? = nil) throws -> Report {
    let folder = try TemporaryFolder(files)
    return try withExtendedLifetime(folder) {
      try KitTests.audit(copy) { ($0.evidence, $0.seeds) = ([folder[name]], seeds ?? $0.seeds) }
    }
  }

  private func exposures(_ report: Report) -> [String] {
    report.findings.map { "\($0.path) \($0.backup.status) \($0.backup.basis) \($0.protection.class)" }.sorted()
  }

  @Test func aBackupGivesClassesAndCastsDoubtOnWhatItLacks() throws {
    var backup = BackupBuilder()
    backup.add(appDomain, "Documents/a", [1], protection: 1)
    backup.add("AppDomain-org.other", "Library/Private/b", [1], protection: 4)
    #expect(
      try exposures(audit(with: backup.build())) == [
        "Documents/a included recorded complete", "Library/Private/b unknown inferred unknown",
        "tmp/c excluded inferred unknown",
      ])
  }

  @Test func aListingGivesClassesAndFlags() throws {
    let listing = """
      {"path": "Library/Private", "protection": "complete", "excludedFromBackup": true}
      {"path": "tmp/c", "protection": "NSFileProtectionNone", "excludedFromBackup": false}
      """
    let report = try audit(with: ["l.jsonl": listing.bytes], "l.jsonl")
    #expect(
      exposures(report) == [
        "Documents/a included inferred unknown", "Library/Private/b excluded recorded unknown",
        "tmp/c excluded inferred unprotected",
      ])
    #expect(report.findings.first { $0.path == "tmp/c" }?.severity == .high)
    #expect(
      try report.findings.map(\.fingerprint).sorted() == KitTests.audit(copy).findings.map(\.fingerprint).sorted())
  }

  @Test func anObjectionCaptureGivesClasses() throws {
    let capture = """
      \(appID) on (iPhone: 17.4) [usb] # ls /\(devicePath)/Documents
      NSFileType  Perms  NSFileProtection    Name
      ----------  -----  ------------------  ----
      Regular     420    CompleteUnlessOpen  a

      """
    #expect(
      try exposures(audit(with: ["ls": capture.bytes], "ls"))[0] == "Documents/a included inferred completeUnlessOpen")
  }

  @Test func anIPASaysWhatFileSharingExposes() throws {
    let info: PlistValue = ["CFBundleIdentifier": .string(appID), "UIFileSharingEnabled": true]
    let report = try audit(with: ["a.ipa": ZipBuilder(["Payload/My.app/Info.plist": info.binary]).bytes], "a.ipa")
    #expect(
      report.findings.map { "\($0.path) \($0.fileSharing == true)" } == [
        "Documents/a true", "Library/Private/b false", "tmp/c false",
      ])
    #expect(report.findings[0].concerns == [.backedUp, .fileSharing])
  }

  @Test func evidenceThatMatchesNothingIsAnError() throws {
    var backup = BackupBuilder()
    backup.add("AppDomain-org.other", "Documents/a", [1])
    let other: PlistValue = ["CFBundleIdentifier": "org.other"]
    let reports = [
      try audit(with: backup.build()), try audit(with: ["O.app/Info.plist": other.binary], "O.app"),
      try audit(with: ["l": #"{"path": "Documents/z", "protection": "none"}"#.bytes], "l"),
    ]
    #expect(reports.allSatisfy { $0.verdict() == .failed && $0.errors[0].contains("matches no file") })
    #expect(throws: AuditError.self) { try audit(with: ["Documents/a": [1]]) }
  }

  @Test func aKeychainDumpAddsTheAppsItemsAndTheirFaults() throws {
    func item(_ service: String, _ accessibility: String, _ data: String, group: String = appID) -> String {
      """
      {"item_class": "kSecClassGenericPassword", "service": "\(service)", "entitlement_group": "ABCDE12345.\(group)",
       "accessible_attribute": "kSecAttrAccessible\(accessibility)", "access_control": "", "dataHex": "\(data.bytes.hex)"}
      """
    }
    let items = [
      item("login", "WhenUnlockedThisDeviceOnly", "only-in-keychain"), item("push", "Always", "x"),
      item("sync", "AfterFirstUnlock", "x"), item("shared", "Always", "x", group: "org.other"),
    ]
    let dump = ["dump.json": "[\(items.joined(separator: ","))]".bytes]
    let report = try audit(with: dump, "dump.json", seeds: [Seed(name: "password", value: "only-in-keychain")])
    #expect(
      report.findings.map { "\($0.severity) \($0.rule)" } == [
        "medium keychain-always", "medium keychain-always", "low keychain-password", "info keychain-migrates",
        "info stored-value",
      ])
    #expect(report.errors == [])
  }

  @Test func keychainDumperTextIsAnInput() throws {
    let text = """
      Generic Password
      ----------------
      Service: login
      Account: ann
      Entitlement Group: ABCDE12345.\(appID)
      Accessible Attribute: kSecAttrAccessibleWhenUnlockedThisDeviceOnly, protection level 2
      Keychain Data: \(secret)

      """
    let report = try KitTests.audit(file: "dump.txt", text.bytes)
    #expect(report.findings.map { "\($0.severity) \($0.container)" } == ["info \(appID)"])
    #expect(report.verdict() == .clean)
  }
}
