import AtRestKit
import AtRestSupport
import TestSupport
import Testing

@Suite struct VerifierTests {
  private static let pin = "482719"
  private static let password = "Bokume-ravito-7352"
  private let seeds = [
    Seed(name: "email", value: "ann.lee@example.org"), Seed(name: "password", value: password),
    Seed(name: "pin", value: pin),
  ]
  private let salt = [UInt8](hexDigits: "9f03c7be41d2a8650be1147fa2c9803d")
  private var digest: [UInt8] { hash(salt + Self.pin.bytes) }

  private func hash(_ bytes: [UInt8], _ function: Digest = .sha256) -> [UInt8] { bytes.withBytes(function.hash) }

  private func derived(_ function: Digest = .sha256, salt: [UInt8], rounds: Int = 1000, length: Int = 32) -> [UInt8] {
    function.deriveKey(from: Self.password.bytes, salt: salt, iterations: rounds, length: length)
  }

  private func report(_ bytes: [UInt8], configure: (inout Audit) -> Void = { _ in }) throws -> Report {
    try audit(["Library/Caches/file": bytes], seeds: seeds, configure: configure)
  }

  private func found(in bytes: [UInt8], detects: Bool = true) throws -> [String] {
    try report(bytes) { $0.detects = detects }.findings.map { "\($0.seed ?? $0.rule): \($0.location)" }.sorted()
  }

  private func isCutShort(_ report: Report) -> Bool { report.notes.contains { $0.contains("salted hashes in") } }

