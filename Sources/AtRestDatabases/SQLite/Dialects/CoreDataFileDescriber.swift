import AtRestReading
import AtRestSupport

/// Names a file in `.<store>_SUPPORT/_EXTERNAL_DATA` after the table, column and row of Core Data that refer to it.
struct CoreDataFileDescriber: FileDescriber {
  private static let supportSuffix = "_SUPPORT"
  /// Starts a binary attribute that holds only the name of its file.
  private static let externalMarker: UInt8 = 2
  /// In SQLite's instructions. A label is not worth more.
  private static let mostWork = 1 << 28

  func leadingSteps(for store: Store) -> [OwnedStep]? {
    let folder = store.path.parentPath
    let support = folder.parentPath.lastPathPart
    guard folder.lastPathPart == "_EXTERNAL_DATA", support.hasPrefix("."), support.hasSuffix(Self.supportSuffix)
    else { return nil }
    let stem = folder.parentPath.parentPath.appendingPath(
      String(support.dropFirst().dropLast(Self.supportSuffix.count)))
    for owner in stores(withStem: stem, in: store.neighbours) {
      // A store that cannot be read is listed as a gap of its own.
      if let step = try? reference(to: store.main.name, in: SQLiteDatabase(store: owner)) { return [step] }
    }
    return nil
  }

  /// The folder's name leaves out the store's extension, which the app chooses.
  private func stores(withStem stem: String, in files: FileSet) -> [Store] {
    let usual = [".sqlite", ".store"].compactMap { files.store(at: stem + $0) }
    guard usual.isEmpty else { return usual }
    let prefix = stem + "."
    return files.entries.filter {
      $0.path == stem || $0.path.hasPrefix(prefix) && $0.path.parentPath == stem.parentPath
    }
    .compactMap { files.store(at: $0.path) }
  }

  private func reference(to file: String, in database: SQLiteDatabase) throws -> OwnedStep? {
    let reference = [Self.externalMarker] + file.utf8
    var tables: [String] = []
    try database.query("SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB 'Z[^_]*' LIMIT 4096") {
      tables.append($0[0].string ?? "")
    }
    for name in tables where database.work < Self.mostWork {
      guard let table = try? SQLiteTable(table: name, in: database), table.column("Z_PK") != nil else { continue }
      if let step = try? cell(holding: reference, in: table, of: database) { return step }
    }
    return nil
  }

  private func cell(holding reference: [UInt8], in table: SQLiteTable, of database: SQLiteDatabase) throws -> OwnedStep?
  {
    // The type and the length of a blob are known without reading it.
    let cases = table.columns.enumerated().map { index, name in
      let column = SQLiteDatabase.quoted(name)
      return "WHEN typeof(\(column)) = 'blob' AND length(\(column)) <= \(reference.count + 1) "
        + "AND \(column) IN (x'\(Hex.encode(reference))', x'\(Hex.encode(reference))00') THEN \(index)"
    }
    let sql = """
      SELECT CASE \(cases.joined(separator: " ")) END AS found, Z_PK, Z_ENT FROM \(SQLiteDatabase.quoted(table.name))
      WHERE found IS NOT NULL LIMIT 1
      """
    var step: OwnedStep?
    try database.query(sql) { row in
      guard let column = row[0].integer.map(Int.init), table.columns.indices.contains(column) else { return }
      step = OwnedStep(format: "sqlite", role: .key, name: table.columns[column], number: row[1].integer.map(Int.init))
      step?.owner = table.name
      try? database.query("SELECT Z_NAME FROM Z_PRIMARYKEY WHERE Z_ENT = ? LIMIT 1", [.integer(row[2].integer ?? 0)]) {
        step?.note = $0[0].bytes?.upTo(200).string ?? ""
      }
    }
    return step
  }
}
