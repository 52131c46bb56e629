import AtRestReading
import AtRestSupport

/// A table of keys and values, in which each row is a place of its own.
struct KeyValueDialect: SQLiteDialect {
  func rowReader(for table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) -> SQLiteRowReader? {
    guard let keyColumn = RowKey.column(among: table.columns) else { return nil }
    return { record, sink in
      let note = record.key(in: keyColumn).map { RowNote($0, identifiesPlace: true) } ?? .none
      for column in record.fields.indices {
        try record.handOver(column, note: column == keyColumn ? .none : note, with: sink)
      }
    }
  }
}

extension SQLiteRecord {
  /// Nil unless the field is text that a location can show.
  func key(in column: Int?) -> Bytes? {
    guard let key = self[column].bytes, (1...RowKey.longest).contains(key.count), key.looksLikeText else { return nil }
    return key
  }
}
