import AtRestModel
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestFormats
@testable import AtRestReading

private let notes = "CREATE TABLE notes(id INTEGER PRIMARY KEY, body);"

@Suite struct SQLiteTests {
  @Test func namesEveryKindOfValueByTableColumnAndRow() throws {
    let sql = "CREATE TABLE t(id INTEGER PRIMARY KEY, a, b, c, d)"
    let recording = try SQLiteBuilder("\(sql); INSERT INTO t VALUES (4711, 'words', -90210, 2.5, x'626c6f62')")
      .recording
    #expect(recording.locations(of: "4711") == ["t.id (row 4711)"])
    #expect(recording.locations(of: "words") == ["t.a (row 4711)"])
    #expect(recording.locations(of: "-90210") == ["t.b (row 4711)"])
    #expect(recording.locations(of: "2.5") == ["t.c (row 4711)"])
    #expect(recording.locations(of: "blob") == ["t.d (row 4711)"])
    #expect(recording.locations(of: sql) == ["sqlite_master.sql (row 1)"])
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: ["UTF-8", "UTF-16le", "UTF-16be"]) func readsLongTextInAnyEncoding(encoding: String) throws {
    let text = String(repeating: "größer ", count: 2000)
    let built = try SQLiteBuilder("PRAGMA encoding = '\(encoding)'; \(notes) INSERT INTO notes VALUES (1, '\(text)')")
    #expect(built.recording.locations(of: text) == ["notes.body (row 1)"])
  }

  @Test func decodesBinaryDataThatIsStoredAsText() throws {
    let packed = "a packed value".bytes.gzipped.sqlLiteral
    let built = try SQLiteBuilder("\(notes) INSERT INTO notes VALUES (1, CAST(\(packed) AS TEXT))")
    #expect(built.recording.locations(of: "a packed value") == ["notes.body (row 1) › gzip"])
  }

