import AtRestKit
import AtRestSupport
import TestSupport
import Testing

/// Where the key of a value lies, and what a report makes of that.
@Suite struct KeyOriginTests {
  private let key: [UInt8]
  private let box: [UInt8]
  private let defaults = "Library/Preferences/\(appID).plist"

  init() {
    var sealer = Sealer()
    key = sealer.random.bytes(32)
    box = sealer.box(secret.bytes, key: key)
  }

  private var keychainDump: [UInt8] {
    """
    [{"item_class": "kSecClassGenericPassword", "entitlement_group": "ABCDE12345.\(appID)",
      "accessible_attribute": "kSecAttrAccessibleWhenUnlockedThisDeviceOnly", "dataHex": "\(key.hex)"}]
    """.bytes
  }

  private func scan(
    _ files: [String: [UInt8]], bundle: [String: [UInt8]]? = nil, hasKeyInKeychain: Bool = false, seeds: [Seed] = [],
    configure: (inout Audit) -> Void = { _ in }
  ) throws -> Report {
    let info: PlistValue = ["CFBundleIdentifier": .string(appID)]
    let folder = try TemporaryFolder(["dump.json": keychainDump, "A.app/Info.plist": info.binary])
    for (path, bytes) in bundle ?? [:] { try folder.write("A.app/\(path)", bytes) }
    let files = files.merging([metadataName: metadata(appID)]) { $1 }
    return try withExtendedLifetime(folder) {
      try audit(files, seeds: [Seed(name: "token", value: secret)] + seeds) {
        $0.evidence = (bundle == nil ? [] : [folder["A.app"]]) + (hasKeyInKeychain ? [folder["dump.json"]] : [])
        configure(&$0)
      }
    }
  }

  private func lines(_ report: Report) -> [String] {
    report.findings.map { "\($0.rule) \($0.severity) \($0.path) \($0.location)" }.sorted()
  }

  private func script(with literal: String) -> [String: [UInt8]] { ["main.jsbundle": "var k='\(literal)';".bytes] }

  @Test func aKeyInTheBundleIsAFindingWithItsFileAndOffset() throws {
    let report = try scan(["Documents/a": box], bundle: script(with: key.base64))
    #expect(lines(report) == ["key-in-bundle high main.jsbundle offset 7", "stored-value high Documents/a AES-GCM"])
    let value = try #require(report.findings.first { $0.seed != nil })
    #expect(value.concerns.contains(.keyInBundle) && value.keyEvidence?.hasSuffix("A.app") == true)
    for format in [ReportFormat.json, .text, .html] { #expect(!format.render(report).contains(key.base64.prefix(20))) }
  }

  @Test(arguments: [8, 11]) func findsAnArrayOfBytesWhereverItStarts(padding: Int) throws {
    let program = MachOBuilder(.arm64, constants: [UInt8](repeating: 0, count: padding) + key + [0, 0, 0, 0]).bytes
    let finding = try #require(scan(["Documents/a": box], bundle: ["A": program]).findings.first { $0.seed == nil })
    #expect(try Array(program.dropFirst(#require(finding.storedIn?.offset)).prefix(32)) == key)
  }

  @Test func aKeyThatTheTesterGaveIsStillLookedFor() throws {
    var sealer = Sealer()
    let hashed = Digest.sha256.hash("Kq7-some-literal")
    let report = try scan(
      ["Documents/a": sealer.box(secret.bytes, key: hashed)], bundle: script(with: "Kq7-some-literal")
    ) {
      $0.keys = [DecryptionKey(bytes: hashed)]
    }
    #expect(report.findings.map(\.rule).sorted() == ["key-in-bundle", "stored-value"] && report.warnings == [])
  }

  @Test func aKeyInTheKeychainAloneMakesTheValueInfo() throws {
    let right = try scan(["Documents/a": box], hasKeyInKeychain: true)
    #expect(lines(right) == ["stored-value info Documents/a AES-GCM"])
    let copied = try scan(
      ["Documents/a": box, defaults: (["k": .data(key)] as PlistValue).binary], hasKeyInKeychain: true)
    #expect(lines(copied) == ["key-beside-data critical \(defaults) k", "stored-value high Documents/a AES-GCM"])
    let signedOut = try scan(["Documents/a": box], hasKeyInKeychain: true) { $0.isSignedOut = true }
    #expect(signedOut.findings.first { $0.seed != nil }?.severity == .high)
  }

  @Test func aNameDoesNotCondemnWhatIsWellEncrypted() throws {
    var sealer = Sealer()
    let sealed = sealer.box("Unseeded-Heron-5582".bytes, key: key)
    let report = try scan(
      [defaults: (["password": .string(sealed.base64)] as PlistValue).binary], hasKeyInKeychain: true)
    #expect(report.findings.map(\.severity) == [.info] && report.findings[0].location == "password › base64 › AES-GCM")
  }

  @Test func theNamesInAHiveBoxAreNotBehindItsKey() throws {
    var hive = HiveBuilder(key: key)
    hive.put(secret, .string("x"))
    let report = try scan(["Documents/a.hive": hive.bytes], hasKeyInKeychain: true)
    #expect(report.findings.map(\.severity) == [.high] && !report.findings[0].concerns.contains(.encryptedStore))
  }

  @Test func aPINIsNoConstantOfTheBundleEvenIfItListsIt() throws {
    var sealer = Sealer()
    let report = try scan(
      ["Documents/a": sealer.rnCryptor(secret.bytes, password: "147258")], bundle: script(with: "147258"),
      seeds: [Seed(name: "pin", value: "147258")])
    #expect(
      lines(report) == ["key-from-pin critical Documents/a RNCryptor", "stored-value high Documents/a RNCryptor"])
  }

