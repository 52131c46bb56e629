import AtRestReading
import AtRestSupport

/// Names a response body in `fsCachedData` after its exchange, which the `Cache.db` beside that folder records.
struct CachedBodyDescriber: FileDescriber {
  func leadingSteps(for store: Store) -> [OwnedStep]? {
    let folder = store.path.parentPath
    guard folder.lastPathPart == "fsCachedData",
      let cache = store.neighbours.store(at: folder.parentPath.appendingPath("Cache.db")),
      // A cache that cannot be read is listed as a gap of its own.
      let exchange = try? exchange(withBodyIn: store.main.name, cache: cache)
    else { return nil }
    return [
      OwnedStep(format: CachedMessage.format.description, role: .url, name: exchange.label),
      OwnedStep(.urlCachePart(CachedMessage.Side.response.body)),
    ]
  }

  private func exchange(withBodyIn file: String, cache: Store) throws -> CachedExchange? {
    let database = try SQLiteDatabase(store: cache)
    let sql = """
      SELECT entry_ID FROM cfurl_cache_receiver_data WHERE isDataOnFS = 1 AND CAST(receiver_data AS TEXT) = ? LIMIT 1
      """
    var entry: Int64?
    try database.query(sql, [.text(file)]) { entry = $0[0].integer }
    return try entry.flatMap { try CachedExchange(entry: $0, in: database) }
  }
}
