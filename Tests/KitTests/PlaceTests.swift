import AtRestKit
import TestSupport
import Testing

@Suite struct PlaceTests {
  @Test(arguments: [
    ("Library/Caches/Logs/app 2026.txt", Concern.log, "before it is logged"),
    ("Documents/debug.log", .log, "before it is logged"),
    ("Library/Keyboard/en-dynamic.lm/dynamic-lexicon.dat", .keyboardCache, "autocorrectionType"),
    ("Library/Caches/com.apple.Pasteboard/a1/b2", .pasteboard, "localOnly"),
    ("Library/Saved Application State/x.savedState/data.data", .savedState, "state restoration"),
    ("Library/WebKit/WebsiteData/x", .webStorage, "nonPersistent"),
    ("Library/Caches/io.sentry/1/envelopes/a.json", .thirdParty, "SDK"),
  ])
  func aPlaceWithAMeaningHasItsOwnAdvice(path: String, concern: Concern, advice: String) throws {
    let finding = try #require(audit([metadataName: metadata(appID), path: secret.bytes]).findings.first)
    #expect(finding.concerns.filter { $0 != .backedUp } == [concern])
    #expect(finding.fix.contains(advice))
  }

  @Test(arguments: ["0x100000_dump.data", "memory.bin"]) func onlyTheTesterCanNameAMemoryDump(name: String) throws {
    #expect(try audit(file: name, inNoise(secret.bytes)).findings.map(\.concerns) == [[.memoryDump]])
    let inApp = try audit([metadataName: metadata(appID), "tmp/\(name)": inNoise(secret.bytes)])
    #expect(inApp.findings.map(\.concerns) == [[]])
  }

  @Test(arguments: [
    "Jan  5 10:00:00 iPhone Ledger[412] <Notice>: ", "default\t10:00:00.123456+0100\tLedger\t",
    "Timestamp               Ty Process[PID:TID]\n2026-01-05 10:00:00.123 Df Ledger[412:1a] ",
  ])
  func aDeviceLogIsNotPrivateStorage(start: String) throws {
    let log = "\(start)signed in \(secret)\n".bytes
    let report = try audit(file: "capture", log) { $0.isSignedOut = true }
    let finding = try #require(report.findings.first)
    #expect(Set(finding.concerns) == [.log, .deviceLog])
    #expect(report.checklist.filter { $0.status == .fail }.map(\.title) == ["Data in logs"])
    #expect(finding.backup.status == .excluded && finding.protection.expected == nil)
    #expect(finding.fix.hasPrefix("Do not log") && finding.readableBy.contains("paired computer"))
    #expect(report.notes == [])

    let inApp = try #require(audit([metadataName: metadata(appID), "Documents/syslog": log]).findings.first)
    #expect(inApp.references.contains("MASTG-TEST-0302") && inApp.backup.status == .included)
  }

  @Test(arguments: [#"{"last":"<Error>: timeout","pw":""#, "2026-01-05 10:00:00 <Info>: "])
  func aLevelAloneMakesNoDeviceLog(start: String) throws {
    #expect(try audit(file: "state", (start + secret).bytes).findings.map(\.concerns) == [[]])
  }

  @Test(arguments: ["Config.txt", "crash.log"]) func aBundleIsNotPrivateStorage(name: String) throws {
    let info: PlistValue = ["CFBundleIdentifier": "com.example.app"]
    let report = try audit(["A.app/Info.plist": info.xml, "A.app/\(name)": secret.bytes]) { $0.isSignedOut = true }
    let finding = try #require(report.findings.first)
    #expect(finding.concerns == [.appBundle])
    #expect(!report.checklist.contains { $0.status == .pass })
    #expect(finding.references == ["MASWE-0004", "MASVS-STORAGE-1", "CWE-798"])
    #expect(report.checklist.filter { $0.status == .fail }.map(\.title) == ["Data hardcoded in the app bundle"])
    #expect(finding.backup.status == .excluded && finding.protection.expected == nil)
    #expect(finding.readableBy == "Readable by anyone who gets a copy of the app.")
  }

  @Test func aDeletedTermOfAnIndexIsBackedUpWithIt() throws {
    let database = try SQLiteBuilder(
      """
      PRAGMA secure_delete = ON; CREATE VIRTUAL TABLE s USING fts5(body);
      INSERT INTO s VALUES ('\(secret)'); UPDATE s SET body = 'other';
      """)
    let report = try audit([metadataName: metadata(appID), "Documents/a.db": database.database])
    #expect(report.findings.map { "\($0.state) \($0.backup.status)" } == ["deleted included"])
  }

  @Test func picturesThatWereNotReadAreCountedInANote() throws {
    let filler = [UInt8](repeating: 1, count: 100)
    let jpeg = [0xFF, 0xD8, 0xFF, 0xE0] + filler
    let files = [
      "tmp/a.jpg": jpeg, "tmp/b.heic": [0, 0, 0, 24] + "ftypheic".bytes + filler, "tmp/c": filler,
      "tmp/d.plist": PlistValue.dictionary([("avatar", .data(jpeg))]).binary,
      "tmp/e.json": #"{"avatar": "\#(jpeg.base64)"}"#.bytes,
    ]
    let report = try audit(files)
    #expect(report.notes.count { $0.hasPrefix("The text in 4 pictures: ") } == 1)
    #expect(report.gaps == [])
    #expect(try !audit(files) { $0.readsEveryPicture = true }.notes.contains { $0.contains("picture") })
  }

  @Test(arguments: [("api2.amplitude.com", "Amplitude"), ("notamplitude.com", nil)])
  func namesTheSDKOfACachedRequest(host: String, name: String?) throws {
    let cache = try SQLiteBuilder(
      """
      CREATE TABLE cfurl_cache_response(entry_ID INTEGER PRIMARY KEY, request_key TEXT);
      CREATE TABLE cfurl_cache_blob_data(entry_ID INTEGER PRIMARY KEY, response_object, request_object);
      CREATE TABLE cfurl_cache_receiver_data(entry_ID INTEGER PRIMARY KEY, isDataOnFS, receiver_data);
      INSERT INTO cfurl_cache_response VALUES (1, 'https://\(host):443/track?user=\(secret)');
      """)
    #expect(try audit(["Library/Caches/a/Cache.db": cache.database]).findings.map(\.thirdParty) == [name])
  }

  @Test func aFirebaseConfigurationYieldsItsDatabaseAndNoSecret() throws {
    let configuration: PlistValue = [
      "API_KEY": "AIzaXq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5Xq7Lm2Vt9Rb", "DATABASE_URL": "https://ledger-1.firebaseio.com",
    ]
    let findings = try audit(["Documents/GoogleService-Info.plist": configuration.xml]).findings
    #expect(findings.map { "\($0.severity) \($0.excerpt)" } == ["info DATABASE_URL = https://ledger-1.firebaseio.com"])
  }

  @Test func aSingleByteXORIsFoundOnlyOnRequest() throws {
    let files = ["a": inNoise(secret.bytes.map { $0 ^ 0xA5 })]
    #expect(try audit(files).findings == [])
    #expect(try audit(files) { $0.isDeep = true }.findings.map(\.location) == ["offset 4 › XOR with 0xa5"])
  }
}
