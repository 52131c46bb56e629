import AtRestSupport
import TestSupport
import Testing

@testable import AtRestDatabases
@testable import AtRestFormats
@testable import AtRestReading

@Suite struct SQLiteDatabaseTests {
  private let manifest = """
    PRAGMA journal_mode = WAL; CREATE TABLE Files(id TEXT PRIMARY KEY, flags); CREATE VIEW v AS SELECT 1;
    INSERT INTO Files VALUES ('a', 1), ('b', 2), ('c', 2);
    """

  private func firstColumn(
    _ sql: String, _ arguments: [SQLiteDatabase.Argument] = [], in database: SQLiteDatabase
  ) throws -> [String?] {
    var values: [String?] = []
    try database.query(sql, arguments) { values.append($0[0].string) }
    return values
  }

  private func store(_ built: SQLiteBuilder) -> Store {
    FileSet(built.files().map { Entry(path: $0.path, bytes: $0.bytes) }).stores()[0]
  }

  @Test func queriesAStoreThroughItsLog() throws {
    let database = try SQLiteDatabase(store: store(SQLiteBuilder(manifest)))
    let sql = "SELECT id FROM Files WHERE flags = ? AND id > ? ORDER BY id"
    #expect(try firstColumn(sql, [.integer(2), .text("")], in: database) == ["b", "c"])
    #expect(try firstColumn(sql, [.integer(2), .text("b")], in: database) == ["c"])
  }

  @Test(arguments: ["SELECT * FROM v", "DELETE FROM Files", "SELECT * FROM dbstat", "SELECT \"absent\" FROM Files"])
  func refusesAnythingButReadingTables(sql: String) throws {
    let database = try SQLiteDatabase(store: store(SQLiteBuilder(manifest)))
    #expect(throws: ReadError.self) { try database.query(sql) { _ in } }
  }

  @Test func trustsFramesByTheirSaltOnRequest() throws {
    let built = try SQLiteBuilder(manifest)
    var log = try #require(built.sidecars["-wal"])
    log[32 + 16] ^= 1
    var files = SQLiteFiles(database: MemorySource(built.database), log: MemorySource(log))
    #expect(try firstColumn("SELECT name FROM sqlite_master", in: SQLiteDatabase(files)).isEmpty)
    files.verifiesChecksums = false
    #expect(try firstColumn("SELECT id FROM Files ORDER BY id", in: SQLiteDatabase(files)) == ["a", "b", "c"])
  }

  @Test func aTreeWhosePagesShareChildrenEnds() throws {
    var file = try SQLiteBuilder("PRAGMA page_size = 512; CREATE TABLE t(a); INSERT INTO t VALUES (1)").database
    let leaf = Array(file[512...])
    file.removeLast(512)
    // Each of ten interior pages leads to the next 51 times.
    for page in UInt32(2)...11 {
      let child = (page + 1).bigEndianBytes
      let pointers = Array(repeating: UInt16(500).bigEndianBytes, count: 50).flatMap { $0 }
      let start = [5, 0, 0, 0, 50, 1, 244, 0] + child + pointers
      file += start + Array(repeating: 0, count: 500 - start.count) + child + [1, 0, 0, 0, 0, 0, 0, 0]
    }
    file += leaf
    file[31] = 12
    let database = try SQLiteDatabase(SQLiteFiles(database: MemorySource(file)))
    let error = #expect(throws: ReadError.self) { try database.query("SELECT a FROM t") { _ in } }
    #expect(error?.reason == .limit)
    #expect(Recording(file).locations(of: "1").filter { $0.hasPrefix("t.a") } == ["t.a (row 1)"])
  }

  @Test(arguments: 0..<24) func thePageWalkerAgreesWithTheLibrary(seed: UInt64) throws {
    var random = SeededRandom(seed: seed)
    let built = try SQLiteBuilder(randomScript(using: &random))
    let log = built.sidecars["-wal"].map { MemorySource($0) }
    let image = try SQLiteImage(SQLiteFiles(database: MemorySource(built.database), log: log))
    let database = try #require(SQLiteDatabase.open(image))
    let sink = ValueSink(context: ReadContext(registry: .standard), visitor: Indifferent())
    let layout = try SQLiteLayout(image, database: database, with: sink)
    #expect(layout.isSound)
    #expect(layout.tables.count == 4)

    let loader = RecordLoader(image: image, sink: sink)
    for (table, tree) in layout.tables {
      var (expected, walked) = ([[String]](), [[String]]())
      try database.query("SELECT \(table.columns.joined(separator: ", ")) FROM \(table.name)") { row in
        expected.append((0..<row.count).map { describe(row[$0]) })
      }
      for segment in tree.segments {
        try layout.forEachCell(in: segment, with: sink) { cell, _ in
          let isWhole = try loader.loadLive(cell) { record in
            record.assign(to: table)
            record.addDefaults(of: table)
            walked.append(record.fields.map(describe))
          }
          #expect(isWhole)
        }
      }
      #expect(!expected.isEmpty)
      #expect(walked == expected)
    }
  }

  private func describe(_ value: SQLiteValue) -> String {
    switch value {
    case .text(let bytes): "text \(bytes.string)"
    case .blob(let bytes): "blob \(bytes.array.hex)"
    case .null, .integer, .real: "\(value)"
    }
  }

  private func randomScript(using random: inout SeededRandom) -> String {
    func pick(_ options: String...) -> String { options[Int(random.next() % UInt64(options.count))] }
    func integer() -> Int64 { Int64(truncatingIfNeeded: random.next()) >> (random.next() % 64) }
    func length() -> Int { Int(random.next() % (1 << (random.next() % 14))) }
    func value() -> String {
      switch random.next() % 5 {
      case 0: "NULL"
      case 1: "\(integer())"
      case 2: "\(integer() % 1000).25"
      case 3: "'\(random.word(length()))é😀'"
      default: random.bytes(length()).sqlLiteral
      }
    }
    var script = """
      PRAGMA page_size = \(pick("512", "1024", "4096", "65536")); PRAGMA auto_vacuum = \(pick("0", "1", "2"));
      PRAGMA encoding = '\(pick("UTF-8", "UTF-16le", "UTF-16be"))'; PRAGMA journal_mode = \(pick("WAL", "DELETE"));
      CREATE TABLE plain(a, k, b); CREATE INDEX by_a ON plain(a);
      CREATE TABLE aliased(a, k INTEGER PRIMARY KEY \(pick("", "DESC")), b);
      CREATE TABLE keyed(a, k PRIMARY KEY, b) WITHOUT ROWID;
      """
    for table in ["plain", "aliased", "keyed"] {
      let rows = (0..<80).map { _ in "(\(value()), \(integer()), \(value()))" }.joined(separator: ", ")
      script += "INSERT OR REPLACE INTO \(table) VALUES \(rows); DELETE FROM \(table) WHERE k % 3 = 1;"
      let constant = pick("NULL", "-7", "2.5", "'it''s'", "x'00ff'", "word", "\"two words\"", "(3)", "TRUE")
      script += "ALTER TABLE \(table) ADD COLUMN c DEFAULT \(constant); UPDATE \(table) SET c = 1 WHERE k % 5 = 0;"
    }
    return script
  }
}

private final class Indifferent: ValueVisitor {
  let (wantsNumbers, wantsLeaves, longestMatch) = (false, false, 0)

  func leaf(_ value: Value, at cursor: Cursor) {}
}
