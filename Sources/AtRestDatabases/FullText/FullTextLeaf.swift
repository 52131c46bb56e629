import AtRestReading
import AtRestSupport

/// One page of a full-text index: terms in order, each without the start that it shares with the one before.
struct FullTextLeaf {
  /// A row that a term is in, or the note that it no longer is.
  struct Posting {
    let rowID: Int64
    let isDeleteMarker: Bool
  }

  /// The bytes of a term's postings.
  struct List {
    let bytes: Bytes
    /// FTS5 goes on in the next page, if need be.
    let mayContinue: Bool
  }

  let bytes: Bytes
  let index: FullTextIndex

  /// Returns whether all of the page was understood.
  @discardableResult func forEachTerm(with sink: ValueSink, _ body: (Bytes, List) throws -> Void) throws -> Bool {
    try sink.memory.withBuffer { term in
      func add(sharing shared: Int, _ suffix: Bytes, _ list: List) throws {
        term.truncate(to: shared)
        term.append(suffix)
        try sink.budget.spend(visited: term.count)
        try body(term.bytes, list)
      }
      return try index.version == .fts5 ? readFTS5(after: term, add) : readFTS3(after: term, add)
    }
  }

  /// The postings at the top of an FTS5 page, which belong to the last term before it.
  var continuedList: List {
    var footer = bytes.uint16(at: 2)
    let hasTerms = footer < bytes.count
    let end = hasTerms ? Int(bytes.sqliteVarint(at: &footer)) : footer
    let start = bytes.uint16(at: 0)
    return List(bytes: start == 0 ? .empty : bytes.slice(start, end), mayContinue: !hasTerms)
  }

  /// Nil if the list is corrupt.
  func postings(in list: List) -> [Posting]? {
    index.version == .fts5 ? fts5Postings(in: list) : try? fts3Postings(in: list.bytes)
  }

  // MARK: FTS5

  /// The page's footer has the distance from each term to the next.
  private func readFTS5(after term: ByteBuffer, _ add: (Int, Bytes, List) throws -> Void) throws -> Bool {
    let size = bytes.uint16(at: 2)
    guard size >= 4, size <= bytes.count else { return false }
    var footer = size
    var start = footer < bytes.count ? Int(bytes.sqliteVarint(at: &footer)) : size
    while (4..<size).contains(start) {
      let isLast = footer >= bytes.count
      let end = isLast ? size : start &+ Int(bytes.sqliteVarint(at: &footer))
      var offset = start
      let shared = term.count == 0 ? 0 : Int(bytes.sqliteVarint(at: &offset))
      let length = Int(bytes.sqliteVarint(at: &offset))
      guard end > offset, end <= size, (0...term.count).contains(shared), (1...end - offset).contains(length) else {
        return false
      }
      let list = List(bytes: bytes.slice(offset + length, end), mayContinue: isLast)
      try add(shared, bytes.slice(offset, offset + length), list)
      start = end
    }
    return start == size
  }

  private func fts5Postings(in list: List) -> [Posting]? {
    let bytes = list.bytes
    let hasPositions = index.hasPositions
    var postings: [Posting] = []
    var offset = 0
    while offset < bytes.count {
      let rowID = (postings.last?.rowID ?? 0) &+ bytes.sqliteVarint(at: &offset)
      if hasPositions {
        // Twice the size of the positions, plus one if it replaces an older posting.
        let size = bytes.sqliteVarint(at: &offset)
        guard offset <= bytes.count, (0...Int64(Int32.max)).contains(size) else { return nil }
        postings.append(Posting(rowID: rowID, isDeleteMarker: size == 1))
        offset += Int(size / 2)
      } else {
        // One zero deletes the row, and a second adds it again.
        let end = bytes.upTo(offset + 2).skip(from: offset) { $0 == 0 }
        postings.append(Posting(rowID: rowID, isDeleteMarker: end == offset + 1))
        offset = end
      }
    }
    return offset == bytes.count || list.mayContinue ? postings : nil
  }

  // MARK: FTS3

  /// A leaf starts with its height of zero, which reads as a first term that shares nothing.
  private func readFTS3(after term: ByteBuffer, _ add: (Int, Bytes, List) throws -> Void) throws -> Bool {
    var reader = ByteReader(bytes)
    while !reader.rest.isAllZeros {
      guard let shared = try? reader.varint(), shared <= term.count,
        let suffix = try? reader.take(reader.varint()), !suffix.isEmpty,
        let list = try? reader.take(reader.varint())
      else { return false }
      try add(Int(shared), suffix, List(bytes: list, mayContinue: false))
    }
    return true
  }

  private func fts3Postings(in list: Bytes) throws -> [Posting] {
    let sign: Int64 = index.isDescending ? -1 : 1
    var reader = ByteReader(list)
    var postings: [Posting] = []
    while !reader.isAtEnd {
      let delta = Int64(bitPattern: try reader.varint())
      let rowID = postings.last.map { $0.rowID &+ sign &* delta } ?? delta
      var positions = 0
      while try reader.varint() != 0 { positions += 1 }
      postings.append(Posting(rowID: rowID, isDeleteMarker: positions == 0))
    }
    return postings
  }
}
