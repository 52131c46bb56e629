import AtRestReading
import AtRestSupport

/// A web view's `localStorage`: each item is put under its site and its key.
struct LocalStorageDialect: SQLiteDialect {
  let readsIndexes = true

  func rowReader(for table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) -> SQLiteRowReader? {
    guard table.name == "ItemTable", context.has(table: "ItemTable", columns: "key", "value"),
      let keyColumn = table.column("key")
    else { return nil }
    let valueColumn = table.column("value")
    let site = context.store.flatMap(WebSite.ofLocalStorage)
    return { record, sink in
      try sink.at(webKitPart: site) {
        guard let key = record[keyColumn].bytes else { return try record.handOver(with: sink) }
        let value = valueColumn.flatMap(record.value)
        try sink.entry(.key(Step.webKit, key)) {
          if let value { try Self.handOver(value, with: sink) }
        }
        for column in record.fields.indices where column != keyColumn && (column != valueColumn || value == nil) {
          try record.handOver(column, with: sink)
        }
      }
    }
  }

  private static func handOver(_ value: Value, with sink: ValueSink) throws {
    guard isWide(value, with: sink) else { return try sink.visit(value) }
    try sink.visit(value) { try sink.text(value.bytes, encoding: .utf16LittleEndian) }
  }

  /// WebKit writes UTF-16LE, but other software keeps UTF-8 or binary data in a table of the same name.
  private static func isWide(_ value: Value, with sink: ValueSink) -> Bool {
    let bytes = value.bytes
    // A deleted value may be cut in the middle of a character.
    guard !value.isText, bytes.count.isMultiple(of: 2) || sink.live.isInDeletedData else { return false }
    let hasControls = stride(from: 0, to: min(bytes.count - 1, 64), by: 2).contains {
      bytes[$0 + 1] == 0 && bytes[$0] < 0x20 && !bytes[$0].isWhitespace
    }
    guard !hasControls else { return false }
    return bytes[1] == 0 || sink.formats.reader(for: Probe(bytes: bytes, isComplete: true), store: nil) == nil
  }
}
