import AtRestReading
import AtRestSupport

/// Decides what a term in a live page of a full-text index stands for.
final class TermJudge {
  enum Verdict {
    /// Each of its rows is gone, or has been changed not to hold it.
    case deleted
    /// It is live, or nothing proves otherwise.
    case live
  }

  /// The work that look-ups may take. After that terms count as live, rather than use up the store's budget.
  private var allowance = 64 << 20
  private let index: FullTextIndex
  private let context: SQLiteContext
  /// Selects the row with some id. Nil if no table can say whether it exists.
  private let rowQuery: String?
  private var markers: DeleteMarkers?

  init(index: FullTextIndex, context: SQLiteContext) {
    self.index = index
    self.context = context
    rowQuery = index.rowTables.firstResult { Self.query(forRowOf: $0.name, by: $0.idColumn, in: context) }
  }

  func verdict(
    on term: Bytes, _ list: FullTextLeaf.List, of leaf: FullTextLeaf, at page: DeleteMarkers.Page,
    with sink: ValueSink
  ) throws -> Verdict {
    guard allowance > 0, index.isDefinitionKnown, let database = context.database,
      let postings = try allPostings(startingWith: list, of: leaf, at: page, with: sink)
    else { return .live }
    let present = try postings.filter { try !$0.isDeleteMarker && !isGone(row: $0.rowID, from: database, with: sink) }
      .map(\.rowID)
    if present.isEmpty { return .deleted }
    let markers = try markers ?? DeleteMarkers(of: index, in: database, with: sink)
    self.markers = markers
    return present.allSatisfy(markers.cancels(term, in: page)) ? .deleted : .live
  }

  /// Nil if some cannot be read, or there are none.
  private func allPostings(
    startingWith list: FullTextLeaf.List, of leaf: FullTextLeaf, at page: DeleteMarkers.Page, with sink: ValueSink
  ) throws -> [FullTextLeaf.Posting]? {
    allowance -= list.bytes.count
    guard var postings = leaf.postings(in: list) else { return nil }
    if case .block(var id) = page, list.mayContinue {
      // A maximum always gives a row, which tells the end of the segment from a failure.
      let sql = "SELECT max(block) FROM \(SQLiteDatabase.quoted(index.name + "_data")) WHERE rowid = ?"
      var mayContinue = true
      while mayContinue {
        id &+= 1
        let more = try context.lookUp(sql, .integer(id), with: sink) { row -> [FullTextLeaf.Posting]? in
          mayContinue = false
          guard let bytes = row[0].bytes else { return [] }
          let next = FullTextLeaf(bytes: bytes, index: index)
          allowance -= bytes.count
          mayContinue = next.continuedList.mayContinue
          return next.postings(in: next.continuedList)
        }
        guard let more, allowance > 0 else { return nil }
        postings += more
      }
    }
    return postings.isEmpty ? nil : postings
  }

  private func isGone(row id: Int64, from database: SQLiteDatabase, with sink: ValueSink) throws -> Bool {
    guard let rowQuery, allowance > 0 else { return false }
    let workBefore = database.work
    defer { allowance -= 256 + (database.work - workBefore) * 8 }
    let isGone = try database.charging(sink) { database in
      var isGone = true
      try database.query(rowQuery, [.integer(id)]) { _ in isGone = false }
      return isGone
    }
    return isGone ?? false
  }

  /// A row that is missing from a damaged table proves nothing.
  private static func query(forRowOf name: String, by idColumn: String, in context: SQLiteContext) -> String? {
    guard let (table, tree) = context.layout.tables.first(where: { $0.table.name.lowercased() == name.lowercased() }),
      tree.isSound, !table.columns.isEmpty
    else { return nil }
    let source = SQLiteDatabase.quoted(table.name)
    return "SELECT 1 FROM \(source) WHERE \(SQLiteDatabase.quoted(idColumn)) = ? LIMIT 1"
  }
}
