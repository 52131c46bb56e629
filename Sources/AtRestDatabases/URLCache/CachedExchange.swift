/// What one entry of a `Cache.db` is known by.
struct CachedExchange {
  let method: String?
  let url: String

  /// As in `POST https://example.com/login`.
  var label: String { method.map { "\($0) \(url)" } ?? url }
}

extension CachedExchange {
  init?(request: CachedMessage?) {
    guard let url = request?.url else { return nil }
    self.init(method: request?.method, url: url)
  }

  /// Asks the entry's request, or else its key, or else its response.
  init?(entry: Int64, in database: SQLiteDatabase) throws {
    var (fromRequest, fromKey, fromResponse): (Self?, Self?, Self?)
    let messages = "SELECT request_object, response_object FROM cfurl_cache_blob_data WHERE entry_ID = ? LIMIT 1"
    // An entry whose messages are damaged or too large to hold still has its key.
    try? database.query(messages, [.integer(entry)]) { row in
      fromRequest = Self(request: CachedMessage(row[0].bytes))
      fromResponse = CachedMessage(row[1].bytes)?.url.map { Self(method: nil, url: $0) }
    }
    if fromRequest == nil {
      try database.query("SELECT request_key FROM cfurl_cache_response WHERE entry_ID = ? LIMIT 1", [.integer(entry)]) {
        fromKey = $0[0].string.map { Self(method: nil, url: $0) }
      }
    }
    guard let exchange = fromRequest ?? fromKey ?? fromResponse else { return nil }
    self = exchange
  }
}
