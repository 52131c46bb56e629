import TestSupport
import Testing

extension String {
  fileprivate var wide: [UInt8] { utf16.flatMap(\.littleEndianBytes) }
  /// As a script value holds it: in Latin-1 if it fits.
  fileprivate var scriptText: [UInt8] {
    guard utf16.allSatisfy({ $0 < 256 }) else { return UInt32(utf16.count).littleEndianBytes + wide }
    return (UInt32(utf16.count) | 1 << 31).littleEndianBytes + utf16.map { UInt8($0) }
  }
  fileprivate var scriptString: [UInt8] { [16] + scriptText }
  fileprivate var indexedDBKey: [UInt8] { [0, 0x60] + UInt32(utf16.count).littleEndianBytes + wide }
  /// As WebKit writes it in `origin` files and cache records.
  var persistent: [UInt8] { UInt32(utf8.count).littleEndianBytes + [1] + bytes }
}

private func join(_ parts: [UInt8]...) -> [UInt8] { parts.flatMap { $0 } }

private let origin = join(
  "https".persistent, "top.example".persistent, [0], "https".persistent, "pay.example".persistent, [1, 0xFB, 0x20])

@Suite struct LocalStorageTests {
  private func storage(_ value: [UInt8], then sql: String = "") throws -> SQLiteBuilder {
    try SQLiteBuilder(
      """
      PRAGMA journal_mode = WAL; CREATE TABLE ItemTable(key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB NOT NULL);
      INSERT INTO ItemTable VALUES ('user', \(value.sqlLiteral)); \(sql)
      """)
  }

