import TestSupport
import Testing

private let notes = "CREATE TABLE notes(id INTEGER PRIMARY KEY, body);"
private let logged = "PRAGMA journal_mode = WAL;"

@Suite struct SQLiteRemnantTests {
  private func deleted(_ text: String, after sql: String) throws -> [String] {
    let recording = try SQLiteBuilder(sql).recording
    #expect(recording.problems.isEmpty)
    #expect(recording.locations(of: text).isEmpty)
    return recording.locations(of: text, deleted: true)
  }

  /// A compressed document that needs overflow pages, with its secret at the very end.
  private var longBlob: String {
    var random = SeededRandom(seed: 1)
    return #"{"pad": "\#(random.word(16000))", "pw": "the secret"}"#.bytes.gzipped.sqlLiteral
  }

  @Test(arguments: [2, 300, 1 << 40], [5, 100, 700]) func rebuildsARowInAFreeBlock(id: Int, length: Int) throws {
    let text = String(repeating: "!", count: length)
    let rows = "INSERT INTO notes VALUES (1, 'first'), (\(id), '\(text)'), (\(id + 1), 'last');"
    let found = try deleted(text, after: "\(notes) \(rows) DELETE FROM notes WHERE id = \(id)")
    #expect(found == ["free space in page 2 › notes.body"])
  }

