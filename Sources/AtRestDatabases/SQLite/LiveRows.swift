import AtRestReading
import AtRestSupport
import Synchronization

/// Hands over the current rows of every table: through libsqlite3, and from the pages wherever that gives up.
struct LiveRows {
  private struct Portion {
    let table: SQLiteTable
    let tree: PageSurvey.Tree
    let segment: PageSurvey.Segment
  }

  /// How far libsqlite3 got in a portion.
  private struct Progress {
    var rowCount = 0
    var lastRowID: Int64?
  }

  let layout: SQLiteLayout
  let store: Store?

  /// Returns whether every row was read. `database` is used if all is done on this thread.
  func read(database: SQLiteDatabase?, with sink: ValueSink) throws -> Bool {
    var isComplete = true
    for (table, tree) in layout.tables where !tree.isSound || table.columns.isEmpty {
      let problem = tree.isSound ? "the table's definition is not understood" : "some of the table's pages are lost"
      try report(problem, in: table, with: sink)
      isComplete = isComplete && tree.isSound
    }
    let parts = parts()
    guard parts.count > 1 else {
      var isWhole = false
      try sink.tolerating { isWhole = try read(parts[0], from: database, with: sink) }
      return isComplete && isWhole
    }
    let completeParts = Atomic(0)
    let size = parts.map { $0.reduce(0) { $0 + $1.segment.byteCount } }.reduce(0, +) / parts.count
    try sink.inParallel(parts: parts.count, storedSizeOfEach: max(size, PageSurvey.partSize)) { part, sink in
      let isWhole = try read(parts[part], from: SQLiteDatabase.open(layout.image), with: sink)
      if isWhole { completeParts.add(1, ordering: .relaxed) }
    }
    return isComplete && completeParts.load(ordering: .relaxed) == parts.count
  }

  private func read(_ portions: [Portion], from database: SQLiteDatabase?, with sink: ValueSink) throws -> Bool {
    let context = SQLiteContext(layout: layout, store: store, database: database)
    var isWhole = true
    for portion in portions where try !read(portion, in: context, with: sink) { isWhole = false }
    return isWhole
  }

  private func parts() -> [[Portion]] {
    let portions = layout.tables.flatMap { table, tree in
      tree.segments.filter { $0.recordCount > 0 }.map { Portion(table: table, tree: tree, segment: $0) }
    }
    // Rows that claim more bytes than there are must not earn a budget for each part.
    guard portions.reduce(0, { $0 &+ $1.segment.byteCount }) <= layout.image.size else { return [portions] }
    var (parts, size) = ([[Portion]()], 0)
    for portion in portions {
      if size >= PageSurvey.partSize {
        parts.append([])
        size = 0
      }
      parts[parts.count - 1].append(portion)
      size += portion.segment.byteCount
    }
    return parts
  }

  private func read(_ portion: Portion, in context: SQLiteContext, with sink: ValueSink) throws -> Bool {
    let readRow = try context.rowReader(for: portion.table, with: sink)
    var isWhole = true
    func handOver(_ record: SQLiteRecord) throws {
      if try !sink.tolerating({ try readRow(record, sink) }) { isWhole = false }
    }

    var progress = Progress()
    if let database = context.database, let sql = query(for: portion) {
      do {
        try select(sql, from: portion.table, in: database, progress: &progress, with: sink, handOver)
        if progress.rowCount == portion.segment.recordCount { return isWhole }
        // Keys that are out of order hid some rows, and there is no telling which.
        progress = Progress()
      } catch is ReadError {
        // The walk below meets the same damage, if it was that, and lists it.
      }
    }
    return try walk(portion, after: progress, with: sink, handOver) && isWhole
  }

  /// Nil if the rows cannot be asked for.
  private func query(for portion: Portion) -> String? {
    let (table, segment) = (portion.table, portion.segment)
    guard portion.tree.isSound, !table.columns.isEmpty else { return nil }
    let columns = table.columns.map(SQLiteDatabase.quoted).joined(separator: ", ")
    let source = "\(SQLiteDatabase.quoted(table.name)) NOT INDEXED"
    let isWholeTable = portion.tree.segments.count == 1
    guard table.hasRowIDs else { return isWholeTable ? "SELECT \(columns) FROM \(source)" : nil }
    let taken = Set(table.columns.map { $0.lowercased() })
    guard let rowID = ["_rowid_", "rowid", "oid"].first(where: { !taken.contains($0) }),
      let first = segment.firstRowID, let last = segment.lastRowID
    else { return nil }
    let range = isWholeTable ? "" : " WHERE \(rowID) BETWEEN \(first) AND \(last)"
    return "SELECT \(columns), \(rowID) FROM \(source)\(range)"
  }

  private func select(
    _ sql: String, from table: SQLiteTable, in database: SQLiteDatabase, progress: inout Progress,
    with sink: ValueSink, _ body: (SQLiteRecord) throws -> Void
  ) throws {
    let (image, columnCount, hasRowIDs) = (layout.image, table.columns.count, table.hasRowIDs)
    let record = SQLiteRecord()
    record.table = table
    record.fields = Array(repeating: .null, count: columnCount)
    // A field takes at most nine bytes besides its text or blob, and the header's length two more.
    let room = image.geometry.largestLocalPayload(hasRowID: hasRowIDs) - 9 * columnCount - 2
    try database.query(sql) { row in
      var size = 0
      for column in 0..<columnCount {
        let field = row[column]
        size &+= field.bytes?.count ?? 0
        record.fields[column] = field
      }
      try sink.budget.spend(visited: columnCount)
      record.rowID = hasRowIDs ? row[columnCount].integer : nil
      // The size of UTF-16 text on the page is up to twice what it is here.
      record.setSearched((image.encoding == nil ? size : 2 * size) <= room, in: image)
      try body(record)
      progress = Progress(rowCount: progress.rowCount + 1, lastRowID: record.rowID)
    }
  }

  private func walk(
    _ portion: Portion, after progress: Progress, with sink: ValueSink, _ body: (SQLiteRecord) throws -> Void
  ) throws -> Bool {
    let loader = RecordLoader(image: layout.image, sink: sink)
    var (index, isIntact, isHeld) = (0, true, true)
    try layout.forEachCell(in: portion.segment, with: sink) { cell in
      index += 1
      if index <= progress.rowCount, let rowID = cell.rowID, let last = progress.lastRowID, rowID <= last { return }
      let wasLoaded = try sink.tolerating {
        let isWhole = try loader.loadLive(cell) { record in
          record.assign(to: portion.table)
          try body(record)
        }
        isIntact = isIntact && isWhole
      }
      isHeld = isHeld && wasLoaded
    }
    if !isIntact && portion.tree.isSound { try report("some rows are incomplete", in: portion.table, with: sink) }
    return isIntact && isHeld
  }

  private func report(_ problem: String, in table: SQLiteTable, with sink: ValueSink) throws {
    try sink.at(.part("sqlite", table.nameBytes)) { sink.report(.damaged("SQLite: \(problem)")) }
  }
}
