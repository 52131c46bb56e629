import AtRestKit
import AtRestSupport
import TestSupport
import Testing

/// Which ciphers open, with a key that the tester gives.
@Suite struct CipherTests {
  private let key = [UInt8](1...32)
  private let profile = #"{"version": 3, "memberRef": "\#(secret)"}"#.bytes

  private func scan(_ files: [String: [UInt8]], keys: [[UInt8]], value: String = secret) throws -> Report {
    try audit(files, seeds: [Seed(name: "token", value: value)]) { $0.keys = keys.map(DecryptionKey.init(bytes:)) }
  }

  private func locations(in bytes: [UInt8], keys: [[UInt8]]? = nil, value: String = secret) throws -> [String] {
    let report = try scan(["Documents/file": bytes], keys: keys ?? [key], value: value)
    #expect(report.gaps == [] && report.opaque == [])
    return report.findings.map(\.location)
  }

  /// Written by PyPI's rncryptor and cryptography, and by `openssl enc`.
  @Test(arguments: [
    (
      "RNCryptor",
      "AwHk3kE4hk3as2d84EuaZQ/UbayCmSv6orjHOFI+ZllDC2pc6SlGy8ABoz1tEdfs5trfUS8XSP4PWkjMW0uae+gf5slzIwQTeu946aHIlW/8gJIK"
        + "GT8Owi1GYwKzV2pp/30="
    ),
    ("AES-GCM", "HEH6y4iGTkl1hydBhYE6q9WYEg9DVGFR4r4UnwvAYvBMP3dl8jUpCViQVY0ijDw="),
    ("ChaChaPoly", "eMwdkH7HI1HPCY2nu19F5Axck45rmXeQo7sSEieqfpGux+G85eQ/EshsMrXnPag="),
    ("OpenSSL", "U2FsdGVkX186VkUU6ts5S86evutoN/8hCTJVxR3UHlig9myxuv4ltppDbG/qZl+n"),
    ("OpenSSL", "U2FsdGVkX1+WvqAcWnbLFAP/wc6fQR8FTUbQoR7uHGpdSjoNdk6uPzbyRIyPfL1V"),
    ("AES-ECB", "jpE2GmbqtyLfwuvTWAZLTMC+JWYl0+/gY5IBfEtlxXY="),
    ("AES-CBC", "jpE2GmbqtyLfwuvTWAZLTIf0pFtL40Z2avObg8SI2R4="),
  ])
  func opensWhatOtherProgramsWrote(cipher: String, base64: String) throws {
    let keys = [key, "open sesame".bytes]
    let bytes = Base64.decode(base64)
    #expect(try locations(in: bytes, keys: keys) == [cipher])
    #expect(try locations(in: #"{"a": "\#(base64)"}"#.bytes, keys: keys) == ["a › base64 › \(cipher)"])
    #expect(try locations(in: #"{"a": "\#(bytes.hex)"}"#.bytes, keys: keys) == ["a › hex › \(cipher)"])
  }

