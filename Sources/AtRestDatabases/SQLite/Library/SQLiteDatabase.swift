import AtRestModel
import AtRestReading
import AtRestSupport
import CSQLite

/// A read-only connection to an untrusted database, for one thread at a time.
///
/// It sees the committed state, touches no file but through the sources that it is given, and runs no view, trigger
/// or virtual table. Every query ends, whatever the b-trees look like. All failures are `ReadError`s.
package final class SQLiteDatabase {
  package enum Argument {
    case integer(Int64)
    case text(String)
  }

  private static let instructionsPerTick = 1000
  private static let instructionsPerByte = 16
  private static let instructionsFloor = 1 << 20
  private static let mostIdleStatements = 16

  /// Roughly how many instructions all queries have run.
  private(set) var work = 0
  /// Whether the file is shorter than its header says. The rows that are left can still be read.
  package var isTruncated: Bool { image.isTruncated }

  private let image: SQLiteImage
  private let fileSystem: ImageFileSystem
  private let connection: OpaquePointer
  private var idleStatements: [String: OpaquePointer] = [:]
  private var instructionsLeft = 0

  /// A compressed file is held in memory, up to `limits.bufferBytes`.
  package convenience init(store: Store, limits: Limits = Limits()) throws {
    func source(_ entry: Entry) throws -> any ByteSource {
      if case .seekable(let source) = try entry.open() { return source }
      return MemorySource(owning: try entry.load(limit: limits.bufferBytes))
    }
    let (log, journal) = (try store.sidecars["-wal"].map(source), try store.sidecars["-journal"].map(source))
    try self.init(SQLiteFiles(database: source(store.main), log: log, journal: journal), limits: limits)
  }

  package convenience init(_ files: SQLiteFiles, limits: Limits = Limits()) throws {
    try self.init(SQLiteImage(files), longestValue: limits.bufferBytes)
  }

  init(_ image: SQLiteImage, longestValue: Int) throws {
    self.image = image
    fileSystem = ImageFileSystem(image)
    connection = try fileSystem.openConnection()

    for option in [
      SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA,
      SQLITE_DBCONFIG_DQS_DML,
    ] {
      atrest_sqlite_set_option(connection, option, 0)
    }
    // Nothing can be written. This makes SQLite pass over a schema row that it cannot parse.
    atrest_sqlite_set_option(connection, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1)
    sqlite3_drop_modules(connection, nil)
    sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0)
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, Int32(clamping: longestValue))
    // An app's own collation only has to exist, since nothing is looked up by it.
    sqlite3_collation_needed(connection, nil) { _, connection, _, name in
      sqlite3_create_collation(connection, name, SQLITE_UTF8, nil) { _, leftCount, left, rightCount, right in
        let (left, right) = (Bytes(start: left, count: Int(leftCount)), Bytes(start: right, count: Int(rightCount)))
        return left == right ? 0 : left.lexicographicallyPrecedes(right) ? -1 : 1
      }
    }
    sqlite3_progress_handler(
      connection, Int32(Self.instructionsPerTick),
      { context in context.map { Unmanaged<SQLiteDatabase>.fromOpaque($0).takeUnretainedValue().tick() } ?? 1 },
      Unmanaged.passUnretained(self).toOpaque())
    for setting in ["temp_store = MEMORY", "cache_size = -256", "cell_size_check = ON", "automatic_index = OFF"] {
      try query("PRAGMA \(setting)") { _ in }
    }
  }

  deinit {
    for statement in idleStatements.values { sqlite3_finalize(statement) }
    sqlite3_close(connection)
    withExtendedLifetime(fileSystem) {}
  }

  /// Calls `body` with each row. At damage it throws, after the rows that came before. `body` may run other queries.
  package func query(_ sql: String, _ arguments: [Argument] = [], _ body: (SQLiteRow) throws -> Void) throws {
    let outer = instructionsLeft
    instructionsLeft = Self.instructionsFloor + Self.instructionsPerByte * image.size
    defer { instructionsLeft = outer }

    let statement = try idleStatements.removeValue(forKey: sql) ?? prepare(sql)
    defer { retire(statement, sql: sql) }
    for (position, argument) in zip(Int32(1)..., arguments) { try check(bind(argument, at: position, in: statement)) }
    let row = SQLiteRow(statement: statement)
    var status = sqlite3_step(statement)
    while status == SQLITE_ROW {
      try body(row)
      status = sqlite3_step(statement)
    }
    try check(status)
  }

  /// A table's or a column's name as it must be written in a query.
  package static func quoted(_ name: String) -> String {
    "\"" + String(decoding: name.utf8.flatMap { $0 == "\"" ? [$0, $0] : [$0] }, as: UTF8.self) + "\""
  }

  private func prepare(_ sql: String) throws -> OpaquePointer {
    var statement: OpaquePointer?
    try check(sqlite3_prepare_v2(connection, sql, -1, &statement, nil))
    guard let statement else { throw ReadError(status: SQLITE_MISUSE) }
    return statement
  }

  private func retire(_ statement: OpaquePointer, sql: String) {
    sqlite3_reset(statement)
    sqlite3_clear_bindings(statement)
    if idleStatements.count >= Self.mostIdleStatements { sqlite3_finalize(idleStatements.popFirst()?.value) }
    sqlite3_finalize(idleStatements.updateValue(statement, forKey: sql))
  }

  private func bind(_ argument: Argument, at position: Int32, in statement: OpaquePointer) -> Int32 {
    switch argument {
    case .integer(let number):
      return sqlite3_bind_int64(statement, position, number)
    case .text(let text):
      let makeCopy = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
      return sqlite3_bind_text(statement, position, text, Int32(clamping: text.utf8.count), makeCopy)
    }
  }

  private func check(_ status: Int32) throws {
    if status == SQLITE_OK || status == SQLITE_DONE { return }
    throw (status == SQLITE_IOERR ? fileSystem.failure : nil) ?? ReadError(status: status)
  }

  /// Returns 1 to interrupt the query.
  private func tick() -> Int32 {
    work += Self.instructionsPerTick
    instructionsLeft -= Self.instructionsPerTick
    return instructionsLeft < 0 ? 1 : 0
  }
}

/// The current row of a query. It is valid only in the closure that receives it.
package struct SQLiteRow {
  fileprivate let statement: OpaquePointer

  package var count: Int { Int(sqlite3_column_count(statement)) }

  /// A column that is not there is null.
  package subscript(column: Int) -> SQLiteValue {
    let value = sqlite3_column_value(statement, Int32(truncatingIfNeeded: column))
    switch sqlite3_value_type(value) {
    case SQLITE_INTEGER: return .integer(sqlite3_value_int64(value))
    case SQLITE_FLOAT: return .real(sqlite3_value_double(value))
    case SQLITE_TEXT: return .text(Bytes(start: sqlite3_value_text(value), count: Int(sqlite3_value_bytes(value))))
    case SQLITE_BLOB: return .blob(Bytes(start: sqlite3_value_blob(value), count: Int(sqlite3_value_bytes(value))))
    default: return .null
    }
  }
}
