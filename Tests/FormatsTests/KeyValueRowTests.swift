import AtRestFormats
import AtRestReading
import AtRestSupport
import TestSupport
import Testing

@Suite struct KeyValueRowTests {
  /// The notes that tell places apart, on the way to the value `it`.
  private final class Notes: ValueVisitor {
    let (wantsNumbers, wantsLeaves, longestMatch) = (false, true, 0)
    var notes: [String] = []

    func leaf(_ value: Value, at cursor: Cursor) {
      if value.bytes.equals("it") { notes += cursor.trail.filter(\.noteIdentifiesPlace).map(\.note.string) }
    }

    func fork() -> any ValueVisitor { self }
    func join(_ fork: any ValueVisitor) {}
  }

  private func notes(in file: [UInt8]) -> [String] {
    let visitor = Notes()
    _ = StoreWalker(context: ReadContext(registry: .standard), visitor: visitor).walk(
      FileSet([Entry(path: "db", bytes: file)]).stores()[0])
    return visitor.notes
  }

  private func notes(_ table: String, _ row: String) throws -> [String] {
    let name = table.prefix { $0 != "(" }
    return notes(in: try SQLiteBuilder("CREATE TABLE \(table); INSERT INTO \(name) VALUES (\(row))").database)
  }

  @Test(arguments: [
    "t(key TEXT PRIMARY KEY, value)", "t(key PRIMARY KEY, value) WITHOUT ROWID", "t(name, value)", "t(k, v)",
    "t(pref_key, pref_value)", "t(Key, secret)", "t(item, val)", "t(name, data)",
  ])
  func aRowOfTwoColumnsIsAPlace(table: String) throws {
    #expect(try notes(table, "'draft', 'it'") == ["draft"])
  }

  @Test func otherColumnsDoNotMatter() throws {
    #expect(try notes("t(id INTEGER PRIMARY KEY, key, value, expiry)", "1, 'draft', 'it', 0") == ["draft"])
    #expect(try notes("ZPREF(Z_PK, Z_ENT, ZKEY, ZVALUE)", "1, 1, 'draft', 'it'") == ["draft"])
  }

  @Test(arguments: ["t(id TEXT PRIMARY KEY, value)", "t(uuid, json)", "t(name, password)", "t(title, body)"])
  func recordsAreOnePlace(table: String) throws {
    #expect(try notes(table, "'draft', 'it'") == [])
  }

  @Test func aYapDatabaseKeyIsAPlaceUnlessItIsAnID() throws {
    #expect(try notes("database2(collection, key, data)", "'prefs', 'draft', 'it'") == ["prefs/draft"])
    #expect(try notes("database2(collection, key, data)", "'messages', 'm41', 'it'") == [])
  }

  @Test(arguments: [("key", ["draft"]), ("id", [])]) func inRealm(primaryKey: String, expected: [String]) {
    let realm = RealmBuilder()
    let root = realm.cluster(rows: 1, [realm.shortStrings(["draft"]), realm.shortStrings(["it"])])
    let table = realm.table([RealmBuilder.Column(primaryKey), RealmBuilder.Column("value")], root: root, primaryKey: 0)
    #expect(notes(in: realm.file(top: realm.top(["class_Setting": table]))) == expected)
  }
}
