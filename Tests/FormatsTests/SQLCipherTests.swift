import AtRestModel
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestDatabases
@testable import AtRestFormats
@testable import AtRestReading

private let notes = "CREATE TABLE notes(id INTEGER PRIMARY KEY, body); INSERT INTO notes VALUES (1, 'first note');"
private let logged = "PRAGMA journal_mode = WAL;"
private let (key, salt) = (SQLCipherBuilder.defaultKey, SQLCipherBuilder.defaultSalt)
private let firstRow = ["notes.body (row 1)"]

private func noise(_ count: Int) -> [UInt8] {
  AES(.ctr, key: key)?.transformed([UInt8](repeating: 0, count: count)) ?? []
}

/// Keeps the bytes that are handed over to be searched raw.
private final class RawCollector: ValueVisitor {
  let (wantsNumbers, wantsLeaves, longestMatch) = (false, false, 0)
  var bytes: [UInt8] = []

  func open(_ value: Value, at cursor: Cursor) -> Int? { 0 }
  func include(_ raw: Value, seam: Int?, inValue handle: Int) { bytes += raw.bytes }
  func leaf(_ value: Value, at cursor: Cursor) {}
}

@Suite struct SQLCipherTests {
  @Test(arguments: 1...4) func opensEveryVersionWithItsPassphrase(version: Int) throws {
    let built = try SQLCipherBuilder(notes, passphrase: "open sesame", version: version)
    let recording = Recording(files: built.files(), key: .passphrase("open sesame".bytes))
    #expect(recording.locations(of: "first note") == firstRow)
    #expect(recording.problems.isEmpty)
  }

  @Test func offersALockThatTakesOnlyTheKey() throws {
    let files = try SQLCipherBuilder(notes).files()
    let recording = Recording(files: files)
    #expect(recording.gapReasons == [.encrypted])
    #expect(recording.summary.format?.id == "SQLCipher")
    let lock = try #require(recording.summary.lock)
    #expect(lock.keyLengths == [32, 48] && lock.hasSlowPassphrase)
    for raw in [key, key + salt] {
      #expect(lock.opens(.raw(raw)))
      #expect(lock.opens(.passphrase("x'\(raw.hex)'".bytes)))
    }
    for raw in [[], Array(key.prefix(16)), key.reversed(), key + salt.reversed()] { #expect(!lock.opens(.raw(raw))) }
    #expect(!lock.opens(.passphrase([])))
    #expect(Recording(files: files, key: .raw(key.reversed())).gapReasons == [.encrypted])
  }

  @Test(arguments: [3, 4], [1024, 8192, 65536]) func findsThePageSize(version: Int, pageSize: Int) throws {
    let long = String(repeating: "overflow ", count: 9000)
    let built = try SQLCipherBuilder(
      notes + "INSERT INTO notes VALUES (2, '\(long)')", version: version, pageSize: pageSize)
    let recording = Recording(files: built.files(), key: .raw(key))
    #expect(recording.locations(of: long) == ["notes.body (row 2)"])
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: ["DELETE", "WAL", "PERSIST"]) func findsWhatPlainSQLiteWould(mode: String) throws {
    let sql = """
      PRAGMA journal_mode = \(mode); \(notes) INSERT INTO notes VALUES (2, 'a deleted note'), (3, 'last note');
      DELETE FROM notes WHERE id = 2;
      """
    let recording = Recording(files: try SQLCipherBuilder(sql).files(), key: .raw(key))
    let plain = try SQLiteBuilder(sql, reservedBytes: 80).recording
    #expect(recording.locations(of: "first note") == firstRow)
    #expect(!recording.locations(of: "a deleted note", deleted: true).isEmpty)
    #expect(
      recording.locations(of: "a deleted note", deleted: true) == plain.locations(of: "a deleted note", deleted: true))
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: [false, true]) func readsALogBesideAnEmptyDatabase(hasPlainHeader: Bool) throws {
    var built = try SQLCipherBuilder(logged + notes, hasPlainHeader: hasPlainHeader)
    built.encrypted.database = []
    let locked = Recording(files: built.files())
    #expect(locked.gapReasons == [.encrypted])
    #expect(locked.summary.lock?.opens(.raw(key + salt)) == true)
    let recording = Recording(files: built.files(), key: .raw(key + salt))
    #expect(recording.locations(of: "first note").map { $0.hasSuffix("WAL frame 3 › notes.body (row 1)") } == [true])
    #expect(recording.problems.isEmpty)
  }

