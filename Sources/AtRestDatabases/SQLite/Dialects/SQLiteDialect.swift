import AtRestReading
import AtRestSupport

/// Hands over one row of a table. It gets deleted rows too, whose row id may be lost and whose fields may be cut short.
typealias SQLiteRowReader = (SQLiteRecord, ValueSink) throws -> Void

/// A kind of database whose rows mean more than `table.column` says.
protocol SQLiteDialect: Sendable {
  /// Whether it is asked about a table's indexes too, so that their deleted entries get the trail of their rows.
  var readsIndexes: Bool { get }

  /// The reader of a table's rows, or nil if the table is none of this dialect's. It must hand over every field.
  ///
  /// Asked once for each table and thread, so the reader may keep state of its own.
  func rowReader(for table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) throws
    -> SQLiteRowReader?
}

extension SQLiteDialect {
  var readsIndexes: Bool { false }
}

/// The database that a table is in, for one thread.
struct SQLiteContext {
  /// The first that claims a table reads it. A new dialect needs a line here.
  private static let dialects: [any SQLiteDialect] = [
    URLCacheDialect(),
    CoreDataDialect(),
    YapDatabaseDialect(),
    LocalStorageDialect(),
    IndexedDBDialect(),
    CouchbaseDialect(),
    FullTextDialect(),
    KeyValueDialect(),
  ]

  let layout: SQLiteLayout
  /// Nil if the database is a value inside another format.
  let store: Store?
  /// Nil if libsqlite3 refuses the file.
  let database: SQLiteDatabase?

  func has(table name: String, columns: String...) -> Bool {
    layout.table(named: name).map { columns.allSatisfy($0.columns.contains) } ?? false
  }

  /// What `transform` makes of a query's first row. Nil if there is none or damage hides it, since a label is optional.
  func lookUp<Result>(
    _ sql: String, _ arguments: SQLiteDatabase.Argument..., with sink: ValueSink,
    _ transform: (SQLiteRow) throws -> Result?
  ) throws -> Result? {
    try database?.charging(sink) { database in
      var result: Result?
      try database.query(sql + " LIMIT 1", arguments) { result = try transform($0) }
      return result
    }
  }

  func rowReader(for table: SQLiteTable, with sink: ValueSink) throws -> SQLiteRowReader {
    for dialect in Self.dialects where !table.isIndex || dialect.readsIndexes {
      if let reader = try dialect.rowReader(for: table, in: self, with: sink) { return reader }
    }
    return { record, sink in try record.handOver(with: sink) }
  }
}