  @Test(arguments: [
    ("https_my_app.example_0.localstorage", "https://my_app.example › "),
    ("http_localhost_8080.localstorage", "http://localhost:8080 › "),
    ("file__0.localstorage", "file:// › "),
    ("a/b/LocalStorage/localstorage.sqlite3", "https://pay.example:8443 › "),
    ("a/cut/LocalStorage/localstorage.sqlite3", ""),
    ("state.db", ""),
  ])
  func namesTheSite(path: String, site: String) throws {
    let origins = [("a/b/origin", origin), ("a/cut/origin", Array(origin.dropLast(5)))]
    let recording = Recording(files: try storage(#"{"grant":"sesame"}"#.wide).files(at: path) + origins)
    #expect(recording.locations(of: "sesame") == ["\(site)user › grant"])
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: ["7", "sesame", "пароль", "密码是芝麻"]) func readsBothEncodings(text: String) throws {
    #expect(try storage(text.wide).recording.locations(of: text).filter { $0 == "user" }.count == 1)
    #expect(try storage(text.bytes).recording.locations(of: text).filter { $0 == "user" }.count == 1)
  }

  @Test func leavesBinaryValuesToTheirReaders() throws {
    let plist = PlistValue.dictionary([("pin", .string("sesame!"))]).binary
    #expect(try storage(plist).recording.locations(of: "sesame!") == ["user › pin"])
  }

  @Test(arguments: ["", "PRAGMA wal_checkpoint(TRUNCATE);"]) func namesTheItemsOnFreedPages(checkpoint: String) throws {
    let rows = (0..<60).map { index in
      let value = #"{"memo":"sesame\#(index)","pad":"\#(String(repeating: "y", count: 200))"}"#
      return "INSERT INTO ItemTable VALUES ('batch\(index)', \(value.wide.sqlLiteral));"
    }
    let sql = rows.joined() + "DELETE FROM ItemTable WHERE key LIKE 'batch%';" + checkpoint
    let recording = Recording(files: try storage("a".wide, then: sql).files(at: "https_app.example_0.localstorage"))
    for index in [20, 35, 50] {
      let places = recording.locations(of: "sesame\(index)", deleted: true)
      #expect(!places.isEmpty && places.allSatisfy { $0.hasSuffix("https://app.example › batch\(index) › memo") })
      #expect(recording.locations(of: "sesame\(index)").isEmpty)
    }
  }

  @Test func anOverwrittenItemDoesNotLendItsKeyToLaterOnes() throws {
    let rows = (0..<40).map { index in
      let value = #"{"pad":"\#(String(repeating: "y", count: index == 0 ? 6000 : 150))","memo":"sesame\#(index)"}"#
      return "INSERT INTO ItemTable VALUES ('k\(index)', \(value.wide.sqlLiteral));"
    }
    let deletions = (0..<40).map { "DELETE FROM ItemTable WHERE key = 'k\($0)';" }
    let schema = "CREATE TABLE ItemTable(key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB NOT NULL);"
    let recording = try SQLiteBuilder(schema + rows.joined() + deletions.joined()).recording
    // The first page of the table took in the last items, over what was left of the first.
    for index in 32..<40 {
      #expect(
        recording.locations(of: "sesame\(index)", deleted: true).contains("free space in page 2 › k\(index) › memo"))
    }
  }

  @Test func readsDeletedItems() throws {
    let recording = try storage(#"{"grant":"sesame"}"#.wide, then: "DELETE FROM ItemTable WHERE key = 'user'").recording
    #expect(recording.locations(of: "sesame").isEmpty)
    #expect(recording.locations(of: "sesame", deleted: true).contains { $0.hasSuffix("› user › grant") })
  }
}

@Suite struct IndexedDBTests {
  private let end: [UInt8] = [255, 255, 255, 255]
  private let path = "IndexedDB/v1/https_app.example_0/AB12/IndexedDB.sqlite3"
  private let place = "https://app.example › vault › users (ann)"

  private func keyPath(_ path: String?) -> String {
    PlistValue.dictionary([("type", .integer(1))] + (path.map { [("string", .string($0))] } ?? [])).binary.sqlLiteral
  }

  private func database(_ value: [UInt8], version: UInt32 = 15, keyedBy: String? = nil, then sql: String = "") throws
    -> SQLiteBuilder
  {
    try SQLiteBuilder(
      """
      PRAGMA journal_mode = WAL;
      CREATE TABLE Records(objectStoreID INTEGER, key TEXT, value, recordID INTEGER PRIMARY KEY);
      CREATE TABLE IndexRecords(indexID INTEGER, objectStoreID INTEGER, key TEXT, value TEXT, objectStoreRecordID);
      CREATE TABLE IDBDatabaseInfo(key TEXT, value TEXT); INSERT INTO IDBDatabaseInfo VALUES ('DatabaseName', 'vault');
      CREATE TABLE ObjectStoreInfo(id INTEGER PRIMARY KEY, name TEXT, keyPath BLOB);
      CREATE TABLE IndexInfo(id INTEGER, objectStoreID INTEGER, keyPath BLOB);
      INSERT INTO ObjectStoreInfo VALUES (1, 'users', \(keyPath(keyedBy)));
      INSERT INTO Records VALUES
        (1, CAST(\("ann".indexedDBKey.sqlLiteral) AS TEXT), \((version.littleEndianBytes + value).sqlLiteral), 1);
      \(sql)
      """)
  }

  private func read(_ value: [UInt8], version: UInt32 = 15) throws -> Recording {
    Recording(files: try database(value, version: version).files(at: path))
  }

  private func object(_ properties: KeyValuePairs<String, [UInt8]>) -> [UInt8] {
    [2] + properties.flatMap { $0.key.scriptText + $0.value } + end
  }

  @Test(arguments: ["vault", "金庫"]) func readsADatabaseNameInUTF16(name: String) throws {
    let rename = "UPDATE IDBDatabaseInfo SET value = \(name.wide.sqlLiteral);"
    let files = try database("sesame".scriptString, then: rename).files(at: path)
    #expect(Recording(files: files).locations(of: "sesame") == ["https://app.example › \(name) › users (ann)"])
    let blob = "IndexedDB/v1/https_app.example_0/AB12/1.blob"
    #expect(try descriptions(of: [blob], among: files + [(blob, [1])]) == ["https://app.example › \(name) › blob"])
  }

  @Test func namesEveryKindOfValue() throws {
    let six = UInt64(6).littleEndianBytes
    let recording = try read(
      object([
        "latin": "café".scriptString,
        "ключ": #"{"pw":"пароль"}"#.scriptString,
        "again": [16, 0xFE, 255, 255, 255, 1],
        "pin": [5] + Int32(-4821).littleEndianBytes,
        "big": join([47, 0, 1, 0, 0, 0], UInt64(4_111_111_111_111_111).littleEndianBytes),
        "self": [19, 0],
        "view": join([22, 2], UInt64(0).littleEndianBytes, six, [21], six, "buffer".bytes),
        "set": join([29], "member".scriptString, [32], end),
        "map": join([30], "k".scriptString, "mapped".scriptString, [7], "second".scriptString, [31], end),
        "photo": join([15], "blob:1".scriptText, "image/png".scriptText, six, six),
        "last": "done".scriptString,
      ]))
    let expected = [
      "café": ["latin", "again"], "пароль": ["ключ › pw"], "-4821": ["pin"], "4111111111111111": ["big"],
      "buffer": ["view"], "member": ["set[0]"], "mapped": ["map › k"], "second": ["map[1]"], "image/png": ["photo"],
      "done": ["last"], "ann": ["key"],
    ]
    for (text, places) in expected { #expect(recording.locations(of: text) == places.map { "\(place) › \($0)" }) }
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: [(UInt32(15), true), (UInt32(0x0100_000C), true), (UInt32(12), false)])
  func endsArraysAsTheVersionDoes(version: UInt32, endsTwice: Bool) throws {
    let start = join([1, 9, 0, 0, 0, 4, 0, 0, 0], "item".scriptString, endsTwice ? end : [])
    let named = join(start, [0xFD, 255, 255, 255], "extra".scriptText, "tail".scriptString, end)
    let recording = try read(object(["plain": start + end, "named": named]), version: version)
    #expect(recording.locations(of: "item") == ["\(place) › plain[4]", "\(place) › named[4]"])
    #expect(recording.locations(of: "tail") == ["\(place) › named › extra"])
  }

  @Test func copiesInKeysHaveTheTrailOfTheirProperty() throws {
    let value = object(["id": "ann".scriptString, "contact": object(["mail": "a@b.example".scriptString])])
    let index = """
      INSERT INTO IndexInfo VALUES (3, 1, \(keyPath("contact.mail")));
      INSERT INTO IndexRecords VALUES (3, 1, \("a@b.example".indexedDBKey.sqlLiteral), \("ann".indexedDBKey.sqlLiteral), 1);
      """
    let recording = Recording(files: try database(value, keyedBy: "id", then: index).files(at: path))
    #expect(recording.locations(of: "a@b.example") == Array(repeating: "\(place) › contact › mail", count: 2))
    #expect(recording.locations(of: "ann") == Array(repeating: "\(place) › id", count: 3))
  }

  @Test func findsTextAfterAnUnknownTag() throws {
    let recording = try read(
      object(["a": [200], "b": "déjà vu".scriptString, "c": "wide→one".scriptString, "d": "wide→two".scriptString]))
    for text in ["déjà vu", "wide→one", "wide→two"] {
      #expect(recording.locations(of: text).map { $0.hasPrefix("\(place) › offset ") } == [true])
    }
    #expect(recording.problems.isEmpty)
  }

  @Test func listsATruncatedValueAsDamaged() throws {
    let value = object(["a": "kept".scriptString, "b": "cut short".scriptString])
    let recording = try read(value.dropLast(7))
    #expect(recording.locations(of: "kept") == ["\(place) › a"])
    #expect(recording.leaves.contains { $0.text == "cut sh" })
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func stopsAtEndlessNesting() throws {
    #expect(try read(Array(repeating: 29, count: 5000)).gapReasons == [.limit])
  }

  @Test func readsDeletedRecords() throws {
    let recording = try database(object(["pw": "sesame".scriptString]), then: "DELETE FROM Records WHERE 1").recording
    #expect(recording.locations(of: "sesame", deleted: true).contains { $0.hasSuffix("vault › users (ann) › pw") })
  }

  @Test func namesABlobFile() throws {
    let blobs = """
      CREATE TABLE BlobRecords(objectStoreRow, blobURL); INSERT INTO BlobRecords VALUES (1, 'blob:1');
      CREATE TABLE BlobFiles(blobURL, fileName); INSERT INTO BlobFiles VALUES ('blob:1', '1.blob');
      """
    let paths = ["h/IndexedDB/AB/1.blob", "h/IndexedDB/AB/2.blob", "h/1.blob"]
    let files = try database([4], then: blobs).files(at: "h/IndexedDB/AB/IndexedDB.sqlite3")
    #expect(
      try descriptions(of: paths, among: files + [("h/origin", origin)] + paths.map { ($0, []) }) == [
        "https://pay.example:8443 › vault › users (ann) › blob", "https://pay.example:8443 › vault › blob", "",
      ])
  }
}
