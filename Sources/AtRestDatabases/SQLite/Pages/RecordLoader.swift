import AtRestReading
import AtRestSupport

/// Turns cells into records, without libsqlite3.
struct RecordLoader {
  /// Finds an overflow page, given how many of its bytes the record wants. Nil ends the chain.
  typealias OverflowFinder = (_ page: Int, _ byteCount: Int) -> PageLocation?

  /// SQLite can be built to allow this many.
  private static let mostColumns = 32767

  let image: SQLiteImage
  let sink: ValueSink
  private let record = SQLiteRecord()

  init(image: SQLiteImage, sink: ValueSink) {
    self.image = image
    self.sink = sink
  }

  /// Calls `body` with as much of the record as survives, and returns whether that was all of it.
  @discardableResult
  func load(_ cell: Cell, findOverflow: OverflowFinder, _ body: (SQLiteRecord) throws -> Void) throws -> Bool {
    guard cell.overflowPage != 0 else { return try decode(cell.local, of: cell, isOnOnePage: true, body) }
    let chain = try chain(of: cell, findOverflow)
    return try sink.memory.holding(chain.count * image.geometry.overflowCapacity) {
      try sink.memory.withBuffer { payload in
        payload.append(cell.local)
        for location in chain {
          let wanted = min(image.geometry.overflowCapacity, cell.payloadSize - payload.count)
          let count = try image.files[location.file]?.read(at: location.offset + 4, count: wanted, appendingTo: payload)
          if count != wanted { break }
        }
        return try decode(payload.bytes, of: cell, isOnOnePage: false, body)
      }
    }
  }

  /// Loads a record of the current database.
  @discardableResult func loadLive(_ cell: Cell, _ body: (SQLiteRecord) throws -> Void) throws -> Bool {
    try load(cell, findOverflow: { page, _ in image.has(page: page) ? image.location(ofPage: page) : nil }, body)
  }

  private func chain(of cell: Cell, _ find: OverflowFinder) throws -> [PageLocation] {
    var (chain, seen) = ([PageLocation](), Set<Int>())
    var (page, missing) = (cell.overflowPage, cell.payloadSize - cell.local.count)
    let capacity = image.geometry.overflowCapacity
    try sink.memory.withBuffer { buffer in
      while missing > 0, page > 0, seen.insert(page).inserted, let location = find(page, min(missing, capacity)) {
        try sink.budget.spend(visited: capacity)
        chain.append(location)
        missing -= capacity
        page = try image.bytes(at: location, count: 4, using: buffer).uint32(at: 0)
      }
    }
    return chain
  }

  private func decode(
    _ payload: Bytes, of cell: Cell, isOnOnePage: Bool, _ body: (SQLiteRecord) throws -> Void
  ) throws -> Bool {
    let isWhole = readFields(payload, of: cell)
    try sink.budget.spend(visited: record.fields.count)
    record.table = nil
    record.sieve = nil
    record.isWhole = isWhole
    record.rowID = cell.rowID
    record.setSearched(isOnOnePage, in: image)
    guard let encoding = image.encoding else {
      try body(record)
      return isWhole
    }
    try sink.memory.withBuffer { text in
      var ranges: [(field: Int, start: Int, end: Int)] = []
      for case (let index, .text(let wide)) in record.fields.enumerated() {
        let start = text.count
        encoding.transcode(wide, into: text)
        ranges.append((index, start, text.count))
      }
      for range in ranges { record.fields[range.field] = .text(text.bytes.slice(range.start, range.end)) }
      try body(record)
    }
    return isWhole
  }

  private func readFields(_ payload: Bytes, of cell: Cell) -> Bool {
    record.fields.removeAll(keepingCapacity: true)
    var position = 0
    let headerEnd = cell.rebuiltHeader?.typesLength ?? Int(payload.sqliteVarint(at: &position))
    guard headerEnd >= position, headerEnd <= payload.count else { return false }
    var offset = headerEnd
    if let size = cell.rebuiltHeader?.untypedFieldSize {
      record.fields.append(Self.untypedValue(payload.slice(offset, offset + size)))
      offset += size
    }
    while position < headerEnd {
      let type = SerialType(code: payload.sqliteVarint(at: &position))
      guard let size = type.size, record.fields.count < Self.mostColumns else { return false }
      record.fields.append(type.value(payload.slice(offset, offset + size)))
      offset += size
    }
    return offset == cell.payloadSize && offset == payload.count
  }

  private static func untypedValue(_ bytes: Bytes) -> SQLiteValue {
    if bytes.isEmpty { return .null }
    return bytes.count > 8 || bytes.allSatisfy({ $0.isPrintable }) ? .blob(bytes) : SerialType.integer(bytes)
  }
}
