import AtRestReading
import TestSupport
import Testing

@Suite struct FullTextTests {
  private static let modules = [
    "fts3(body)", "fts4(body)", "fts4(body, order=desc, prefix=3)", "fts5(body)", "fts5(body, detail=none)",
    "fts5(body, detail=column, prefix=3)",
  ]

  /// The states in which the index is said to hold the term, which shares its start with another.
  private func states(after sql: String) throws -> Set<String> {
    let recording = try SQLiteBuilder("PRAGMA secure_delete = ON;" + sql).recording
    #expect(recording.problems.isEmpty)
    let terms = recording.leaves.filter { $0.text == "quillon" && $0.location.hasSuffix("indexed term") }
    return Set(terms.map { $0.isDeleted ? "deleted" : "live" })
  }

  /// In FTS5, the term's list of rows spans several pages, and no merge drops it.
  private func index(_ module: String) -> String {
    let settings = module.hasPrefix("fts5") ? "INSERT INTO s(s, rank) VALUES ('pgsz', 64), ('automerge', 0);" : ""
    return "CREATE VIRTUAL TABLE s USING \(module);" + settings
      + SQLiteBuilder.insert(100, into: "s(rowid, body)", "n, 'quick Quillon word' || n")
  }

  @Test(arguments: modules) func aTermOfALiveRowIsLive(module: String) throws {
    #expect(try states(after: index(module)) == ["live"])
  }

  @Test(arguments: ["detail=none /* small */", "detail=n", "det=none"])
  func aDefinitionThatMayBeMisreadProvesNoDeletion(option: String) throws {
    #expect(try states(after: index("fts5(body, content='', \(option))")) == ["live"])
  }

  @Test(arguments: modules) func aTermIsDeletedWithItsRows(module: String) throws {
    let changes = [
      "DELETE FROM s WHERE rowid < 500;", "UPDATE s SET body = 'other';",
      "DELETE FROM s WHERE rowid < 500; INSERT INTO s(rowid, body) VALUES (1, 'other');",
    ]
    // FTS3 drops the whole index when a table's last row goes.
    let keeper = "INSERT INTO s(rowid, body) VALUES (500, 'keeper');"
    for change in changes {
      #expect(try states(after: index(module) + keeper + change) == ["deleted"], "\(change)")
    }
  }

  @Test func withoutContentATermIsLiveUntilItsLastRowGoes() throws {
    func deleting(_ count: Int) -> String {
      SQLiteBuilder.insert(count, into: "s(s, rowid, body)", "'delete', n, 'quick Quillon word' || n")
    }
    for module in ["fts5(body, content='')", "fts5(body, content='', columnsize=0)"] {
      #expect(try states(after: index(module)) == ["live"])
      #expect(try states(after: index(module) + deleting(99)).contains("live"))
      #expect(try states(after: index(module) + deleting(100)) == ["deleted"])
      let again = "INSERT INTO s(rowid, body) VALUES (1, 'quillon');"
      #expect(try states(after: index(module) + deleting(100) + again).contains("live"))
    }
  }

  @Test(arguments: ["fts5(body, content = 'Notes', content_rowid = 'id')", "fts4(body, content=\"Notes\")"])
  func aTermOutlivesItsExternalRow(module: String) throws {
    let notes = """
      CREATE TABLE Notes(id INTEGER PRIMARY KEY, body); INSERT INTO Notes VALUES (7, 'quick quillon');
      CREATE VIRTUAL TABLE s USING \(module); INSERT INTO s(rowid, body) SELECT id, body FROM Notes;
      """
    #expect(try states(after: notes) == ["live"])
    #expect(try states(after: notes + "DELETE FROM Notes;") == ["deleted"])
    // A tokenizer can change a word, so a row without it proves nothing.
    #expect(try states(after: notes + "UPDATE Notes SET body = 'other';") == ["live"])
  }

  @Test func aFreedPageHasDeletedTerms() throws {
    let sql = """
      PRAGMA journal_mode = WAL; CREATE VIRTUAL TABLE s USING fts5(body, content='');
      INSERT INTO s(rowid, body) VALUES (1, 'quick quillon'); INSERT INTO s(s) VALUES ('delete-all');
      """
    #expect(try states(after: sql) == ["deleted"])
  }

  @Test(arguments: [("fts4(body, content='')", "s_segdir", "root"), ("fts5(body, content='')", "s_data", "block")])
  func aTruncatedPageProvesNoDeletion(module: String, table: String, column: String) throws {
    let filter = table == "s_data" ? "WHERE id > 10" : ""
    for length in stride(from: 1, to: 30, by: 2) {
      let sql = """
        CREATE VIRTUAL TABLE s USING \(module); INSERT INTO s(rowid, body) VALUES (1, 'quick quillon zebra');
        UPDATE \(table) SET \(column) = substr(\(column), 1, \(length)) \(filter);
        """
      #expect(try !states(after: sql).contains("deleted"))
    }
  }
}
