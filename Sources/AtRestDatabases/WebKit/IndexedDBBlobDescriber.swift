import AtRestReading
import AtRestSupport

/// Names a `.blob` file beside an IndexedDB database after its site, its database and the record that refers to it.
struct IndexedDBBlobDescriber: FileDescriber {
  func leadingSteps(for store: Store) -> [OwnedStep]? {
    guard store.path.hasSuffix(".blob"),
      let owner = store.neighbours.store(at: store.path.parentPath.appendingPath("IndexedDB.sqlite3"))
    else { return nil }
    var steps = [Self.step(WebSite.ofIndexedDB(store))]
    // A database that cannot be read is listed as a gap of its own.
    if let database = try? SQLiteDatabase(store: owner) {
      try? database.query(IndexedDBNames.databaseQuery + " LIMIT 1") { row in
        guard let database = IndexedDBNames.database(row[0]) else { return }
        steps.append(OwnedStep(format: database.format.description, role: .part, name: database.name))
      }
      steps.append(try? record(referringTo: store.main.name, in: database))
    }
    return (steps + [Self.step("blob")]).compactMap { $0 }
  }

  private func record(referringTo file: String, in database: SQLiteDatabase) throws -> OwnedStep? {
    let sql = """
      SELECT s.name, r.key FROM BlobFiles f JOIN BlobRecords b ON b.blobURL = f.blobURL
      JOIN Records r ON r.recordID = b.objectStoreRow JOIN ObjectStoreInfo s ON s.id = r.objectStoreID
      WHERE f.fileName = ? LIMIT 1
      """
    let label = ByteBuffer()
    defer { withExtendedLifetime(label) {} }
    var step: OwnedStep?
    try database.query(sql, [.text(file)]) { row in
      try IndexedDBKey(row[1].bytes)?.appendLabel(to: label)
      step = Self.step(IndexedDBNames.name(row[0]), note: label.bytes.string)
    }
    return step
  }

  private static func step(_ name: String?, note: String = "") -> OwnedStep? {
    name.map { OwnedStep(format: Step.webKit.description, role: .part, name: $0, note: note) }
  }
}