  @Test func readsUnusualTables() throws {
    let recording = try SQLiteBuilder(
      #"""
      CREATE TABLE "key ""values"""("the value", k TEXT PRIMARY KEY) WITHOUT ROWID;
      INSERT INTO "key ""values""" VALUES ('keyed', 'a');
      CREATE TABLE shadows(rowid, _rowid_, oid); INSERT INTO shadows VALUES ('x', 'shadowed', 'z');
      CREATE TABLE derived(a, b AS (a || ' computed'), c AS (a || ' kept') STORED); INSERT INTO derived VALUES ('is');
      CREATE VIRTUAL TABLE search USING fts5(words); INSERT INTO search VALUES ('full text');
      CREATE VIEW endless AS WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT * FROM c;
      """#
    ).recording
    #expect(recording.locations(of: "keyed") == [#"key "values".the value (a)"#])
    #expect(recording.locations(of: "shadowed") == ["shadows._rowid_ (row 1)"])
    #expect(recording.locations(of: "is kept") == ["derived.c (row 1)"])
    #expect(recording.locations(of: "is computed").isEmpty)
    #expect(recording.locations(of: "full text") == ["search_content.c0 (row 1)"])
    #expect(recording.problems.isEmpty)
  }

  @Test func getsPastUnknownModulesCollationsAndDefinitions() throws {
    let recording = try SQLiteBuilder(
      """
      CREATE TABLE odd(a); INSERT INTO odd VALUES ('undefined');
      CREATE TABLE sorted(k TEXT COLLATE NOCASE PRIMARY KEY) WITHOUT ROWID; INSERT INTO sorted VALUES ('collated');
      PRAGMA writable_schema = ON;
      INSERT INTO sqlite_master VALUES ('table', 'alien', 'alien', 0, 'CREATE VIRTUAL TABLE alien USING vec0(x)');
      UPDATE sqlite_master SET sql = replace(sql, 'NOCASE', 'IDBKEY');
      UPDATE sqlite_master SET sql = 'CREATE TABLE odd(((' WHERE name = 'odd';
      """
    ).recording
    #expect(recording.locations(of: "collated") == ["sorted.k"])
    #expect(recording.locations(of: "undefined") == ["odd › column 1"])
    #expect(recording.gapReasons == [.damaged])
    #expect(recording.problems.map(\.trail.location) == ["odd"])
  }

  @Test func readsTablesAndRowsThatAreOnlyInTheLog() throws {
    let built = try SQLiteBuilder("PRAGMA journal_mode = WAL; \(notes) INSERT INTO notes VALUES (1, 'recent')")
    #expect(built.recording.locations(of: "recent") == ["notes.body (row 1)"])
    #expect(built.recording.problems.isEmpty)
  }

  @Test func readsADatabaseInsideAnother() throws {
    let inner = try SQLiteBuilder("\(notes) INSERT INTO notes VALUES (1, 'nested')").database
    let outer = try SQLiteBuilder("CREATE TABLE files(data); INSERT INTO files VALUES (\(inner.sqlLiteral))")
    #expect(outer.recording.locations(of: "nested") == ["files.data (row 1) › notes.body (row 1)"])
  }

  @Test func readsEveryRowOfALargeTableOnce() throws {
    let rows = SQLiteBuilder.insert(400, into: "big", "'row ' || n, zeroblob(50000)")
    let recording = try SQLiteBuilder("CREATE TABLE big(name, padding); PRAGMA page_size = 512; VACUUM; \(rows)")
      .recording
    let names = recording.leaves.filter { $0.location.hasPrefix("big.name") }.map(\.text)
    #expect(names == (1...400).map { "row \($0)" })
    #expect(recording.problems.isEmpty)
  }

  @Test func holdsALargeValueOnlyWithinTheLimit() throws {
    let built = try SQLiteBuilder("\(notes) INSERT INTO notes VALUES (1, 'a'), (2, zeroblob(9000000)), (3, 'c')")
    let live = built.recording.leaves.filter { $0.location.hasPrefix("notes.body") }
    #expect(live.map(\.bytes.count) == [1, 9_000_000, 1])
    var limits = Limits()
    limits.bufferBytes = 1 << 20
    let limited = Recording(built.database, limits: limits)
    #expect(limited.locations(of: "c") == ["notes.body (row 3)"])
    #expect(limited.gapReasons == [.limit])
  }

  @Test func callsAValueSearchedOnlyIfItLiesInOnePiece() throws {
    let built = try SQLiteBuilder("\(notes) INSERT INTO notes VALUES (1, 'short'), (2, printf('%.*c', 5000, '!'))")
    let claims = Claims(built.database)
    #expect(claims.isSearched["short"] == true)
    #expect(claims.isSearched[String(repeating: "!", count: 5000)] == false)
    #expect(claims.isComplete)
    let wide = try SQLiteBuilder("PRAGMA encoding = 'UTF-16le'; \(notes) INSERT INTO notes VALUES (1, 'short')")
    #expect(Claims(wide.database).isSearched["short"] == false)
    #expect(!Claims(built.database.dropLast(4096)).isComplete)
  }

  // MARK: Dialects

  @Test func labelsCoreDataRowsAndDropsTheStorageMarker() throws {
    let blob = ([1] + #"{"owner": "inline"}"#.bytes).sqlLiteral
    let recording = try SQLiteBuilder(
      """
      CREATE TABLE Z_PRIMARYKEY(Z_ENT INTEGER PRIMARY KEY, Z_NAME); INSERT INTO Z_PRIMARYKEY VALUES (1, 'Doc'), (2, 'Bill');
      CREATE TABLE ZDOC(Z_PK INTEGER PRIMARY KEY, Z_ENT, ZDATA); INSERT INTO ZDOC VALUES (7, 2, \(blob));
      """
    ).recording
    #expect(recording.locations(of: "inline") == ["ZDOC.ZDATA (row 7, Bill) › owner"])
  }

  @Test func labelsYapDatabaseRows() throws {
    let recording = try SQLiteBuilder(
      """
      CREATE TABLE database2(rowid INTEGER PRIMARY KEY, collection, key, data, metadata);
      INSERT INTO database2 VALUES (1, 'messages', 'm1', 'draft', NULL);
      """
    ).recording
    #expect(recording.locations(of: "draft") == ["database2.data (row 1, messages/m1)"])
    #expect(recording.locations(of: "m1") == ["database2.key (row 1)"])
  }

  // MARK: Damage

  /// Page 2 is the root, and pages 3 to 17 are leaves of four rows each.
  private func sixtyRows() throws -> [UInt8] {
    try SQLiteBuilder(notes + SQLiteBuilder.insert(60, into: "notes", "n, printf('%.*c', 900, '!') || n")).database
  }

  private func row(_ number: Int) -> String { String(repeating: "!", count: 900) + "\(number)" }

  @Test func truncatedFileGivesTheRowsThatAreLeft() throws {
    let recording = Recording(Array(try sixtyRows().prefix(5 * 4096 + 100)))
    for number in 1...12 { #expect(recording.locations(of: row(number)) == ["notes.body (row \(number))"]) }
    #expect(Set(recording.gapReasons) == [.damaged])
  }

  @Test func rowsAfterABrokenPageAndOnItAreStillLive() throws {
    var file = try sixtyRows()
    file[3 * 4096] = 0xFF
    let recording = Recording(file)
    #expect(recording.locations(of: row(5)) == ["damaged page 4 › notes.body (row 5)"])
    #expect(recording.locations(of: row(60)) == ["notes.body (row 60)"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func aCycleEndsAndThePageThatItCutOffIsRead() throws {
    var file = try sixtyRows()
    file.replaceSubrange(4096 + 8..<4096 + 12, with: UInt32(2).bigEndianBytes)
    let recording = Recording(file)
    #expect(recording.locations(of: row(1)) == ["notes.body (row 1)"])
    #expect(recording.locations(of: row(60)) == ["unlinked page 17 › column 2"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func survivesRandomDamageToEveryFile() throws {
    let work = """
      \(notes) CREATE INDEX by_body ON notes(body); CREATE TABLE kv(k PRIMARY KEY, v) WITHOUT ROWID;
      \(SQLiteBuilder.insert(30, into: "notes", "n, printf('%.*c', n * 40, '!')"))
      INSERT INTO kv SELECT * FROM notes; DELETE FROM notes WHERE id % 3 = 0;
      """
    var random = SeededRandom(seed: 7)
    for mode in ["WAL", "PERSIST"] {
      let sound = try SQLiteBuilder("PRAGMA page_size = 512; \(work) PRAGMA journal_mode = \(mode); DELETE FROM kv")
        .files()
      for _ in 0..<60 {
        var files = sound
        for _ in 0..<40 {
          let file = Int.random(in: files.indices, using: &random)
          let page = Int.random(in: 0..<files[file].bytes.count / 512, using: &random)
          let within = Int.random(in: 0..<(Bool.random(using: &random) ? 24 : 512), using: &random)
          files[file].bytes[page * 512 + within] = [0, 2, 0x80, 0xFF, random.bytes(1)[0]][Int(random.next() % 5)]
        }
        let recording = Recording(files: files)
        #expect(!recording.leaves.isEmpty)
        #expect(recording.gapReasons.allSatisfy { $0 == .damaged })
      }
    }
  }
}

/// What the reader tells a visitor besides the values.
private final class Claims: ValueVisitor {
  let (wantsNumbers, wantsLeaves, longestMatch) = (false, false, 0)
  var isSearched: [String: Bool] = [:]
  var isComplete = false

  init(_ file: [UInt8]) {
    _ = StoreWalker(context: ReadContext(registry: .standard), visitor: self).walk(
      FileSet([Entry(path: "db", bytes: file)]).stores()[0])
  }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    if cursor.trail.count == 1 { isSearched[value.bytes.string] = value.isCopyOfSearchedBytes }
    return 0
  }

  func liveValuesAreComplete(inValue handle: Int) { isComplete = true }
  func leaf(_ value: Value, at cursor: Cursor) {}
}
