import AtRestReading
import AtRestSupport

/// Core Data and SwiftData. Subclasses share their parent's table, so each row is labelled with its entity.
struct CoreDataDialect: SQLiteDialect {
  /// Starts a binary attribute that could have been stored in a file of its own, but was not.
  private static let inlineMarker: UInt8 = 1

  func rowReader(for table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) -> SQLiteRowReader? {
    guard table.column("Z_PK") != nil, let entityColumn = table.column("Z_ENT") else { return nil }
    let hasNames = context.has(table: "Z_PRIMARYKEY", columns: "Z_ENT", "Z_NAME")
    // Each attribute's column is its name after a Z.
    let attributes = table.columns.indices.filter { !table.columns[$0].hasPrefix("Z_") }
    let keyColumn = RowKey.column(among: attributes.map { String(table.columns[$0].dropFirst()) }).map {
      attributes[$0]
    }
    var names: [Int64: String] = [:]
    func name(ofEntity entity: Int64, with sink: ValueSink) throws -> String {
      if let name = names[entity] { return name }
      let sql = "SELECT Z_NAME FROM Z_PRIMARYKEY WHERE Z_ENT = ?"
      let name = try context.lookUp(sql, .integer(entity), with: sink) { $0[0].bytes?.upTo(200).string } ?? ""
      if names.count < 4096 { names[entity] = name }
      return name
    }
    return { record, sink in
      let entity = try record[entityColumn].integer.flatMap { hasNames ? try name(ofEntity: $0, with: sink) : nil }
      var label = entity ?? ""
      let entityLength = label.utf8.count
      let key = record.key(in: keyColumn)
      if let key { label += (label.isEmpty ? "" : ", ") + key.string }
      try label.withBytes { label in
        let note = RowNote(label, identifiesPlace: key != nil)
        for column in record.fields.indices {
          let note = column == keyColumn ? RowNote(label.upTo(entityLength)) : note
          try Self.handOver(column, of: record, note: note, with: sink)
        }
      }
    }
  }

  private static func handOver(_ column: Int, of record: SQLiteRecord, note: RowNote, with sink: ValueSink) throws {
    guard case .blob(let bytes) = record[column], bytes.count > 1, bytes[0] == inlineMarker,
      let whole = record.value(column)
    else { return try record.handOver(column, note: note, with: sink) }
    // Only the model says whether the byte is a marker, so the whole is searched as well.
    try record.at(column, note: note, with: sink) {
      try sink.visit(whole) { try sink.data(bytes.from(1)) }
    }
  }
}