  @Test func aPasswordProtectsOnlyIfItIsNotStored() throws {
    var sealer = Sealer()
    let seeds = [Seed(name: "password", value: "Heron-lamp-5582")]
    let vault = ["Documents/a": sealer.cryptoJS(secret.bytes, password: seeds[0].value)]
    #expect(try lines(scan(vault, seeds: seeds)) == ["stored-value info Documents/a OpenSSL"])
    let logged = vault.merging(["tmp/a.txt": "signed in with \(seeds[0].value) just now".bytes]) { $1 }
    let report = try scan(logged, seeds: seeds)
    #expect(report.findings.first { $0.seed == "token" }?.concerns.contains(.keyInFile) == true)
    #expect(report.findings.first { $0.rule == "key-beside-data" }?.path == "tmp/a.txt")
  }

  @Test func findsAKeyThatIsTheHashOfAStoredID() throws {
    var sealer = Sealer()
    let id = "7B1E0C52-93AF-4D16-8E55-0F3C6A9D21B4"
    let sealed = sealer.cbcAfterIV(secret.bytes, key: Digest.sha256.hash(id))
    let report = try scan([defaults: (["install": .string(id), "state": .data(sealed)] as PlistValue).binary])
    #expect(report.findings.map(\.location) == ["install", "state › AES-CBC"])
  }

  @Test func opensAShortPasswordUnderAKeyAndAnIVOfTheBundle() throws {
    var sealer = Sealer()
    let iv = sealer.random.bytes(16)
    let sealed = sealer.cbc("Heron-lamp-5582".bytes, key: "0a1B2c3D4e5F6g7H".bytes, iv: iv)
    let report = try scan(
      [defaults: (["p": .data(sealed)] as PlistValue).binary],
      bundle: ["main.jsbundle": "f('0a1B2c3D4e5F6g7H','\(iv.hex)')".bytes],
      seeds: [Seed(name: "password", value: "Heron-lamp-5582")])
    #expect(report.findings.map(\.location) == ["p › AES-CBC", "offset 3"])
  }