  @Test(arguments: [16, 24, 32]) func opensEachLengthOfKeyAndEachKindOfIV(length: Int) throws {
    var sealer = Sealer()
    let key = Array(key.prefix(length))
    let sealed = [
      sealer.cbc(profile, key: key), sealer.cbc(profile, key: key, iv: key), sealer.cbcAfterIV(profile, key: key),
    ]
    for bytes in sealed { #expect(try locations(in: bytes, keys: [key]) == ["AES-CBC › memberRef"]) }
    #expect(try locations(in: sealer.box(profile, key: key), keys: [key]) == ["AES-GCM › memberRef"])
  }

  @Test func makesKeysOfTextAsAppsDo() throws {
    var sealer = Sealer()
    let long = "a passphrase that is far longer than any key"
    let keysByText = [
      "short": "short".bytes + [UInt8](repeating: 0, count: 27), long: Array(long.bytes.prefix(16)),
      "hashed": Digest.sha256.hash("hashed"), key.hex: key, key.base64: key,
    ]
    for (text, key) in keysByText {
      #expect(try locations(in: sealer.box(profile, key: key), keys: [text.bytes]) == ["AES-GCM › memberRef"])
    }
  }

  @Test func decodesWhatComesOut() throws {
    var sealer = Sealer()
    let plist: PlistValue = ["k": .string(secret)]
    #expect(try locations(in: sealer.cbc(profile.gzipped, key: key)) == ["AES-CBC › gzip › memberRef"])
    #expect(try locations(in: sealer.cbcAfterIV(plist.binary, key: key)) == ["AES-CBC › k"])
    let twice = sealer.box(sealer.rnCryptor(profile, password: "inner"), key: key)
    #expect(try locations(in: twice, keys: [key, "inner".bytes]) == ["AES-GCM › RNCryptor › memberRef"])
  }

  @Test func opensOneBlockWhoseIVIsStoredBesideIt() throws {
    var sealer = Sealer()
    let iv = sealer.random.bytes(16)
    let json = #"{"data": "\#(sealer.cbc("Kestrel-4471xyz".bytes, key: key, iv: iv).base64)", "iv": "\#(iv.base64)"}"#
    #expect(try locations(in: json.bytes, value: "Kestrel-4471xyz") == ["data › base64 › AES-CBC"])
  }

  @Test func opensAColumnWithAnIVForEachRow() throws {
    var sealer = Sealer()
    let rows = (1...40).map { row in
      let iv = sealer.random.bytes(16)
      let text = row == 31 ? secret : "note number \(row) of all"
      return "INSERT INTO t VALUES (\(sealer.cbc(text.bytes, key: key, iv: iv).sqlLiteral), \(iv.sqlLiteral));"
    }
    let database = try SQLiteBuilder("CREATE TABLE t(body, iv);" + rows.joined()).database
    #expect(try locations(in: database) == ["t.body (row 31) › AES-CBC"])
  }

  @Test func opensAColumnWhoseKeyWasChangedAndItsDeletedRows() throws {
    var sealer = Sealer()
    let other = sealer.random.bytes(32)
    let rows = (1...20).map { row in
      let box = sealer.box((row == 9 ? secret : "note \(row)").bytes, key: row == 9 || row == 10 ? other : key)
      return "INSERT INTO t VALUES (\(box.sqlLiteral));"
    }
    let sql = "PRAGMA secure_delete=OFF; CREATE TABLE t(body);" + rows.joined() + "DELETE FROM t WHERE rowid = 9;"
    let report = try scan(["a.db": SQLiteBuilder(sql).database], keys: [key, other])
    #expect(report.findings.map(\.state) == [.deleted] && report.opaque == [])
  }

  /// The first size is also that of a SQLCipher database, and the last is too large to be read in one piece.
  @Test(arguments: [8191, 100_000, 9 << 20]) func opensALargeFile(size: Int) throws {
    var sealer = Sealer()
    let text = Array(repeatElement("some line of the notes\n".bytes, count: size / 23 + 1).joined())
    let plain = text.prefix(size - secret.count - 1) + " \(secret)".bytes
    for sealed in [sealer.cbc(Array(plain), key: key), sealer.box(Array(plain), key: key)] {
      #expect(try locations(in: sealed).count == 1)
    }
  }

  @Test func aDamagedBoxStaysShut() throws {
    var sealer = Sealer()
    var box = sealer.box(Array(repeatElement(profile, count: 40).joined()), key: key)
    box[1500] ^= 1
    let report = try scan(["file": box], keys: [key])
    #expect(report.findings == [] && report.opaque.map(\.path) == ["file"])
  }

  @Test func paddingAloneProvesNothing() throws {
    var sealer = Sealer()
    let files = [
      "a": sealer.cbc(sealer.random.bytes(64), key: key), "b": sealer.ecb(sealer.random.bytes(64), key: key),
    ]
    let report = try scan(files, keys: [key])
    #expect(report.opaque.map(\.path) == ["a", "b"])
    #expect(report.warnings == ["key number 1: this key opened nothing"])
  }

  @Test func noKeyIsInventedForRandomDataOrRepeatedBlocks() throws {
    var sealer = Sealer()
    var files: [String: [UInt8]] = [:]
    for number in 0..<12 {
      files["random\(number)"] = sealer.random.bytes(80 + 16 * number)
      files["repeats\(number)"] = sealer.ecb(sealer.random.bytes(16) + repeatElement(0, count: 1500), key: key)
    }
    let report = try scan(files, keys: (0..<60).map { _ in sealer.random.bytes(32) })
    #expect(report.findings == [] && report.opaque.count == 24 && report.warnings.count == 60)
  }

  @Test(arguments: [(false, "test/‹name›"), (true, "‹key›/‹name›")])
  func masksAShortGivenKeyOnlyIfTheAppHoldsIt(isInApp: Bool, path: String) throws {
    var sealer = Sealer()
    var files = ["test/\(secret)": sealer.cryptoJS(profile, password: "test")]
    if isInApp { files["settings.json"] = #"{"passphrase": "test"}"#.bytes }
    let report = try audit(files, seeds: [Seed(name: "name", value: secret)]) {
      $0.keys = [DecryptionKey(passphrase: "test")]
    }
    #expect(report.findings.filter { $0.concerns.contains(.encryptedStore) }.map(\.path) == [path])
  }

  @Test func namesTheLineOfAKeyThatOpenedNothing() throws {
    var sealer = Sealer()
    let folder = try TemporaryFolder(["keys": "\(key.hex)\nnot the key\nbase64:\(key.base64)\n".bytes])
    let keys = try DecryptionKey.read(fromFile: folder["keys"])
    let report = try audit(["not the key/\(key.hex)": sealer.box(profile, key: key)]) { $0.keys = keys }
    #expect(report.warnings.count == 1 && report.warnings[0].hasSuffix("keys, line 2: this key opened nothing"))
    #expect(report.findings.map(\.path) == ["‹key›/‹key›"])
  }

  @Test func aFirstBlockWhoseIVIsMissingIsAGap() throws {
    var sealer = Sealer()
    let line = "\(secret) and a few more words after it".bytes
    for (plain, iv) in [
      (profile, sealer.random.bytes(16)), (line, sealer.random.bytes(16)), (profile, "a1b2c3d4e5f6g7h8".bytes),
    ] {
      let report = try scan(["file": sealer.cbc(plain, key: key, iv: iv)], keys: [key])
      #expect(report.gaps.map(\.reason) == [.encrypted] && report.gaps[0].detail.contains("IV"))
      #expect(try locations(in: sealer.cbc(plain, key: key, iv: iv), keys: [key, iv]).count == 1)
    }
  }

  @Test(arguments: ["Heron-5582", secret]) func anyRowThatHoldsASeedGivesTheIVOfItsColumn(value: String) throws {
    var sealer = Sealer()
    let iv = "a1b2c3d4e5f6g7h8".bytes
    let rows = (1...40).map { row in
      let text = row == 37 ? value : sealer.random.word(value.count)
      return "INSERT INTO t VALUES (\(sealer.cbc(text.bytes, key: key, iv: iv).sqlLiteral));"
    }
    let database = try SQLiteBuilder("CREATE TABLE t(c);" + rows.joined()).database
    #expect(try locations(in: database, keys: [key, iv], value: value) == ["t.c (row 37) › AES-CBC"])
  }
}
