import AtRestKit
import AtRestSupport
import TestSupport
import Testing

@Suite struct OpaquePlaceTests {
  private func listed(_ files: [String: [UInt8]]) throws -> [String] {
    try audit(files).opaque.map { "\($0.path) \($0.location) \($0.values) \($0.bytes)" }
  }

  @Test func listsAFileAValueAndAColumnOnceEach() throws {
    var random = SeededRandom(seed: 3)
    let rows = (1...30).map { _ in "INSERT INTO t VALUES (\(random.bytes(50).sqlLiteral));" }
    let files = [
      "a.bin": random.bytes(700),
      "b.json": #"{"state": {"profile": "\#(random.bytes(100).base64)"}}"#.bytes.gzipped,
      "c.db": try SQLiteBuilder("CREATE TABLE t(body);" + rows.joined()).database,
      "d.plist": (["encryptedPIN": .data(random.bytes(16))] as PlistValue).binary,
    ]
    #expect(
      try listed(files) == [
        "a.bin  1 700", "b.json gzip › state › profile › base64 1 100", "c.db t.body (row 1) 30 1500",
        "d.plist encryptedPIN 1 16",
      ])
  }

  @Test func randomBytesThatOnlyLookLikeARecordInFreeSpaceAreNotOpaque() throws {
    var random = SeededRandom(seed: 3)
    var database = try SQLiteBuilder("CREATE TABLE t(a); INSERT INTO t VALUES (1);").database
    // A payload of 53 bytes with a null and a blob of 50, which the table has no columns for.
    let cell = [53, 1, 3, 0, 112] + random.bytes(50)
    database.replaceSubrange(5000..<5000 + cell.count, with: cell)
    #expect(Recording(database).leaves.contains { $0.location.hasPrefix("free space in page 2 › column 2") })
    #expect(try listed(["a.db": database]) == [])
  }

  @Test func aSeedThatLooksEncryptedStartsNoSearchForKeys() throws {
    let seed = "q7Zr0xW2mVt9Kb4LpY8hNg"
    let isSearching = Locked(false)
    func searches(for value: String) throws -> Bool {
      _ = try audit(["a.json": #"{"a": "\#(value)"}"#.bytes], seeds: [Seed(name: "it", value: seed)]) { audit in
        audit.onProgress = { progress in isSearching.withLock { $0 = $0 || progress.isSearchingForKeys } }
      }
      return isSearching.withLock { $0 }
    }
    #expect(try !searches(for: seed))
    #expect(try searches(for: String(seed.reversed())))
  }

  @Test func digestsIDsTokensPicturesAndCompressedDataAreNotOpaque() throws {
    var random = SeededRandom(seed: 3)
    let values: PlistValue = [
      "a": .data(random.bytes(16)), "b": .string(random.bytes(20).hex), "c": .string(random.bytes(32).base64),
      "d": .data(random.bytes(64)), "sha384": .data(random.bytes(48)), "signature": .data(random.bytes(256)),
      "e": .string("7B1E0C52-93AF-4D16-8E55-0F3C6A9D21B4"), "f": .string(random.word(80)),
      "encryptionKey": .data(random.bytes(32)), "g": .data([0xFF, 0xD8, 0xFF, 0xE0] + random.bytes(900)),
      "h": .data(random.word(3000).bytes.gzipped), "i": .data(random.word(3000).bytes.deflated(.raw)),
      "j": .string("https://example.com/a?x=\(random.bytes(60).base64)"),
      "k": .string("com/example/ledger/accounts/AccountDetailsViewControllerState/V2"),
      "l": .data([0x30, 0x82, 0x01, 0x2C] + random.bytes(300)),
    ]
    #expect(try listed(["p.plist": values.binary]) == [])
  }

  @Test func theyFailNoRun() throws {
    var random = SeededRandom(seed: 3)
    let report = try audit(["a.bin": random.bytes(700)])
    #expect(report.findings == [] && report.gaps == [] && report.opaque.map(\.isSearchCutShort) == [false])
  }

  @Test func aHeaderNamesItsFormat() throws {
    var sealer = Sealer()
    let files = ["a": sealer.rnCryptor([1], password: "x"), "b": sealer.cryptoJS([1], password: "x").base64.bytes]
    #expect(try audit(files).opaque.map(\.format) == ["RNCryptor", "OpenSSL"])
  }

  @Test func countsThePlacesThatAreTooManyToTellApart() throws {
    var random = SeededRandom(seed: 3)
    let entries = (1...1010).map { #""n\#($0)": "\#(random.bytes(47).base64)""# }
    let opaque = try audit(["a.json": "{\(entries.joined(separator: ","))}".bytes]).opaque
    #expect(opaque.count == 1000 && opaque.reduce(0) { $0 + $1.values } == 1010)
    #expect(opaque.filter { $0.values > 1 }.map(\.isSearchCutShort) == [true])
  }

  @Test func aPasswordOfADigestsLengthIsListed() throws {
    var random = SeededRandom(seed: 3)
    let values: PlistValue = ["password": .data(random.bytes(32)), "passwordHash": .data(random.bytes(32))]
    #expect(try listed(["p.plist": values.binary]) == ["p.plist password 1 32"])
  }

  @Test func anEncryptedBackupsOwnKeysAreNotListed() throws {
    var backup = BackupBuilder(password: "pw")
    backup.add("AppDomain-com.x", "Documents/a", secret.bytes)
    let report = try audit(backup.build()) { $0.backupPassword = "pw" }
    #expect(report.findings.count == 1 && report.opaque == [])
  }
}
