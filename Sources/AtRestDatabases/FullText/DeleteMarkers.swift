import AtRestReading
import AtRestSupport

/// The delete markers of a full-text index. Each cancels the same term and row in the segments older than its own.
struct DeleteMarkers {
  /// Where a leaf is: a row of the table of blocks, or in FTS3 the root in a row of the directory.
  enum Page: Equatable {
    case block(Int64)
    case root(Int64)
  }

  private struct Segment {
    var blocks: ClosedRange<Int64>?
    var root: Int64?
    /// FTS3 keeps the segments of each language and prefix length apart.
    var group: Int64 = 0
  }

  private struct Key: Hashable {
    let group: Int64
    let term: [UInt8]
    let rowID: Int64
  }

  /// Markers are in the newest segments until a merge drops them, so a large index is read only this far.
  private static let mostBytes = 32 << 20
  private static let mostMarkers = 200_000
  /// Real indexes have a few dozen.
  private static let mostSegments = 2000

  /// Newest first.
  private var segments: [Segment] = []
  /// The newest segment that has each marker.
  private var markers: [Key: Int] = [:]
  private var bytesRead = 0

  /// Damage leaves some out, which can only make a deleted term count as live.
  init(of index: FullTextIndex, in database: SQLiteDatabase, with sink: ValueSink) throws {
    _ = try database.charging(sink) { database in
      try index.version == .fts5 ? readStructure(of: index, in: database) : readDirectory(of: index, in: database)
      for age in segments.indices where hasRoom { try readSegment(age, of: index, in: database, with: sink) }
    }
  }

  /// Says for a row whether a later marker cancels the term's posting in this page.
  func cancels(_ term: Bytes, in page: Page) -> (Int64) -> Bool {
    let age = segments.firstIndex { segment in
      switch page {
      case .block(let id): segment.blocks?.contains(id) ?? false
      case .root(let id): segment.root == id
      }
    }
    guard let age else { return { _ in false } }
    let term = term.array
    return { rowID in markers[Key(group: segments[age].group, term: term, rowID: rowID)] ?? .max < age }
  }

  private var hasRoom: Bool { bytesRead < Self.mostBytes && markers.count < Self.mostMarkers }

  private mutating func readSegment(
    _ age: Int, of index: FullTextIndex, in database: SQLiteDatabase, with sink: ValueSink
  ) throws {
    // The term whose list goes on in the next page, and that page's id.
    var term: [UInt8] = []
    var nextID: Int64?
    try database.query(Self.queryForLeaves(of: segments[age], in: index)) { row in
      guard let bytes = row[0].bytes, hasRoom else { return }
      bytesRead += bytes.count
      try sink.budget.spend(visited: bytes.count)
      let leaf = FullTextLeaf(bytes: bytes, index: index)
      func addMarkers(in list: FullTextLeaf.List) throws {
        for posting in leaf.postings(in: list) ?? [] where posting.isDeleteMarker {
          try sink.budget.spend(visited: term.count)
          let key = Key(group: segments[age].group, term: term, rowID: posting.rowID)
          markers[key] = markers[key] ?? age
        }
      }
      if index.version == .fts5 && row[1].integer == nextID {
        try addMarkers(in: leaf.continuedList)
      } else {
        term = []
      }
      let isUnderstood = try leaf.forEachTerm(with: sink) { next, list in
        term = next.array
        try addMarkers(in: list)
      }
      nextID = isUnderstood ? row[1].integer.map { $0 &+ 1 } : nil
    }
  }

  private static func queryForLeaves(of segment: Segment, in index: FullTextIndex) -> String {
    guard let blocks = segment.blocks else {
      return
        "SELECT root, rowid FROM \(SQLiteDatabase.quoted(index.name + "_segdir")) WHERE rowid = \(segment.root ?? 0)"
    }
    let table = SQLiteDatabase.quoted(index.name + (index.version == .fts5 ? "_data" : "_segments"))
    return "SELECT block, rowid FROM \(table) WHERE rowid BETWEEN \(blocks.lowerBound) AND \(blocks.upperBound)"
  }

  private mutating func readDirectory(of index: FullTextIndex, in database: SQLiteDatabase) throws {
    let table = SQLiteDatabase.quoted(index.name + "_segdir")
    let order = "ORDER BY level, idx DESC LIMIT \(Self.mostSegments)"
    try database.query("SELECT rowid, level, start_block, leaves_end_block FROM \(table) \(order)") { row in
      var segment = Segment(root: row[0].integer, group: (row[1].integer ?? 0) / 1024)
      if let first = row[2].integer, let last = row[3].integer, first > 0, first <= last {
        segment.blocks = first...last
      }
      segments.append(segment)
    }
  }

  /// FTS5 lists its levels from the newest, and each level's segments from the oldest.
  private mutating func readStructure(of index: FullTextIndex, in database: SQLiteDatabase) throws {
    try database.query("SELECT block FROM \(SQLiteDatabase.quoted(index.name + "_data")) WHERE rowid = 10") { row in
      // The later form is that of tables that delete by tombstones, and have no markers.
      guard let record = row[0].bytes, record.uint32(at: 4) != 0xFF00_0001 else { return }
      var offset = 4
      func next() -> Int64 { record.sqliteVarint(at: &offset) }
      // The numbers of levels, segments and writes.
      for _ in 0..<3 { _ = next() }
      while offset < record.count {
        _ = next()  // How many of its segments are being merged.
        let count = next()
        guard count >= 0, count <= Self.mostSegments - segments.count else { return }
        let level = (0..<count).map { _ in
          let base = next() &<< 37
          let first = base &+ next()
          return Segment(blocks: first...max(first, base &+ next()))
        }
        segments += level.reversed()
      }
    }
  }
}
