import AtRestSupport

/// What the fields of one b-tree's records are: those of a table, or those that an index copies from one.
final class SQLiteTable: @unchecked Sendable {
  let name: String
  /// In the order in which they are stored, so without virtual columns. An index has an empty name for a row id or
  /// an expression. There are none if the definition was not understood.
  let columns: [String]
  let hasRowIDs: Bool
  /// The `INTEGER PRIMARY KEY`, which is stored as null because the row id is its value.
  let rowIDColumn: Int?
  let isIndex: Bool

  /// The same names for steps to borrow.
  let nameBytes: Bytes
  let columnBytes: [Bytes]
  private let storage: [ByteBuffer]
  /// By the column's name. A row that is older than its column holds nothing for it, and has this value.
  private let defaults: [String: SQLiteLiteral]

  init(
    name: String, columns: [String], hasRowIDs: Bool, rowIDColumn: Int? = nil, isIndex: Bool = false,
    defaults: [String: SQLiteLiteral] = [:]
  ) {
    self.defaults = defaults
    self.name = name
    self.columns = columns
    self.hasRowIDs = hasRowIDs
    self.rowIDColumn = rowIDColumn
    self.isIndex = isIndex
    storage = ([name] + columns).map { $0.withBytes(ByteBuffer.init) }
    nameBytes = storage[0].bytes
    columnBytes = storage.dropFirst().map(\.bytes)
  }

  func column(_ name: String) -> Int? { columns.firstIndex(of: name) }

  func defaultValue(ofColumn column: Int) -> SQLiteValue { defaults[columns[column]]?.value ?? .null }
}

/// Definitions, as libsqlite3 understands them.
extension SQLiteTable {
  /// The table that lists all the others.
  static let schema = SQLiteTable(
    name: "sqlite_master", columns: ["type", "name", "tbl_name", "rootpage", "sql"], hasRowIDs: true)

  convenience init(table name: String, in database: SQLiteDatabase) throws {
    let quoted = SQLiteDatabase.quoted(name)
    var (columns, keys) = ([String](), [Int]())
    var defaults: [String: SQLiteLiteral] = [:]
    try database.query("PRAGMA table_xinfo(\(quoted))") { row in
      let isVirtual = row[6].integer == 2
      if row[5].integer != 0 { keys.append(columns.count) }
      if !isVirtual { columns.append(row[1].string ?? "") }
      if let sql = row[4].bytes { defaults[row[1].string ?? ""] = SQLiteLiteral(sql) }
    }
    // Only a table without row ids answers as an index, with its key first as it is stored.
    let keyed = try Self.columns(ofIndex: name, in: database)
    guard keyed.isEmpty else {
      self.init(name: name, columns: keyed, hasRowIDs: false, defaults: defaults)
      return
    }
    // Any primary key other than the row id needs an index.
    var isKeyIndexed = false
    try database.query("PRAGMA index_list(\(quoted))") { if $0[3].string == "pk" { isKeyIndexed = true } }
    self.init(
      name: name, columns: columns, hasRowIDs: true, rowIDColumn: isKeyIndexed ? nil : keys.first, defaults: defaults)
  }

  convenience init(index: String, of table: String, in database: SQLiteDatabase) throws {
    self.init(name: table, columns: try Self.columns(ofIndex: index, in: database), hasRowIDs: false, isIndex: true)
  }

  private static func columns(ofIndex name: String, in database: SQLiteDatabase) throws -> [String] {
    var columns: [String] = []
    try database.query("PRAGMA index_xinfo(\(SQLiteDatabase.quoted(name)))") { columns.append($0[2].string ?? "") }
    return columns
  }
}