  @Test func opensAValueInsideAnEncryptedStore() throws {
    let sql = "CREATE TABLE t(v); INSERT INTO t VALUES (\(box.sqlLiteral));"
    let database = try SQLCipherBuilder(sql, passphrase: "Zx9-database-secret", version: 3)
    let files = Dictionary(uniqueKeysWithValues: database.files(at: "Documents/v.db"))
    let report = try scan(files, bundle: script(with: "Zx9-database-secret"), hasKeyInKeychain: true)
    #expect(
      lines(report) == [
        "key-in-bundle high main.jsbundle offset 7", "stored-value info Documents/v.db t.v (row 1) › AES-GCM",
      ])
  }

  @Test func saysWhenABoundCutTheSearchShortAndGetsFurtherWithMoreEffort() throws {
    var sealer = Sealer()
    let filler = (1...40).map { ("Documents/\($0).txt", [UInt8](repeating: 0x20, count: 1 << 20)) }
    var files = Dictionary(uniqueKeysWithValues: filler)
    files["Documents/a"] = sealer.box(secret.bytes, key: key)
    files["Library/Caches/late.json"] = #"{"k": "\#(key.hex)"}"#.bytes + repeatElement(0x20, count: 1 << 20)
    #expect(try scan(files).opaque.map(\.isSearchCutShort) == [true])
    #expect(try scan(files) { $0.limits.keyEffort = 2 }.opaque == [])
  }

  @Test func anEarlierCopyIsOpenedWithTheSameKeys() throws {
    func plist(_ launches: Int) -> [UInt8] { (["v": .data(box), "n": .integer(launches)] as PlistValue).binary }
    let earlier = try TemporaryFolder([metadataName: metadata(appID), defaults: plist(1)])
    let report = try scan([defaults: plist(2)], hasKeyInKeychain: true) { $0.before = earlier.path }
    #expect(report.findings.map(\.causedByTest) == [false])
  }

  @Test func aKeyUnderAnExposedKeyIsExposed() throws {
    var sealer = Sealer()
    let files = ["Documents/a": box, "Documents/wrapped": sealer.rnCryptor(key, password: "Zx9-outer-secret")]
    for hasKeyInKeychain in [false, true] {
      let report = try scan(files, bundle: script(with: "Zx9-outer-secret"), hasKeyInKeychain: hasKeyInKeychain)
      #expect(report.findings.map(\.rule).sorted() == ["key-beside-data", "key-in-bundle", "stored-value"])
      #expect(report.findings.first { $0.seed != nil }?.concerns.contains(.keyInFile) == true)
    }
  }

  @Test func aKeyUnderAWellKeptKeyIsWellKept() throws {
    var sealer = Sealer()
    let inner = Array(key.reversed())
    let files = ["Documents/a": sealer.box(secret.bytes, key: inner), "Documents/b": sealer.box(inner, key: key)]
    #expect(try lines(scan(files, hasKeyInKeychain: true)) == ["stored-value info Documents/a AES-GCM"])
  }

  @Test func aPasswordUnderAKeyOfTheBundleProtectsNothing() throws {
    var sealer = Sealer()
    let password = Seed(name: "password", value: "Heron-lamp-5582")
    let files = [
      "Documents/a": sealer.cryptoJS(secret.bytes, password: password.value),
      "Documents/p": sealer.box(password.value.bytes, key: key),
    ]
    let report = try scan(files, bundle: script(with: key.hex), seeds: [password])
    #expect(report.findings.first { $0.seed == "token" }?.severity == .high)
  }

  @Test func twoKeysOfOneFileAreTwoFindingsThatKeepTheirNamesWhenTheyMove() throws {
    var sealer = Sealer()
    let other = Array(key.reversed())
    let files = ["Documents/a": box, "Documents/b": sealer.box(secret.bytes, key: other)]
    func fingerprints(_ script: String) throws -> Set<String> {
      Set(
        try scan(files, bundle: ["main.jsbundle": script.bytes]).findings.filter { $0.seed == nil }.map(\.fingerprint))
    }
    let first = try fingerprints("f('\(key.hex)','\(other.hex)')")
    #expect(try first.count == 2 && first == fingerprints("g(1);f('\(other.hex)','\(key.hex)')"))
  }

  @Test func aValueThatBecomesOneBlockOfCiphertextIsNotFixed() throws {
    let pin = Seed(name: "pin", value: "583920")
    func report(_ value: PlistValue) throws -> Report {
      try scan([defaults: (["v": value] as PlistValue).binary], seeds: [pin])
    }
    let (plain, sealed) = try (report(.string(pin.value)), report(.data(Sealer().cbc(pin.value.bytes, key: key))))
    #expect(plain.findings.count == 1 && sealed.opaque == [])
    #expect(ReportDiff(from: plain, to: sealed).fixed == [])
    #expect(try ReportDiff(from: plain, to: report(.integer(1))).fixed.count == 1)
  }

  @Test func aBundleAmongTheInputsLendsItsKeys() throws {
    let info: PlistValue = ["CFBundleIdentifier": .string(appID)]
    let folder = try TemporaryFolder(["A.app/Info.plist": info.binary, "A.app/main.jsbundle": "f('\(key.hex)')".bytes])
    let report = try scan(["Documents/a": box]) { $0.inputs.append(folder["A.app"]) }
    #expect(report.findings.contains { $0.rule == "key-in-bundle" } && report.opaque == [])
  }

  @Test func aSingleFileGetsTheKeysOfTheEvidence() throws {
    let folder = try TemporaryFolder(["vault": box, "dump.json": keychainDump])
    #expect(
      try audit(path: folder["vault"]) { $0.evidence = [folder["dump.json"]] }.findings.map(\.location) == ["AES-GCM"])
  }
}
