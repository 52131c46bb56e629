import AtRestKit
import TestSupport
import Testing

@Suite struct PlaceTests {
  @Test(arguments: [
    ("Library/Caches/Logs/app 2026.txt", Concern.log, "Do not log"), ("Documents/debug.log", .log, "Do not log"),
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

  @Test func knowsACapturedDeviceLogByItsContent() throws {
    let report = try audit(file: "capture", "Jan  5 10:00:00 iPhone Ledger[412] <Notice>: signed in \(secret)\n".bytes)
    #expect(report.findings.map(\.concerns) == [[.log]])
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
