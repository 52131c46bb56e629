import AtRestKit
import TestSupport
import Testing

@Suite struct LiveSpanTests {
  private let name = "Zorvath Quillenby"

  private func findings(_ files: [(path: String, bytes: [UInt8])], _ value: String) throws -> [Finding] {
    let seeds = [Seed(name: "it", value: value, kind: .other)]
    return try audit(Dictionary(uniqueKeysWithValues: files), seeds: seeds) { $0.detects = false }.findings
  }

  private func findings(_ sql: String) throws -> [Finding] { try findings(SQLiteBuilder(sql).files(), name) }

  private func isOneLiveSpan(_ findings: [Finding]) -> Bool {
    findings.map(\.state) == [.live] && findings[0].trail.first?.format == "live-span"
  }

  @Test(arguments: [
    "CREATE TABLE t(a, b); INSERT INTO t VALUES ('Zorvath ', 'Quillenby')",
    "PRAGMA journal_mode = WAL; CREATE TABLE t(a, b); INSERT INTO t VALUES ('Zorvath ', 'Quillenby')",
    "CREATE TABLE t(a, b, PRIMARY KEY (b, a)) WITHOUT ROWID; INSERT INTO t VALUES ('Quillenby', 'Zorvath ')",
    "CREATE TABLE t(a, b); CREATE INDEX i ON t(b, a); INSERT INTO t VALUES ('Quillenby', 'Zorvath ')",
    "CREATE TABLE t(a, b); CREATE INDEX i ON t(a || ' ' || b); INSERT INTO t VALUES ('Zorvath', 'Quillenby')",
    "CREATE TABLE t(a, b, c); INSERT INTO t VALUES (zeroblob(9000), 'Zorvath ', 'Quillenby')",
  ])
  func whatSpansColumnsOrIsInAnIndexIsLive(sql: String) throws {
    #expect(try isOneLiveSpan(findings(sql)))
  }

  @Test func anIndexedValueIsReportedOnceAtItsRow() throws {
    let rows = SQLiteBuilder.insert(400, into: "t", "'\(name)'")
    let found = try findings("CREATE TABLE t(a); CREATE INDEX i ON t(a);" + rows)
    #expect(found.map(\.location) == ["t.a (row 1)"])
  }

  @Test func aValueKeepsItsOffset() throws {
    let files = try SQLiteBuilder("CREATE TABLE t(a); INSERT INTO t VALUES ('\(name)')").files()
    #expect(try findings(files, name).map(\.storedIn?.offset) == [files[0].bytes.count - name.count])
  }

  @Test func aValueInPiecesHasNoOffset() throws {
    let rows = "INSERT INTO t(a) VALUES ('\(name)'); INSERT INTO t(b) VALUES ('\(name)' || hex(zeroblob(9000)));"
    let found = try findings("PRAGMA journal_mode = WAL; CREATE TABLE t(a, b);" + rows)
    let long = try #require(found.first { $0.location.hasPrefix("t.b") })
    #expect(long.storedIn?.offset == nil)
  }

  @Test func whatSpansTheColumnsOfADeletedRowIsDeleted() throws {
    let rows = "INSERT INTO t VALUES ('a', 'b'), ('Zorvath ', 'Quillenby'), ('c', 'd');"
    #expect(try findings("CREATE TABLE t(a, b);\(rows) DELETE FROM t WHERE rowid = 2").map(\.state) == [.deleted])
  }

  @Test func theUnusedEndOfAnOverflowPageIsDeleted() throws {
    var file = try SQLiteBuilder("CREATE TABLE t(a); INSERT INTO t VALUES (zeroblob(4200))").database
    file.replaceSubrange((file.count - name.count)..., with: name.bytes)
    #expect(try findings([("db", file)], name).map(\.state) == [.deleted])
  }

  @Test(arguments: [false, true]) func inMMKV(isRemoved: Bool) throws {
    var store = MMKVBuilder()
    store.set("first", "entry")
    // A value of 32 bytes has a space for its length.
    store.set("Zorvath", encoded: "Quillenby".bytes + [UInt8](repeating: 0, count: 23))
    if isRemoved { store.remove("Zorvath") }
    let found = try findings(store.files(), name)
    #expect(isRemoved ? found.map(\.state) == [.deleted] : isOneLiveSpan(found))
  }

  @Test(arguments: [false, true]) func inHive(isRemoved: Bool) throws {
    var box = HiveBuilder()
    // The first type of an app's own is a space.
    box.put("Zorvath", HiveValue(type: 32, "Quillenby".bytes))
    if isRemoved { box.put("Zorvath", nil) }
    let found = try findings([("box.hive", box.bytes)], name)
    #expect(isRemoved ? found.map(\.state) == [.deleted] : isOneLiveSpan(found))
  }

  @Test(arguments: [false, true]) func inRealm(isFreed: Bool) throws {
    let realm = RealmBuilder()
    let start = realm.end
    let halves = realm.mediumBinaries(["Zorvath ".bytes, "Quillenby".bytes])
    let free = isFreed ? [start..<realm.end] : []
    let leaf = isFreed ? realm.mediumBinaries([[1], [2]]) : halves
    let table = realm.table([RealmBuilder.Column("part", type: 4)], root: realm.cluster(rows: 2, [leaf]))
    let found = try findings([("a.realm", realm.file(top: realm.top(["class_A": table], free: free)))], name)
    #expect(isFreed ? found.map(\.state) == [.deleted] : isOneLiveSpan(found))
  }
}