  @Test(arguments: [10, 80]) func rebuildsARowWhoseFirstTypeIsLost(length: Int) throws {
    let text = String(repeating: "!", count: length)
    let sql = "CREATE TABLE t(a, b); INSERT INTO t VALUES (1, 1), ('\(text)', 4111111111111111), (3, 3);"
    #expect(try deleted(text, after: sql + "DELETE FROM t WHERE rowid = 2") == ["free space in page 2 › t.a"])
    #expect(
      try deleted("4111111111111111", after: sql + "DELETE FROM t WHERE rowid = 2") == ["free space in page 2 › t.b"])
  }

  @Test(arguments: [[2, 3, 4], [4, 3, 2], [2, 4, 3]]) func separatesRowsInMergedFreeBlocks(order: [Int]) throws {
    let deletions = order.map { "DELETE FROM notes WHERE id = \($0);" }.joined()
    let recording = try SQLiteBuilder(notes + SQLiteBuilder.insert(5, into: "notes", "n, 'note ' || n") + deletions)
      .recording
    let bodies = recording.leaves.filter { $0.isDeleted && $0.location.contains("notes.body") }
    #expect(bodies.map(\.text) == ["note 4", "note 3", "note 2"])
  }

  @Test func namesARowFromBeforeAColumnWasAdded() throws {
    let sql = """
      \(notes) \(SQLiteBuilder.insert(3, into: "notes", "n, 'note ' || n"))
      ALTER TABLE notes ADD COLUMN pinned; DELETE FROM notes WHERE id = 2
      """
    #expect(try deleted("note 2", after: sql) == ["free space in page 2 › notes.body"])
  }

  @Test func aBlockThatWasPartlyReusedStillNamesItsTable() throws {
    let text = "what is left of it, " + String(repeating: "!", count: 40)
    let recording = try SQLiteBuilder(
      """
      \(notes) INSERT INTO notes VALUES (1, '\(text)'), (2, 'last');
      DELETE FROM notes WHERE id = 1; INSERT INTO notes VALUES (3, 'a newer note');
      """
    ).recording
    let left = recording.leaves.filter { $0.isDeleted && $0.text.contains("what is left of it") }
    #expect(left.first?.location == "free space in page 2 › notes")
  }

  @Test func readsAnEmptiedPageInUTF16() throws {
    let sql = "PRAGMA encoding = 'UTF-16be'; \(notes) INSERT INTO notes VALUES (9, 'größer'); DELETE FROM notes"
    #expect(try deleted("größer", after: sql) == ["free space in page 2 › notes.body (row 9)"])
  }

  @Test func aDroppedTableIsNotGivenAName() throws {
    let sql = "CREATE TABLE keep(x, y); \(notes) INSERT INTO notes VALUES (1, 5500005555555559); DROP TABLE notes"
    #expect(try deleted("5500005555555559", after: sql) == ["free page 3 › column 2"])
  }

  @Test func followsOverflowThroughFreePages() throws {
    let sql = """
      \(notes) CREATE TABLE trunk(x); INSERT INTO notes VALUES (1, \(longBlob)), (2, 'last');
      DROP TABLE trunk; DELETE FROM notes WHERE id = 1
      """
    #expect(try deleted("the secret", after: sql) == ["free space in page 2 › notes.body › gzip › pw"])
  }

  @Test func followsOverflowThroughOldFrames() throws {
    let sql = """
      \(logged) PRAGMA secure_delete = ON; \(notes) INSERT INTO notes VALUES (1, \(longBlob));
      INSERT INTO notes VALUES (2, 'more'); DELETE FROM notes
      """
    #expect(try deleted("the secret", after: sql) == ["old WAL frame 4 › notes.body (row 1) › gzip › pw"])
  }

  @Test func readsAPageThatTheLogReplaced() throws {
    let sql = "\(notes) INSERT INTO notes VALUES (1, 'before'); \(logged) UPDATE notes SET body = 'after!'"
    #expect(try deleted("before", after: sql) == ["replaced page 2 › notes.body (row 1)"])
  }

  @Test func readsPagesThatTheLogCutOff() throws {
    let sql = "\(notes) INSERT INTO notes VALUES (1, 'before'); \(logged) DROP TABLE notes; VACUUM"
    #expect(try deleted("before", after: sql) == ["replaced page 2 › column 2", "old WAL frame 2 › column 2"])
  }

  @Test func readsFramesFromBeforeTheLogRestarted() throws {
    let sql = """
      \(logged) \(notes) INSERT INTO notes VALUES (1, 'stale'); UPDATE notes SET body = 'newer';
      PRAGMA wal_checkpoint(RESTART); UPDATE notes SET body = 'final'
      """
    #expect(try deleted("stale", after: sql) == ["old WAL frame 3 › notes.body (row 1)"])
  }

  @Test func aFrameWithABadChecksumIsNotLive() throws {
    var built = try SQLiteBuilder(
      "\(logged) \(notes) INSERT INTO notes VALUES (1, 'kept'); UPDATE notes SET body = 'torn'")
    built.sidecars["-wal"]?[32 + 3 * (24 + 4096) + 16] ^= 1
    #expect(built.recording.locations(of: "kept") == ["notes.body (row 1)"])
    #expect(built.recording.locations(of: "torn", deleted: true) == ["uncommitted WAL frame 4 › notes.body (row 1)"])
  }

  @Test func readsAJournalWhoseHeaderWasZeroed() throws {
    let sql = """
      PRAGMA journal_mode = PERSIST; PRAGMA secure_delete = ON; \(notes)
      INSERT INTO notes VALUES (1, \(longBlob)); DELETE FROM notes WHERE id = 1
      """
    #expect(try deleted("the secret", after: sql) == ["journal page 2 › notes.body (row 1) › gzip › pw"])
  }

  @Test(arguments: ["OFF", "FULL"]) func rollsBackAHotJournal(synchronous: String) throws {
    let recording = try SQLiteBuilder(
      """
      \(notes) \(SQLiteBuilder.insert(200, into: "notes", "n, 'old ' || n || printf('%.*c', 900, '!')"))
      PRAGMA synchronous = \(synchronous); PRAGMA cache_size = 5;
      BEGIN; UPDATE notes SET body = replace(body, 'old', 'new');
      """
    ).recording
    let padding = String(repeating: "!", count: 900)
    let live = recording.leaves.filter { $0.location.hasPrefix("notes.body") }
    #expect(live.map(\.text) == (1...200).map { "old \($0)" + padding })
    #expect(recording.locations(of: "new 1" + padding, deleted: true) == ["replaced page 3 › notes.body (row 1)"])
    #expect(recording.problems.isEmpty)
  }

  @Test func readsALogWithoutItsDatabase() throws {
    let built = try SQLiteBuilder("\(logged) \(notes) INSERT INTO notes VALUES (1, 'orphan')")
    let log = try #require(built.sidecars["-wal"])
    #expect(Recording(log).locations(of: "orphan") == ["WAL frame 3 › notes.body (row 1)"])
    let besideEmptyFile = Recording(files: [("a", []), ("a-wal", log)])
    #expect(besideEmptyFile.locations(of: "orphan") == ["a-wal › WAL frame 3 › notes.body (row 1)"])
    #expect(besideEmptyFile.problems.isEmpty)
  }

  @Test func aLogWithoutTheSchemaNamesNoTable() throws {
    let built = try SQLiteBuilder("\(notes) \(logged) INSERT INTO notes VALUES (1, 'orphan')")
    let recording = Recording(try #require(built.sidecars["-wal"]))
    #expect(recording.locations(of: "orphan") == ["WAL frame 1 › column 2"])
    #expect(recording.problems.isEmpty)
  }
}
