import AtRestReading
import AtRestSupport

/// The table or index that a page belongs to.
struct PageOwner {
  let table: SQLiteTable
  /// How many fields its live records have, and so how many a remnant must have to be given its name.
  let fieldCounts: ClosedRange<Int>
}

/// The tables of a database, and the pages that each one has.
struct SQLiteLayout {
  /// A row of the schema that has a b-tree. Views, triggers and virtual tables have none.
  private struct Definition {
    let name: String
    let tableName: String
    let root: Int
    let isIndex: Bool
    /// Whether its SQL makes a plain table, whatever the rest of the row claims.
    let createsTable: Bool
  }

  let image: SQLiteImage
  private(set) var survey: PageSurvey
  /// In the schema's order, starting with the schema itself.
  private(set) var tables: [(table: SQLiteTable, tree: PageSurvey.Tree)] = []
  /// Whether every tree, including those of indexes, could be followed to its end.
  private(set) var isSound = true
  private var tablesByName: [String: SQLiteTable] = [:]
  private var ownersByRoot: [Int: PageOwner] = [:]

  /// Pages are walked here, so that damage to one part of the schema hides no other. `database` names the columns.
  init(_ image: SQLiteImage, database: SQLiteDatabase?, with sink: ValueSink) throws {
    self.image = image
    survey = PageSurvey(image)
    let schema = try survey.walkTree(root: 1, with: sink)
    add(.schema, root: 1, tree: schema)
    let definitions = try definitions(in: schema, with: sink)
    for definition in definitions.filter({ !$0.isIndex }) + definitions.filter(\.isIndex) {
      let tree = try survey.walkTree(root: definition.root, with: sink)
      let described = try database?.charging(sink) { try describe(definition, in: $0) }
      let table =
        described.flatMap { $0.hasRowIDs == tree.hasRowIDs || !tree.isSound ? $0 : nil }
        ?? SQLiteTable(name: definition.tableName, columns: [], hasRowIDs: tree.hasRowIDs, isIndex: definition.isIndex)
      add(table, root: definition.root, tree: tree)
    }
    try survey.walkFreeList(with: sink)
  }

  func table(named name: String) -> SQLiteTable? { tablesByName[name] }

  func owner(ofPage page: Int) -> PageOwner? { ownersByRoot[survey.root(ofPage: page)] }

  private mutating func add(_ table: SQLiteTable, root: Int, tree: PageSurvey.Tree) {
    isSound = isSound && tree.isSound
    if ownersByRoot[root] == nil {
      let count = table.columns.count
      ownersByRoot[root] = PageOwner(table: table, fieldCounts: min(tree.fewestFields, count)...count)
    }
    guard !table.isIndex else { return }
    tables.append((table, tree))
    if tablesByName[table.name] == nil { tablesByName[table.name] = table }
  }

  private func describe(_ definition: Definition, in database: SQLiteDatabase) throws -> SQLiteTable? {
    if definition.isIndex { return try SQLiteTable(index: definition.name, of: definition.tableName, in: database) }
    guard definition.createsTable, tablesByName[definition.name] == nil else { return nil }
    return try SQLiteTable(table: definition.name, in: database)
  }

  private func definitions(in schema: PageSurvey.Tree, with sink: ValueSink) throws -> [Definition] {
    var definitions: [Definition] = []
    let loader = RecordLoader(image: image, sink: sink)
    for segment in schema.segments {
      try forEachCell(in: segment, with: sink) { cell, _ in
        try loader.loadLive(cell) { row in
          guard let root = row[3].integer, root > 0, let name = row[1].string else { return }
          let isIndex = row[0].string == "index"
          definitions.append(
            Definition(
              name: name, tableName: isIndex ? row[2].string ?? name : name, root: Int(root), isIndex: isIndex,
              createsTable: row[4].bytes?.startsIgnoringCase(with: Bytes("CREATE TABLE")) == true))
        }
      }
    }
    return definitions
  }

  /// In key order. `body` also gets a sieve for the values on the cell's page.
  func forEachCell(in segment: PageSurvey.Segment, with sink: ValueSink, _ body: (Cell, Sieve?) throws -> Void) throws {
    let database = ReadAhead(image.files.database)
    try sink.memory.withBuffer { buffer in
      for stretch in segment.stretches {
        let number = Int(stretch.page)
        let bytes = try image.bytes(ofPage: number, from: database, using: buffer)
        guard let page = BTreePage(bytes, number: number, geometry: image.geometry) else { continue }
        if let index = stretch.cell {
          if let cell = page.cell(Int(index)) { try body(cell, nil) }
          continue
        }
        let sieve = sink.sieve(overPage: Value(bytes, .bytes, isCopyOfSearchedBytes: image.files.areSearched))
        for index in 0..<page.cellCount {
          if let cell = page.cell(index) { try body(cell, sieve) }
        }
      }
    }
  }
}

extension SQLiteDatabase {
  /// A connection for names and labels, or nil if libsqlite3 refuses the file.
  static func open(_ image: SQLiteImage) -> SQLiteDatabase? {
    try? SQLiteDatabase(image, longestValue: ScratchMemory.windowSize)
  }

  /// Runs queries that only supply names, at the sink's expense. Gives nil if they fail.
  func charging<Result>(_ sink: ValueSink, _ body: (SQLiteDatabase) throws -> Result?) throws -> Result? {
    let before = work
    var result: Result?
    do { result = try body(self) } catch is ReadError {}
    try sink.budget.spend(visited: (work - before) * 8)
    return result
  }
}
