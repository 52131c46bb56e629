import AtRestReading
import AtRestSupport

/// The terms of a full-text index. A raw search misses those that share a start, and they outlive their rows.
struct FullTextDialect: SQLiteDialect {
  func rowReader(for table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) throws -> SQLiteRowReader? {
    guard !table.isIndex, let index = try FullTextIndex(holding: table, in: context, with: sink),
      let leafColumn = table.column("block") ?? table.column("root")
    else { return nil }
    let reader = LeafReader(index: index, judge: TermJudge(index: index, context: context))
    let holdsRoots = table.columns[leafColumn] == "root"
    return { record, sink in
      for column in record.fields.indices where column != leafColumn { try record.handOver(column, with: sink) }
      var isCovered = false
      if case .blob(let bytes) = record[leafColumn], index.mayBeLeaf(rowID: record.rowID) {
        let page = record.rowID.map { holdsRoots ? DeleteMarkers.Page.root($0) : .block($0) }
        try record.at(leafColumn, with: sink) { isCovered = try reader.read(bytes, at: page, with: sink) }
      }
      if !isCovered { try record.handOver(leafColumn, with: sink) }
    }
  }
}

private struct LeafReader {
  let index: FullTextIndex
  let judge: TermJudge

  /// Whether it may be a card number or a key, which detectors know by its shape alone.
  private static func mayHaveShape(_ term: Bytes) -> Bool { term.count >= 13 && term.allSatisfy(\.isPrintable) }

  /// Returns whether the terms stand for all of the page. A remnant may run on into other data.
  func read(_ bytes: Bytes, at page: DeleteMarkers.Page?, with sink: ValueSink) throws -> Bool {
    let leaf = FullTextLeaf(bytes: bytes, index: index)
    let isRemnant = sink.live.isInDeletedData
    let isUnderstood = try leaf.forEachTerm(with: sink) { term, list in
      // Judging a term takes queries, which few are worth.
      guard let text = index.word(of: term), Self.mayHaveShape(text) || sink.mayWant(text) else { return }
      func handOver() throws {
        try sink.at(.position("fts", "indexed term")) { try sink.text(text) }
      }
      guard let page, !isRemnant else { return try handOver() }
      switch try judge.verdict(on: term, list, of: leaf, at: page, with: sink) {
      case .live: try handOver()
      case .deleted: try sink.within(.deleted, handOver)
      }
    }
    return isUnderstood && !isRemnant
  }
}