  @Test(arguments: [Digest.sha1, .sha256, .sha512]) func provesEachRecipeInEachSpelling(function: Digest) throws {
    let pin = Self.pin.bytes
    let spellings: [([UInt8]) -> PlistValue] = [{ .data($0) }, { .string($0.hex) }, { .string($0.base64) }]
    for (index, spelled) in spellings.enumerated() {
      let record: PlistValue = [
        "a": ["h": spelled(hash(salt + pin, function)), "s": spellings[(index + 1) % 3](salt)],
        "b": ["h": spelled(hash(pin + salt.hex.bytes, function)), "s": .string(salt.hex)],
        "c": ["h": spelled(pin.withBytes { function.hmac($0, key: salt) }), "s": spelled(salt)],
      ]
      let name = function.rawValue
      #expect(
        try found(in: record.binary) == [
          "pin: a › h › salted \(name)", "pin: b › h › salted \(name)", "pin: c › h › HMAC-\(name)",
        ])
    }
  }

  @Test func findsADigestWhateverItsBytes() throws {
    var random = SeededRandom(seed: 5)
    var files: [String: [UInt8]] = [:]
    for number in 0..<400 {
      let salt = random.word(10)
      let digest = hash(salt.bytes + Self.pin.bytes, number.isMultiple(of: 2) ? .sha1 : .sha256)
      let stored: [PlistValue] = [.data(digest), .string(digest.hex), .string(digest.base64)]
      files["tmp/f\(number)"] = PlistValue.dictionary([("h", stored[number % 3]), ("s", .string(salt))]).binary
    }
    let paths = try audit(files, seeds: seeds).findings.flatMap { [$0.path] + $0.otherPaths }
    #expect(Set(files.keys).subtracting(paths) == [])
  }

  @Test func findsTheSaltAmongHundredsOfKeys() throws {
    var random = SeededRandom(seed: 1)
    let others = (0..<600).map { ("setting\($0)", PlistValue.string(random.word())) }
    let defaults = PlistValue.dictionary([("x1", .string(digest.hex))] + others + [("x2", .data(salt))])
    #expect(try found(in: defaults.binary) == ["pin: x1 › salted SHA-256"])
  }

  @Test func readsRecordsOfEveryKind() throws {
    let archive = PlistValue.keyedArchive(className: "Lock", ["h": .data(digest), "s": .data(salt)])
    #expect(try found(in: archive.binary) == ["pin: Lock.h › salted SHA-256"])
    let nested = #"{"kdf": {"salt": "\#(salt.base64)"}, "check": "\#(digest.base64)"}"#
    #expect(try found(in: nested.bytes) == ["pin: check › salted SHA-256"])
    #expect(try found(in: "salt=\(salt.hex)\nhash = \(digest.hex)\n".bytes) == ["pin: line 2 › salted SHA-256"])

    var mmkv = MMKVBuilder()
    mmkv.set("s", salt.hex)
    mmkv.set("h", digest.hex)
    let files = Dictionary(uniqueKeysWithValues: mmkv.files(at: "Documents/mmkv/mmkv.default"))
    #expect(try audit(files, seeds: seeds).findings.map(\.location) == ["h › salted SHA-256"])

    let realm = RealmBuilder()
    let leaves = [realm.mediumStrings(["", digest.hex]), realm.mediumStrings(["other", salt.hex])]
    let table = realm.table([.init("h"), .init("s")], root: realm.cluster(rows: 2, leaves))
    #expect(try found(in: realm.file(top: realm.top(["class_A": table]))) == ["pin: A.h (row 1) › salted SHA-256"])

    let pairs = try SQLiteBuilder(
      "CREATE TABLE kv(key, value); INSERT INTO kv VALUES ('s', '\(salt.hex)'), ('n', 4), ('h', '\(digest.hex)');")
    #expect(try found(in: pairs.database) == ["pin: kv.value (row 3, h) › salted SHA-256"])

    let apart = try audit(["tmp/pin.hash": digest, "tmp/pin.salt": salt], seeds: seeds)
    #expect(apart.findings.map(\.location) == ["offset 0 › salted SHA-256"])
  }

  @Test func findsOneRowOfManyAndADeletedOne() throws {
    let database = try SQLiteBuilder(
      """
      PRAGMA secure_delete = OFF; CREATE TABLE users(name TEXT, hash BLOB, salt BLOB);
      \(SQLiteBuilder.insert(1500, into: "users", "'someone', randomblob(32), randomblob(16)"));
      INSERT INTO users VALUES ('old', x'\(hash(salt + Self.password.bytes).hex)', x'\(salt.hex)');
      INSERT INTO users VALUES ('ann', x'\(digest.hex)', x'\(salt.hex)');
      DELETE FROM users WHERE name = 'old';
      """)
    let report = try report(database.database)
    #expect(report.findings.map { "\($0.seed ?? "") \($0.state)" }.sorted() == ["password deleted", "pin live"])
    #expect(!isCutShort(report))
  }

  @Test func takesTheSaltFromTheSameValue() throws {
    let ofText = hash("k3Jd9sQx".bytes + Self.pin.bytes)
    let values: [PlistValue] = [
      .string("\(salt.hex):\(digest.hex)"), .string("\(digest.base64)$\(salt.base64)"),
      .string("sha256$k3Jd9sQx$\(ofText.hex)"), .data(salt + digest), .string((digest + salt).base64),
      .string(salt.hex + digest.hex),
    ]
    for value in values {
      let report = try report(PlistValue.dictionary([("v", value)]).binary)
      #expect(report.findings.map(\.location) == ["v › salted SHA-256"])
      #expect(report.opaque == [])
    }
  }

  @Test func derivesWithTheRoundsBesideIt() throws {
    let key = derived(.sha1, salt: salt, rounds: 1234).base64
    let report = try report(#"{"key": "\#(key)", "salt": "\#(salt.base64)", "iterations": 1234}"#.bytes)
    #expect(report.findings.map(\.location) == ["key › PBKDF2"])
    #expect(report.findings.first?.detail == "PBKDF2 with SHA-1 and 1234 rounds; the salt is 'salt', decoded")
    let joined = #"{"v": "1000:\#(salt.hex):\#(derived(salt: salt).hex)"}"#
    #expect(try found(in: joined.bytes) == ["password: v › PBKDF2"])
  }

  @Test(arguments: [false, true]) func readsPBKDF2Strings(detects: Bool) throws {
    func passlib(_ bytes: [UInt8]) -> String { bytes.base64.replacing("+", with: ".").replacing("=", with: "") }
    let odd: [UInt8] = [0xFB, 0xEF, 0xBE] + salt
    for string in [
      "pbkdf2_sha256$1000$k3Jd9sQx$\(derived(salt: "k3Jd9sQx".bytes).base64)",
      "pbkdf2_sha1$1000$k3Jd9sQx$\(derived(.sha1, salt: "k3Jd9sQx".bytes, length: 20).base64)",
      "$pbkdf2$1000$\(passlib(odd))$\(passlib(derived(.sha1, salt: odd, length: 20)))",
      "$pbkdf2-sha512$1000$\(passlib(odd))$\(passlib(derived(.sha512, salt: odd, length: 64)))",
      "$pbkdf2-sha256$i=1000,l=32$\(passlib(salt))$\(passlib(derived(salt: salt)))",
      "pbkdf2:sha256:1000$k3Jd9sQx$\(derived(salt: "k3Jd9sQx".bytes).hex)",
    ] {
      FuzzCorpus.add(string.bytes, as: "pbkdf2-string")
      #expect(try found(in: #"{"password": "\#(string)"}"#.bytes, detects: detects) == ["password: password › PBKDF2"])
      #expect(try found(in: "start\nsaved \(string) ok\n".bytes, detects: detects) == ["password: line 2 › PBKDF2"])
    }
  }

  @Test func refusesBrokenStrings() {
    let key = digest.hex
    for text in [
      "pbkdf2", "pbkdf2_sha256$", "pbkdf2_sha256$0$s$\(key)", "pbkdf2_sha256$99999999999999999999$s$\(key)",
      "pbkdf2_md4$10$s$\(key)", "pbkdf2_sha256$10$s$abcd", "pbkdf2:sha256$s$\(key)",
    ] {
      #expect(text.withBytes(PBKDF2String.all).isEmpty, "\(text)")
    }
  }

  @Test func whatNoSeedMatchesIsReportedByItsForm() throws {
    let other = "pbkdf2_sha256$1000$k3Jd9sQx$\(digest.base64)"
    let bcrypt = "$2b$12$" + "R9h/cIPz0gi.URNNX3kh2OPST9/PgBkqquzi.Ss7KIUgO2t0jWMUW"
    let json = #"{"password": "\#(bcrypt)", "h": "\#(other)"}"#
    #expect(try found(in: json.bytes) == ["password-hash: h", "password-hash: password"])
  }

  @Test func aDetectorKeepsOnlyTheOtherRows() throws {
    let own = "pbkdf2_sha256$1000$k3Jd9sQx$\(derived(salt: "k3Jd9sQx".bytes).base64)"
    let rows = "('pbkdf2_sha256$1000$other$\(digest.base64)'), ('\(own)')"
    let database = try SQLiteBuilder("CREATE TABLE u(h); INSERT INTO u VALUES \(rows);").database
    #expect(try found(in: database) == ["password-hash: u.h (row 1)", "password: u.h (row 2) › PBKDF2"])
    let named: PlistValue = ["secret": .string(digest.hex), "salt": .data(salt)]
    #expect(try found(in: named.binary) == ["pin: secret › salted SHA-256"])
  }

  @Test func aPINsVerifierIsAsSevereAsThePIN() throws {
    let record: PlistValue = ["a": .data(digest), "b": .data(hash(salt + Self.password.bytes)), "salt": .data(salt)]
    let findings = try report(record.binary).findings
    #expect(findings.map { "\($0.seed ?? "") \($0.severity)" } == ["pin high", "password medium"])
    #expect(findings.allSatisfy { $0.concerns.contains(.saltedHash) && !$0.concerns.contains(.unsaltedHash) })
  }

  @Test func inTheKeychainItIsWhereItBelongs() throws {
    func item(_ account: String, _ data: [UInt8]) -> String {
      """
      {"account": "\(account)", "service": "app", "data": "", "dataHex": "\(data.hex)", "access_control": "None",
       "item_class": "kSecClassGenericPassword", "entitlement_group": "ABCDE12345.com.example.app",
       "accessible_attribute": "kSecAttrAccessibleWhenUnlockedThisDeviceOnly"}
      """
    }
    let dump = "[\(item("check", hash(salt + Self.password.bytes))), \(item("extra", salt))]"
    let folder = try TemporaryFolder(["dump.json": dump.bytes])
    let findings = try withExtendedLifetime(folder) { try audit(path: folder["dump.json"], seeds: seeds).findings }
    #expect(findings.map { "\($0.rule) \($0.severity)" } == ["stored-value info"])
    #expect(findings.first?.location.hasSuffix("› data › salted SHA-256") == true)
  }

  @Test func aReportShowsNoDigest() throws {
    let record: PlistValue = ["h": .string(digest.hex), "s": .data(salt)]
    let report = try audit(["tmp/\(digest.hex)": record.binary], seeds: seeds)
    #expect(report.findings.map(\.path) == ["tmp/‹salted-hash›"])
    let json = ReportFormat.json.render(report)
    #expect(![digest.hex, salt.hex, Self.pin].contains(where: json.contains))
  }

  @Test func aVerifierThatWasThereBeforeIsNotTheTestsDoing() throws {
    func copy(launches: Int) -> [UInt8] {
      PlistValue.dictionary([("h", .data(digest)), ("s", .data(salt)), ("n", .integer(launches))]).binary
    }
    let earlier = try TemporaryFolder(["Library/Caches/file": copy(launches: 1)])
    let report = try withExtendedLifetime(earlier) {
      try self.report(copy(launches: 2)) { $0.earlierCopies = [earlier.path] }
    }
    #expect(report.findings.map(\.causedByTest) == [false])
  }

  @Test func looksIntoAStoreThatAKeyOpens() throws {
    let key = [UInt8](1...32)
    var hive = HiveBuilder(key: key)
    hive.put("salt", .string(salt.hex))
    hive.put("check", .string(digest.hex))
    let report = try audit(["Documents/a.hive": hive.bytes], seeds: seeds) { $0.keys = [DecryptionKey(bytes: key)] }
    #expect(report.findings.map(\.location) == ["check › salted SHA-256"])
    #expect(report.findings.first?.concerns.contains(.encryptedStore) == true)
  }

  @Test func tooManyRoundsAreANote() throws {
    let report = try report(#"{"h": "pbkdf2_sha256$2000000000$k3Jd9sQx$\#(digest.base64)"}"#.bytes)
    #expect(report.findings.map(\.rule) == ["password-hash"])
    #expect(isCutShort(report))
  }

  @Test func hashesOfContentGiveNoFindingAndNoNote() throws {
    let rows = SQLiteBuilder.insert(3000, into: "files", "'file ' || n, randomblob(32), 4096")
    let report = try report(try SQLiteBuilder("CREATE TABLE files(name, sha256, size); \(rows);").database)
    #expect(report.findings == [] && !isCutShort(report))
  }
}