  @Test func takesAPlainHeaderForEncryptionAndNotDamage() throws {
    let files = try SQLCipherBuilder(logged + notes, hasPlainHeader: true).files()
    let locked = Recording(files: files)
    #expect(locked.gapReasons == [.encrypted])
    #expect(locked.problems.first?.error.description.contains("probably SQLCipher with a plaintext header") == true)
    #expect(locked.summary.lock?.hasSlowPassphrase == false)
    for raw in [key + salt, key] {
      let recording = Recording(files: files, key: .raw(raw))
      #expect(recording.locations(of: "first note") == firstRow)
      #expect(recording.problems.isEmpty)
    }
  }

  @Test func reportsFailedPagesOnceAndStillReadsThem() throws {
    var built = try SQLCipherBuilder(notes)
    for end in [4096, 8192] { built.encrypted.database[end - 1] ^= 1 }
    let recording = Recording(files: built.files(), key: .raw(key))
    #expect(recording.gapReasons == [.damaged])
    #expect(recording.locations(of: "first note") == firstRow)
  }

  @Test(arguments: [8192, 8193, 9000]) func readsATruncatedFileAsFarAsItGoes(size: Int) throws {
    var built = try SQLCipherBuilder(notes + "CREATE TABLE later(a); INSERT INTO later VALUES ('lost')")
    built.encrypted.database = Array(built.encrypted.database.prefix(size))
    let recording = Recording(files: built.files(), key: .raw(key))
    #expect(Set(recording.gapReasons) == [.damaged])
    #expect(recording.locations(of: "first note") == firstRow)
  }

  @Test func hasDecryptedBytesSearchedRaw() throws {
    let sql = notes + logged + "INSERT INTO notes VALUES (2, 'only in the log')"
    let store = FileSet(try SQLCipherBuilder(sql).files().map { Entry(path: $0.path, bytes: $0.bytes) }).stores()[0]
    let collector = RawCollector()
    let context = ReadContext(registry: .standard, limits: Limits(), workers: nil)
    #expect(StoreWalker(context: context, visitor: collector).walk(store, keys: StoreKeys(store: .raw(key))).isEmpty)
    let searched = String(decoding: collector.bytes, as: UTF8.self)
    #expect(searched.contains("CREATE TABLE notes") && searched.contains("only in the log"))
  }

  @Test func survivesSidecarsOfNoise() throws {
    var built = try SQLCipherBuilder(notes)
    built.encrypted.sidecars = ["-wal": noise(9001), "-journal": noise(512) + [0, 0, 0, 1] + noise(7)]
    #expect(Recording(files: built.files(), key: .raw(key)).locations(of: "first note") == firstRow)
  }

  @Test func decryptsAnyRangeAlike() throws {
    let built = try SQLCipherBuilder(notes)
    let cipher = PageCipher(key: key, pageSize: 4096, tailSize: 80, clearSize: 16)
    let view = DecryptedFile(database: MemorySource(built.encrypted.database), cipher: cipher)
    let plain = try SQLiteBuilder(notes, reservedBytes: 80).database
    for (start, count) in [(0, 8192), (3, 100), (4000, 200), (1, 9000), (8100, 500)] {
      let buffer = ByteBuffer()
      try view.read(at: start, count: count, appendingTo: buffer)
      #expect(withExtendedLifetime(buffer) { buffer.bytes.array } == Array(plain.dropFirst(start).prefix(count)))
    }
  }

  @Test func isRecognizedWhateverTheSaltStartsWith() throws {
    var file = try SQLCipherBuilder(notes).encrypted.database
    for byte in UInt8.min...UInt8.max {
      file[0] = byte
      #expect(Recording(file).summary.lock != nil, "first byte \(byte)")
    }
  }

  @Test func leavesOtherFilesAlone() throws {
    let blob = "INSERT INTO notes VALUES (2, \(noise(40000).sqlLiteral))"
    let plain = try SQLiteBuilder(logged + notes + "PRAGMA wal_checkpoint(TRUNCATE);" + blob, reservedBytes: 80)
    let others: [[UInt8]] = [
      noise(5000), [0xFF, 0xD8, 0xFF, 0xE0] + noise(4092), "Salted__".bytes + noise(4088),
      noise(64) + [UInt8](repeating: 0, count: 4032) + noise(4096), [UInt8](repeating: 0, count: 4096),
      plain.database, plain.sidecars["-wal"] ?? [],
    ]
    for file in others { #expect(Recording(file).summary.format?.id.hasPrefix("SQLCipher") != true) }
  }
}
