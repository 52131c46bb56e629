import AtRestReading
import AtRestSupport

/// `NSURLCache`'s `Cache.db`. An HTTP exchange is one row in each of three tables, and all are put under its URL.
struct URLCacheDialect: SQLiteDialect {
  func rowReader(for table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) -> SQLiteRowReader? {
    guard table.name.hasPrefix("cfurl_cache_"), let entry = table.column("entry_ID") else { return nil }
    let rows = Rows(context: context, entryColumn: entry)
    if let key = table.column("request_key") {
      return { try rows.read($0, key: key, with: $1) }
    }
    if let request = table.column("request_object"), let response = table.column("response_object") {
      return { try rows.read($0, request: request, response: response, with: $1) }
    }
    if let body = table.column("receiver_data") {
      let isInFile = table.column("isDataOnFS")
      return { try rows.read($0, body: body, isInFile: isInFile, with: $1) }
    }
    return nil
  }
}

private struct Rows {
  let context: SQLiteContext
  let entryColumn: Int

  func read(_ record: SQLiteRecord, key column: Int, with sink: ValueSink) throws {
    let key = record[column].string
    let live = try liveExchange(of: record, with: sink)
    // The id of a deleted row may have gone to another entry.
    let isItsOwn = live != nil && (!sink.live.isInDeletedData || live?.url == key)
    try read(record, of: isItsOwn ? live : key.map { CachedExchange(method: nil, url: $0) }, with: sink) {
      field, _ in
      guard field == column, let value = record.value(field) else { return false }
      try sink.at(.urlCachePart("URL")) { try sink.visit(value) }
      return true
    }
  }

  func read(_ record: SQLiteRecord, request: Int, response: Int, with sink: ValueSink) throws {
    let exchange =
      try CachedExchange(request: CachedMessage(record[request].bytes)) ?? liveExchange(of: record, with: sink)
      ?? CachedMessage(record[response].bytes)?.url.map { CachedExchange(method: nil, url: $0) }
    try read(record, of: exchange, with: sink) { field, exchange in
      guard field == request || field == response, let value = record.value(field),
        let message = CachedMessage(value.bytes)
      else { return false }
      try sink.visit(value) {
        try sink.within(.layer) {
          try message.handOver(as: field == request ? .request : .response, url: exchange.url, with: sink)
        }
      }
      return true
    }
  }

  func read(_ record: SQLiteRecord, body: Int, isInFile: Int?, with sink: ValueSink) throws {
    try read(record, of: liveExchange(of: record, with: sink), with: sink) { field, _ in
      // For a body in a file, the column has only the file's name.
      guard field == body, record[isInFile].integer != 1, let value = record.value(field) else { return false }
      try sink.at(.urlCachePart(CachedMessage.Side.response.body)) { try sink.visit(value) }
      return true
    }
  }

  /// Offers each field to `handOver`. What that declines, and all of a row without an exchange, keeps its column.
  private func read(
    _ record: SQLiteRecord, of exchange: CachedExchange?, with sink: ValueSink,
    handOver: (Int, CachedExchange) throws -> Bool
  ) throws {
    guard let exchange else { return try record.handOver(with: sink) }
    try exchange.label.withBytes { label in
      try sink.budget.spend(visited: label.count)
      try sink.at(.url(CachedMessage.format, label)) {
        for field in record.fields.indices where try !handOver(field, exchange) {
          try record.handOver(field, with: sink)
        }
      }
    }
  }

  private func liveExchange(of record: SQLiteRecord, with sink: ValueSink) throws -> CachedExchange? {
    guard let entry = record[entryColumn].integer else { return nil }
    return try context.database?.charging(sink) { try CachedExchange(entry: entry, in: $0) }
  }
}
