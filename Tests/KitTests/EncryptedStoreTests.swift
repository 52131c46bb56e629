import AtRestKit
import TestSupport
import Testing

@Suite struct EncryptedStoreTests {
  private let key: [UInt8]
  private let box: [UInt8]

  init() {
    var random = SeededRandom(seed: 7)
    key = random.bytes(32)
    var hive = HiveBuilder(key: key)
    hive.put("grant", .string(secret))
    box = hive.bytes
  }

  private func rules(_ report: Report) -> [String] {
    report.findings.map { "\($0.rule) \($0.path) \($0.location)" }.sorted()
  }

  @Test func withoutAKeyItIsAGapThatSaysWhatItAppearsToBe() throws {
    let report = try audit(["Documents/user.hive": box])
    #expect(report.findings == [])
    #expect(report.gaps.map(\.reason) == [.encrypted] && report.gaps[0].detail.contains("Hive"))
  }

  @Test func aKeyFileOpensIt() throws {
    for line in ["hex:\(key.hex)", "base64:\(key.base64)", key.hex] {
      let folder = try TemporaryFolder(["keys": "\u{FEFF}wrong one\r\n\r\n\(line)\r\n".bytes])
      let keys = try DecryptionKey.read(fromFile: folder["keys"])
      let report = try audit(["Documents/user.hive": box]) { $0.keys = keys }
      #expect(rules(report) == ["stored-value Documents/user.hive grant"])
      #expect(report.gaps == [] && report.findings[0].concerns.contains(.encryptedStore))
    }
  }

  @Test(arguments: ["base64:+/8=", "BASE64: -_8", "hex:0xFB ff", "hex: fbff"]) func readsAKey(line: String) throws {
    let folder = try TemporaryFolder(["keys": line.bytes])
    #expect(try DecryptionKey.read(fromFile: folder["keys"]) == [DecryptionKey(bytes: [0xFB, 0xFF])])
  }

  @Test func aBadKeyFileNamesItsLine() throws {
    let folder = try TemporaryFolder(["keys": "fine\nhex:xyz\n".bytes])
    let error = #expect(throws: AuditError.self) { try DecryptionKey.read(fromFile: folder["keys"]) }
    #expect(error?.description.hasSuffix("keys, line 2: what follows hex: is not valid hex") == true)
  }

  @Test func provesAKeyThatIsStoredAsBytesHexOrBase64() throws {
    for (stored, location) in [
      (PlistValue.data(key), "k"), (.string(key.hex), "k › hex"), (.string(key.base64), "k › base64"),
    ] {
      let preferences: PlistValue = ["other": .data(Array(key.reversed())), "k": stored]
      let report = try audit(["Documents/user.hive": box, "Library/Preferences/p.plist": preferences.binary])
      #expect(
        rules(report) == [
          "key-beside-data Library/Preferences/p.plist \(location)", "stored-value Documents/user.hive grant",
        ])
      #expect(report.findings.first?.detail == "it opens Documents/user.hive")
      #expect(!ReportFormat.json.render(report).contains(key.hex))
    }
  }

  @Test func provesTheKeyOfABoxWithPlainChecksums() throws {
    var hive = HiveBuilder(key: key)
    hive.hasPlainChecksums = true
    hive.put("grant", .string(secret))
    let preferences: PlistValue = ["other": .data(Array(key.reversed())), "k": .data(key)]
    let report = try audit(["Documents/user.hive": hive.bytes, "p.plist": preferences.binary])
    #expect(rules(report) == ["key-beside-data p.plist k", "stored-value Documents/user.hive grant"])
  }

  @Test func couchbaseLitesCipherIsNotCalledSQLCipher() throws {
    var random = SeededRandom(seed: 7)
    let gaps = try audit(["Documents/a.cblite2/db.sqlite3": random.bytes(4096)]).gaps
    #expect(gaps.map(\.reason) == [.encrypted] && !gaps[0].detail.contains("SQLCipher"))
  }

  @Test func findsAPassphraseInTheAppsGroupButNotInAnotherApp() throws {
    let database = try SQLCipherBuilder(
      "CREATE TABLE t(v); INSERT INTO t VALUES ('\(secret)');", passphrase: "open sesame", version: 3)
    func report(holder: String, contentClass: Int) throws -> Report {
      var files = Dictionary(uniqueKeysWithValues: database.files(at: "app/Documents/v.db"))
      files["app/\(metadataName)"] = metadata(appID)
      files["other/\(metadataName)"] = metadata(holder, contentClass: contentClass)
      files["other/settings.json"] = #"{"dbPass": "open sesame"}"#.bytes
      return try audit(files)
    }
    #expect(
      try rules(report(holder: "group.\(appID)", contentClass: 7)) == [
        "key-beside-data settings.json dbPass", "stored-value Documents/v.db t.v (row 1)",
      ])
    #expect(try report(holder: "org.other", contentClass: 2).gaps.map(\.reason) == [.encrypted])
  }

  @Test func aKeyInTheKeychainOpensTheStoreAndIsNoFinding() throws {
    let dump = """
      [{"item_class": "kSecClassGenericPassword", "entitlement_group": "ABCDE12345.\(appID)",
        "accessible_attribute": "kSecAttrAccessibleWhenUnlockedThisDeviceOnly", "dataHex": "\(key.hex)"}]
      """
    let folder = try TemporaryFolder(["dump.json": dump.bytes])
    let report = try audit([metadataName: metadata(appID), "Documents/user.hive": box]) {
      $0.evidence = [folder["dump.json"]]
    }
    #expect(rules(report) == ["stored-value Documents/user.hive grant"])
  }
}
