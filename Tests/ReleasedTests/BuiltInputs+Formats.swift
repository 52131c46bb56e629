import AtRestSupport
import Foundation
import TestSupport

extension BuiltInputs {
  private static let json = #"{"user": {"pw": "\#(password)"}}"#.bytes
  private static let plist: PlistValue = ["user": ["pw": .string(password)]]

  /// A value in every format and kind of container. `password` is live, and `note` is deleted where a store can say so.
  static func everyFormat() throws -> BuiltInputs {
    var inputs = BuiltInputs()
    inputs.addDocuments()
    inputs.addArchives()
    inputs.addKeyValueStores()
    inputs.addRealm()
    try inputs.addDatabases()
    try inputs.addURLCache()
    try inputs.addWebKit()
    try inputs.addOtherPlaces()
    inputs.addOtherContainers()
    return inputs
  }

  private mutating func addDocuments() {
    let password = Self.password
    add("app/Documents/plain.txt", "signed in with \(password)\n".bytes)
    add("app/Documents/marked.txt", [0xEF, 0xBB, 0xBF] + Self.json)
    add("app/Documents/wide.txt", [0xFF, 0xFE] + "signed in with \(password)\n".wide)
    add("app/Documents/a.json", Self.json)
    add("app/Documents/binary.plist", Self.plist.binary)
    add("app/Documents/xml.plist", Self.plist.xml)
    add("app/Documents/openstep.plist", #"{ user = { pw = "\#(password)"; }; }"#.bytes)
    add("app/Documents/keyed.plist", PlistValue.keyedArchive(className: "Session", ["pw": .string(password)]).binary)
    add("app/Documents/a.xml", #"<?xml version="1.0"?><user><pw>\#(password)</pw></user>"#.bytes)
    add("app/Documents/a.html", #"<!DOCTYPE html><html><input name="pw" value="\#(password)"></html>"#.bytes)
    add("app/Documents/a.pdf", PDFFixture.file(pages: [PDFFixture.text(["Statement", password])]))
    let message = ProtobufBuilder.field(1, integer: 300) + ProtobufBuilder.field(2, ProtobufBuilder.field(3, password))
    add("app/Documents/a.protobuf", message)
    add("app/Documents/a.msgpack", [0x82, 0xA2] + "pw".bytes + [0xB2] + password.bytes + [0xA1, 0x6E, 0x07])
    let cookie = CookieFixture(domain: ".example.com", name: "remember", value: password)
    add("app/Library/Cookies/Cookies.binarycookies", CookieFixture.file(pages: [[cookie]]))
  }

  private mutating func addArchives() {
    var zip = ZipBuilder()
    zip.add("inner/a.json", Self.json)
    add("app/Documents/a.zip", zip.bytes)
    var tar = TarBuilder()
    tar.add("inner/a.json", Self.json)
    add("app/Documents/a.tar", tar.bytes)
    add("app/Documents/a.gz", Self.json.gzipped)
    add("app/Documents/a.zlib", Self.json.deflated(.zlib))
    add("app/Documents/a.deflate", Self.json.deflated(.raw))
    add("app/Documents/a.xz", Self.json.compressed(.xz))
    add("app/Documents/a.lzma", Self.json.compressed(.lzma))
    add("app/Documents/a.bz2", Self.json.compressed(.bzip2))
    add("app/Documents/a.zst", Self.json.compressed(.zstd))
    let stored = UInt32(Self.json.count).littleEndianBytes + Self.json
    add("app/Documents/a.lzfse", "bvx-".bytes + stored + "bvx$".bytes)
    add("app/Documents/a.lz4", "bv4-".bytes + stored + "bv4$".bytes)
  }

  private mutating func addKeyValueStores() {
    var mmkv = MMKVBuilder()
    mmkv.set("pw", Self.password)
    mmkv.set("draft", Self.note)
    mmkv.remove("draft")
    add(mmkv.files(at: "app/Documents/mmkv/mmkv.default"))

    var hive = HiveBuilder()
    hive.put("user", .map([("pw", .string(Self.password))]))
    hive.put("draft", .string(Self.note))
    hive.put("draft", nil)
    add("app/Documents/box.hive", hive.bytes)

    let writes: [LevelDBBuilder.Write] = [
      ("pw".bytes, Self.password.bytes), ("draft".bytes, Self.note.bytes), ("draft".bytes, nil),
    ]
    add("app/Documents/log/000003.log", LevelDBBuilder.log(writes))
    add("app/Documents/table/000005.ldb", LevelDBBuilder.table([writes[0]]))
    add("app/Library/firestore/000003.log", LevelDBBuilder.log([Self.firestoreDocument]))

    let storage = "app/Library/Application Support/RCTAsyncLocalStorage_V1"
    add("\(storage)/manifest.json", #"{"persist:root": null}"#.bytes)
    add("\(storage)/\(Digest.md5.hash("persist:root").hex)", Self.json)
  }

  private static var firestoreDocument: LevelDBBuilder.Write {
    typealias Proto = ProtobufBuilder
    func labelled(_ label: UInt8, _ text: String) -> [UInt8] { [0x80 + label] + text.bytes + [0, 1] }
    let key = labelled(5, "remote_document") + labelled(62, "users") + labelled(62, "ada") + [0x80]
    let name = Proto.field(1, "projects/p/databases/(default)/documents/users/ada")
    let field = Proto.field(1, "pw") + Proto.field(2, Proto.field(17, password))
    return (key, Proto.field(2, name + Proto.field(2, field)))
  }

  private mutating func addRealm() {
    let realm = RealmBuilder()
    let passwords = realm.shortStrings([Self.password])
    func commit(draft: String, free: [Range<Int>]) -> Int {
      let rows = realm.cluster(rows: 1, [passwords, realm.shortStrings([draft])])
      let columns = [RealmBuilder.Column("pw"), RealmBuilder.Column("draft")]
      return realm.top(["class_User": realm.table(columns, root: rows)], free: free)
    }
    let start = realm.end
    let previous = commit(draft: Self.note, free: [])
    let file = realm.file(top: commit(draft: "", free: [start..<realm.end]), previous: previous)
    add("app/Documents/default.realm", file)
    add("app/Documents/locked.realm", RealmBuilder.encrypted(file, key: [UInt8](1...64)))
  }

  private mutating func addDatabases() throws {
    let users = """
      CREATE TABLE users(id INTEGER PRIMARY KEY, pw, age);
      INSERT INTO users VALUES (1, '\(Self.password)', 30), (2, '\(Self.note)', 40); DELETE FROM users WHERE id = 2;
      """
    try add("app/Documents/plain.sqlite", sql: users)
    try add("app/Documents/logged.sqlite", sql: "PRAGMA journal_mode = WAL;" + users)
    let orphan = "PRAGMA journal_mode = WAL; CREATE TABLE users(pw); INSERT INTO users VALUES ('\(Self.password)');"
    add("app/Documents/orphan.sqlite-wal", try SQLiteBuilder(orphan).sidecars["-wal"] ?? [])
    add(try SQLCipherBuilder(users).files(at: "app/Documents/cipher.db"))

    let external = "0B7E6F52-1C1D-4C0A-9D55-3A1F0E6B7C88"
    try add(
      "app/Library/Model.sqlite",
      sql: """
        CREATE TABLE Z_PRIMARYKEY(Z_ENT INTEGER PRIMARY KEY, Z_NAME); INSERT INTO Z_PRIMARYKEY VALUES (1, 'Doc');
        CREATE TABLE ZDOC(Z_PK INTEGER PRIMARY KEY, Z_ENT, ZDATA BLOB, ZSCAN BLOB);
        INSERT INTO ZDOC VALUES (7, 1, \(([1] + Self.json).sqlLiteral), \(([2] + external.bytes + [0]).sqlLiteral));
        """)
    add("app/Library/.Model_SUPPORT/_EXTERNAL_DATA/\(external)", Self.json)

    // In Fleece: the string, then a dictionary that has it under "p", then a pointer to that.
    let body = [0x4F, 18] + Self.password.bytes + [0x70, 1, 0x41, 0x70, 0x80, 12, 0x80, 3]
    try add(
      "app/Library/app.cblite2/db.sqlite3",
      sql: """
        CREATE TABLE kv_info(key TEXT PRIMARY KEY, sequence, flags, version, body BLOB);
        CREATE TABLE kv_default(key TEXT PRIMARY KEY, sequence, flags, version, body BLOB, extra BLOB);
        INSERT INTO kv_default VALUES ('user', 1, 0, NULL, \(body.sqlLiteral), x'');
        """)
  }

  private mutating func addURLCache() throws {
    let url = "https://api.example.com/v1/users/1234/session?lang=en"
    let link: PlistValue = ["_CFURLString": .string(url), "_CFURLStringType": 15]
    let empty: PlistValue = "__CFURLRequestNullTokenString__"
    let headers: PlistValue = ["Authorization": "Bearer q7Xk2LmP9vRt4WzB8nYc3HdF6sJa1GeU"]
    let request: PlistValue = [
      "Version": 9, "Array": [false, link, 60.0, empty, empty, "POST", headers, empty, [.data(Self.json)]],
    ]
    let response: PlistValue = ["Version": 1, "Array": [link, 7e8, 0, 200, ["X-Echo": .string(Self.password)]]]
    let body = "5E1B7C0A-3D2F-4B6E-8A91-7C4D2E0F1A35"
    try add(
      "app/Library/Caches/com.example.app/Cache.db",
      sql: """
        CREATE TABLE cfurl_cache_response(entry_ID INTEGER PRIMARY KEY, request_key TEXT, partition TEXT);
        CREATE TABLE cfurl_cache_blob_data(entry_ID INTEGER PRIMARY KEY, response_object, request_object, user_info);
        CREATE TABLE cfurl_cache_receiver_data(entry_ID INTEGER PRIMARY KEY, isDataOnFS INTEGER, receiver_data BLOB);
        INSERT INTO cfurl_cache_response VALUES (1, '\(url)', NULL);
        INSERT INTO cfurl_cache_blob_data VALUES (1, \(response.binary.sqlLiteral), \(request.binary.sqlLiteral), NULL);
        INSERT INTO cfurl_cache_receiver_data VALUES (1, 1, '\(body)');
        """)
    add("app/Library/Caches/com.example.app/fsCachedData/\(body)", Self.json)
  }

  private mutating func addWebKit() throws {
    let data = "app/Library/WebKit/WebsiteData"
    try add(
      "\(data)/LocalStorage/https_app.example_0.localstorage",
      sql: """
        CREATE TABLE ItemTable(key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB NOT NULL);
        INSERT INTO ItemTable VALUES ('pw', \(Self.password.wide.sqlLiteral));
        """)

    let key = [0, 0x60, 3, 0, 0, 0] + "ann".wide
    let object = [15, 0, 0, 0, 2] + "pw".scriptText + [16] + Self.password.scriptText + [255, 255, 255, 255]
    let indexed = "\(data)/IndexedDB/v1/https_app.example_0/AB12"
    try add(
      "\(indexed)/IndexedDB.sqlite3",
      sql: """
        CREATE TABLE Records(objectStoreID INTEGER, key TEXT, value, recordID INTEGER PRIMARY KEY);
        CREATE TABLE IDBDatabaseInfo(key TEXT, value TEXT); INSERT INTO IDBDatabaseInfo VALUES ('DatabaseName', 'vault');
        CREATE TABLE ObjectStoreInfo(id INTEGER PRIMARY KEY, name TEXT, keyPath BLOB);
        INSERT INTO ObjectStoreInfo VALUES (1, 'users', NULL);
        INSERT INTO Records VALUES (1, CAST(\(key.sqlLiteral) AS TEXT), \(object.sqlLiteral), 1);
        CREATE TABLE BlobRecords(objectStoreRow, blobURL); INSERT INTO BlobRecords VALUES (1, 'blob:1');
        CREATE TABLE BlobFiles(blobURL, fileName); INSERT INTO BlobFiles VALUES ('blob:1', '1.blob');
        """)
    add("\(indexed)/1.blob", Self.json)

    let records = "app/Library/Caches/WebKit/NetworkCache/Version 16/Records/P/Resource"
    add("\(records)/inline", Self.cacheRecord(url: "https://api.example/me", isInline: true))
    add("\(records)/large", Self.cacheRecord(url: "https://api.example/all", isInline: false))
    add("\(records)/large-blob", Self.json)
  }

  private static func cacheRecord(url: String, isInline: Bool) -> [UInt8] {
    let hash = [UInt8](repeating: 0x99, count: 20)
    func count(_ number: Int) -> [UInt8] { UInt64(number).littleEndianBytes }
    let headers: [[UInt8]] = [
      [0], url.persistent, "application/json".persistent, count(json.count), count(0), [200, 0, 0], hash,
    ]
    let parts: [[UInt8]] = [
      [16, 0, 0, 0], "example".persistent, "Resource".persistent, url.persistent, [255, 255, 255, 255],
      hash, hash, count(0), hash, count(headers.joined().count), hash, count(json.count),
      [isInline ? 1 : 0], hash, Array(headers.joined()), isInline ? json : [],
    ]
    return Array(parts.joined())
  }

  private mutating func addOtherPlaces() throws {
    let defaults: PlistValue = [
      "encoded": .string(Self.password.bytes.base64), "hashed": .string(Digest.sha256.hash(Self.note).hex),
      "access_token": "Zx81Kq0vTn5LwPa7Rb3YcM9dHs2FgJ6e", "order": "ACME-48271930", "code": .string(Self.pin),
      "weak": .string("ref\(Self.pin)x"),
    ]
    add("app/Library/Preferences/com.example.app.plist", defaults.binary)
    add("app/Documents/\(Self.note).txt", "nothing".bytes)
    add("app/tmp/7C4D2E0F-1A35-4B6E-8A91-5E1B7C0A3D2F/2026-03-01.log", Self.password.bytes)
    let snapshot = "Library/SplashBoard/Snapshots/sceneID_com.example.pocketledger-default/screen@2x.png"
    add("app/\(snapshot)", Array(try Data(contentsOf: URL(fileURLWithPath: "\(samplesPath)/container/\(snapshot)"))))
    let texture = TextureFixture(levels: (0..<64).map { $0 % 3 == 0 ? 0 : 255 }, across: 8)
    add("app/Library/SplashBoard/Snapshots/main/screen@3x.ktx", texture.ktx(compressed: true))
  }

  private mutating func addOtherContainers() {
    add("unnamed/Documents/a.json", Self.json)
    add("unnamed/Library/Caches/b.plist", Self.plist.binary)
    add("folder/export.json", Self.json)
    add("single.plist", Self.plist.binary)
    let item = """
      [{"access_control": "None", "accessible_attribute": "kSecAttrAccessibleAlways", "account": "ann",
        "service": "login", "data": "\(Self.password)", "entitlement_group": "AB12CD34EF.com.example.app",
        "item_class": "kSecClassGenericPassword"}]
      """
    add("keychain.json", item.bytes)
    let dumped = """
      Generic Password
      ----------------
      Service: notes
      Account: ann
      Entitlement Group: AB12CD34EF.com.example.notes
      Accessible Attribute: kSecAttrAccessibleAlwaysThisDeviceOnly, protection level 1
      Keychain Data: \(Self.note)

      """
    add("keychain.txt", dumped.bytes)
  }
}

extension String {
  fileprivate var wide: [UInt8] { utf16.flatMap(\.littleEndianBytes) }
  /// As a script value of WebKit holds ASCII.
  fileprivate var scriptText: [UInt8] { (UInt32(utf8.count) | 1 << 31).littleEndianBytes + bytes }
  /// As a cache record of WebKit holds ASCII.
  fileprivate var persistent: [UInt8] { UInt32(utf8.count).littleEndianBytes + [1] + bytes }
}
