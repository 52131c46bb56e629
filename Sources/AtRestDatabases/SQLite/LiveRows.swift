import AtRestReading
import AtRestSupport
import Synchronization

/// Hands over the current rows of every table, from its pages. libsqlite3 would be slower, and stop at damage.
struct LiveRows {
  private struct Portion {
    let table: SQLiteTable
    let tree: PageSurvey.Tree
    let segment: PageSurvey.Segment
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
      tree.segments.map { Portion(table: table, tree: tree, segment: $0) }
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
    let loader = RecordLoader(image: layout.image, sink: sink)
    var isIntact = true
    var isWhole = true
    try layout.forEachCell(in: portion.segment, with: sink) { cell, sieve in
      let wasLoaded = try sink.tolerating {
        let hasAllFields = try loader.loadLive(cell) { record in
          record.assign(to: portion.table)
          record.addDefaults(of: portion.table)
          try sink.budget.spend(visited: record.fields.count)
          record.sieve = sieve
          try readRow(record, sink)
        }
        isIntact = isIntact && hasAllFields
      }
      isWhole = isWhole && wasLoaded
    }
    if !isIntact && portion.tree.isSound { try report("some rows are incomplete", in: portion.table, with: sink) }
    return isIntact && isWhole
  }

  private func report(_ problem: String, in table: SQLiteTable, with sink: ValueSink) throws {
    try sink.at(.part("sqlite", table.nameBytes)) { sink.report(.damaged("SQLite: \(problem)")) }
  }
}
