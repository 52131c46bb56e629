import AtRestReading
import AtRestSupport

/// YapDatabase keeps every object in one table, so each is labelled with its collection and key.
struct YapDatabaseDialect: SQLiteDialect {
  func rowReader(for table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) -> SQLiteRowReader? {
    guard table.name == "database2", let collection = table.column("collection"), let key = table.column("key") else {
      return nil
    }
    return { record, sink in
      try sink.memory.withBuffer { label in
        for case let part? in [record[collection].bytes, record[key].bytes] where !part.isEmpty {
          if label.count > 0 { label.append(Bytes("/")) }
          label.append(part)
        }
        let note = RowNote(label.bytes, identifiesPlace: RowKey.isName(record[key].bytes ?? .empty))
        for column in record.fields.indices {
          try record.handOver(column, note: column == collection || column == key ? .none : note, with: sink)
        }
      }
    }
  }
}
