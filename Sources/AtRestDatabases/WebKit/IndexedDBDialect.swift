import AtRestReading
import AtRestSupport

/// A web view's IndexedDB: each record is put under its site, database and object store, and labelled with its key.
struct IndexedDBDialect: SQLiteDialect {
  let readsIndexes = true

  func rowReader(for table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) throws
    -> SQLiteRowReader?
  {
    guard table.name == "Records" || table.name == "IndexRecords", table.column("key") != nil,
      context.has(table: "Records", columns: "objectStoreID", "key", "value"), context.has(table: "IDBDatabaseInfo")
    else { return nil }
    return try IndexedDBRows(table: table, context: context, with: sink).read
  }
}

private final class IndexedDBRows {
  private struct ObjectStore {
    var name: String?
    var keyPath: IndexedDBKeyPath?
  }

  private struct Index {
    var storeID: Int64?
    var keyPath: IndexedDBKeyPath?
  }

  private static let mostRemembered = 1024

  private let context: SQLiteContext
  private let site: String?
  private let databaseName: IndexedDBNames.Database?
  private let storeColumn: Int?
  private let indexColumn: Int?
  private let recordKeyColumn: Int?
  private let indexKeyColumn: Int?
  private let valueColumn: Int?
  private var stores: [Int64: ObjectStore] = [:]
  private var indexes: [[Int64?]: Index] = [:]

  init(table: SQLiteTable, context: SQLiteContext, with sink: ValueSink) throws {
    self.context = context
    site = context.store.flatMap(WebSite.ofIndexedDB)
    databaseName = try context.lookUp(IndexedDBNames.databaseQuery, with: sink) { IndexedDBNames.database($0[0]) }
    (storeColumn, indexColumn) = (table.column("objectStoreID"), table.column("indexID"))
    let (key, value) = (table.column("key"), table.column("value"))
    // An index entry leads from a key of its own to the record's key.
    (recordKeyColumn, indexKeyColumn, valueColumn) = table.name == "Records" ? (key, nil, value) : (value, key, nil)
  }

  func read(_ record: SQLiteRecord, with sink: ValueSink) throws {
    let index = try index(of: record, with: sink)
    let store = try objectStore(record[storeColumn].integer ?? index.storeID, with: sink)
    let key = IndexedDBKey(record[recordKeyColumn].bytes)
    try sink.memory.withBuffer { label in
      try key?.appendLabel(to: label)
      try sink.at(webKitPart: site) {
        try sink.at(webKitPart: databaseName?.name, format: databaseName?.format ?? Step.webKit) {
          try (store.name ?? "unknown object store").withBytes { name in
            let step = Step.part(Step.webKit, name, note: label.bytes).identifiedByNote(RowKey.isName(label.bytes))
            try sink.at(step) {
              for column in record.fields.indices {
                try handOver(column, of: record, store: store, index: index, with: sink)
              }
            }
          }
        }
      }
    }
  }

  private func handOver(
    _ column: Int, of record: SQLiteRecord, store: ObjectStore, index: Index, with sink: ValueSink
  )
    throws
  {
    guard let value = record.value(column) else { return try record.handOver(column, with: sink) }
    if column == valueColumn {
      try sink.visit(value) { try ScriptValueWalker.read(value.bytes, with: sink) }
    } else if column == recordKeyColumn, let key = IndexedDBKey(value.bytes) {
      try sink.visit(value) { try key.handOver(from: store.keyPath, orAs: "key", with: sink) }
    } else if column == indexKeyColumn, let key = IndexedDBKey(value.bytes) {
      try sink.visit(value) { try key.handOver(from: index.keyPath, orAs: "index key", with: sink) }
    } else {
      try record.handOver(column, with: sink)
    }
  }

  private func objectStore(_ id: Int64?, with sink: ValueSink) throws -> ObjectStore {
    guard let id else { return ObjectStore() }
    if let store = stores[id] { return store }
    let sql = "SELECT name, keyPath FROM ObjectStoreInfo WHERE id = ?"
    let store = try context.lookUp(sql, .integer(id), with: sink) {
      ObjectStore(name: IndexedDBNames.name($0[0]), keyPath: IndexedDBKeyPath($0[1].bytes))
    }
    if stores.count < Self.mostRemembered { stores[id] = store ?? ObjectStore() }
    return store ?? ObjectStore()
  }

  private func index(of record: SQLiteRecord, with sink: ValueSink) throws -> Index {
    guard let id = record[indexColumn].integer else { return Index() }
    let storeID = record[storeColumn].integer
    if let index = indexes[[id, storeID]] { return index }
    // Old versions number the indexes of each object store separately.
    let sql = "SELECT objectStoreID, keyPath FROM IndexInfo WHERE id = ? AND ? IN (objectStoreID, -1)"
    let index = try context.lookUp(sql, .integer(id), .integer(storeID ?? -1), with: sink) {
      Index(storeID: $0[0].integer, keyPath: IndexedDBKeyPath($0[1].bytes))
    }
    if indexes.count < Self.mostRemembered { indexes[[id, storeID]] = index ?? Index() }
    return index ?? Index()
  }
}

/// The names that a page gave to a database and its object stores.
enum IndexedDBNames {
  struct Database {
    let name: String
    /// Of its step. Fingerprints have to tell the two encodings apart, since release 0.1.0 took both for UTF-8.
    let format: StaticString
  }

  static let databaseQuery = "SELECT value FROM IDBDatabaseInfo WHERE key = 'DatabaseName'"
  private static let longest = 1024

  /// Newer releases of WebKit keep the name as a blob of UTF-16, and older ones as text.
  static func database(_ value: SQLiteValue) -> Database? {
    guard case .blob(let bytes) = value else { return name(value).map { Database(name: $0, format: Step.webKit) } }
    guard (1...longest).contains(bytes.count) else { return nil }
    return Database(name: WebKitText(bytes: bytes, isWide: true).string, format: "webkit-utf16")
  }

  static func name(_ value: SQLiteValue) -> String? {
    value.bytes.flatMap { (1...longest).contains($0.count) ? $0.string : nil }
  }
}
