import AtRestReading
import AtRestSupport

/// Finds cells in free space, where no pointer leads to them, by sizes that have to add up.
struct CellCarver {
  /// Freeing a cell overwrites this many bytes with a link and the size of the free block.
  private static let overwritten = 4
  /// A payload size, a row id and a header size take at most this many bytes in all but huge rows.
  private static let longestPrefix = 14
  private static let longestSizes = 7
  private static let mostUnknownColumns = 256

  /// Whether to end a cell where another starts inside it, which was written over it. That is safe only for a table
  /// whose values cannot hold cells of their own, as a blob with a database in it does.
  var endsCellsAtLaterOnes = false

  private let bytes: Bytes
  /// Of the table, copied out so that no attempt touches its reference count. Nil if its columns are not known.
  private let owner: (hasRowIDs: Bool, rowIDColumn: Int?)?
  private let fieldCounts: ClosedRange<Int>
  private let geometry: PageGeometry
  private let mostColumns: Int
  private var position: Int
  /// The serial types that were looked at and not yet paid for.
  private var work = 0

  /// `range` is within `page`, because free blocks refer to each other by their offsets in it.
  init(_ page: Bytes, range: Range<Int>, owner: PageOwner?, geometry: PageGeometry) {
    bytes = page.upTo(range.upperBound)
    position = range.lowerBound
    self.owner = owner.flatMap { $0.table.columns.isEmpty ? nil : ($0.table.hasRowIDs, $0.table.rowIDColumn) }
    fieldCounts = owner?.fieldCounts ?? 0...0
    self.geometry = geometry
    mostColumns = max(Self.mostUnknownColumns, fieldCounts.upperBound)
  }

  mutating func next(with sink: ValueSink) throws -> (start: Int, cell: Cell)? {
    while position < bytes.count - Self.overwritten {
      let start = position
      if bytes.uint32(at: start) == 0 {
        position = bytes.skipZeros(from: start) - 3
        continue
      }
      if work > 1024 {
        try sink.budget.spend(visited: work)
        work = 0
      }
      guard let found = intactCell(at: start) ?? (endOfFreeBlock(at: start) == nil ? nil : freedCell(at: start)) else {
        position = start + 1
        continue
      }
      let cell = endedAtLaterCell(found, from: start)
      position = cell.end
      return (start, cell)
    }
    return nil
  }

  private mutating func endedAtLaterCell(_ cell: Cell, from start: Int) -> Cell {
    guard endsCellsAtLaterOnes, owner?.hasRowIDs == true, let payload = bytes.offset(of: cell.local) else {
      return cell
    }
    // A cell's last zero and the start of the next one look like a free block too.
    let last = payload + cell.local.count - Self.overwritten
    for inside in stride(from: start + Self.longestPrefix, through: last, by: 1) {
      let isIntact = intactCell(at: inside, hasRowID: true)?.fieldCount == fieldCounts.upperBound
      guard isIntact || freedCell(at: inside) != nil else { continue }
      var ended = cell
      ended.local = bytes.slice(payload, inside)
      ended.overflowPage = 0
      ended.end = inside
      return ended
    }
    return cell
  }

  // MARK: Cells that kept their start

  /// Turns away most text without a branch to mispredict: the header and its first three fields outgrow the payload.
  /// It holds where every number takes one byte, with a row id and without.
  @inline(__always) private func isTooSmallForItsFields(at start: Int) -> Bool {
    let word = bytes.littleEndian(UInt64.self, at: start)
    func byte(_ index: Int) -> Int { Int(truncatingIfNeeded: word &>> UInt64(8 &* index)) & 0xFF }
    // A field of type n takes at least n / 2 - 7 bytes.
    func leastPayload(headerAt header: Int) -> Int {
      let fields = (byte(header &+ 1) &+ byte(header &+ 2) &+ byte(header &+ 3)) / 2 &- 21
      return byte(header) &+ (byte(header) >= 4 ? max(0, fields) : 0)
    }
    return word & 0x8080_8080_8080 == 0 && min(leastPayload(headerAt: 1), leastPayload(headerAt: 2)) > byte(0)
  }

  @inline(__always) private mutating func intactCell(at start: Int) -> Cell? {
    guard !isTooSmallForItsFields(at: start) else { return nil }
    let likely = owner?.hasRowIDs ?? true
    return intactCell(at: start, hasRowID: likely) ?? intactCell(at: start, hasRowID: !likely)
  }

  private mutating func intactCell(at start: Int, hasRowID: Bool) -> Cell? {
    guard bytes[start] != 0x80, let cell = Cell(in: bytes, at: start, hasRowID: hasRowID, geometry) else { return nil }
    var offset = 0
    let headerEnd = Int(cell.local.sqliteVarint(at: &offset))
    guard headerEnd > offset, headerEnd <= cell.local.count, headerEnd < cell.payloadSize else { return nil }
    var (total, count) = (headerEnd, 0)
    while offset < headerEnd, total <= cell.payloadSize, count < mostColumns {
      guard let size = SerialType(code: cell.local.sqliteVarint(at: &offset)).size else { return nil }
      (total, count, work) = (total + size, count + 1, work + 1)
    }
    guard offset == headerEnd, total == cell.payloadSize else { return nil }
    // Without a table to compare it with, a cell must be whole and too large to be an accident of small numbers.
    let fitsOwner = fieldCounts.contains(count) && hasRowID == owner?.hasRowIDs
    return fitsOwner || (cell.end <= bytes.count && total - headerEnd >= 4) ? cell : nil
  }

  // MARK: Cells that became free blocks

  /// Where the free block that seems to start here ends. A block that was merged into another keeps its old header.
  @inline(__always) private func endOfFreeBlock(at start: Int) -> Int? {
    let (next, end) = (bytes.uint16(at: start), start + bytes.uint16(at: start + 2))
    let isLinked = next == 0 || (next >= end && next < geometry.usableSize)
    return isLinked && end > start + Self.overwritten && end <= bytes.count ? end : nil
  }

  private mutating func freedCell(at start: Int) -> Cell? {
    guard let end = endOfFreeBlock(at: start) else { return nil }
    // Zeros and the start of an intact cell look like such a header too.
    for inside in start + 1..<start + Self.overwritten where intactCell(at: inside) != nil { return nil }
    guard owner != nil else { return rebuild(start..<end, fields: nil, mustFill: true) }
    // A cell that fills the block is better evidence than one that only seems to end where another starts.
    for pass in 0..<2 {
      for fields in fieldCounts.reversed() {
        if let cell = rebuild(start..<end, fields: fields, mustFill: pass == 0) { return cell }
      }
    }
    for fields in fieldCounts.reversed() {
      if let cell = rebuildWithFirstFieldAsRemainder(start..<end, fields: fields) { return cell }
    }
    return nil
  }

  /// Without a number of `fields`, there are as many as fill the block.
  private mutating func rebuild(_ block: Range<Int>, fields: Int?, mustFill: Bool) -> Cell? {
    if owner?.rowIDColumn == 0,
      let cell = rebuild(block, fields: fields, typesAt: Self.overwritten, lostField: 0, mustFill: mustFill)
    {
      return cell
    }
    // Without a row id, only two sizes come before the types.
    for prefix in Self.overwritten...(owner?.hasRowIDs == false ? Self.longestSizes : Self.longestPrefix) {
      if let cell = rebuild(block, fields: fields, typesAt: prefix, lostField: nil, mustFill: mustFill) { return cell }
    }
    return nil
  }

  /// In a short row the first type is overwritten too, and its field is what the others leave of the block.
  private mutating func rebuildWithFirstFieldAsRemainder(_ block: Range<Int>, fields: Int) -> Cell? {
    guard owner?.rowIDColumn != 0, block.count < 0x84 else { return nil }
    // The type of a longer field takes two bytes, of which the second survives.
    for prefix in (Self.overwritten...Self.overwritten + 1).reversed() {
      var (offset, total) = (block.lowerBound + prefix, 0)
      for _ in 1..<fields {
        total += SerialType(code: bytes.sqliteVarint(at: &offset)).size ?? block.count
      }
      work += fields
      let size = block.upperBound - offset - total
      let survivor = Int(bytes[block.lowerBound + Self.overwritten])
      let isPossible = prefix == Self.overwritten ? size < 58 : size >= 58 && (2 * size + 12) & 0x7F == survivor & 0xFE
      if size >= 0, isPossible,
        let cell = rebuild(block, fields: fields, typesAt: prefix, lostField: size, mustFill: true)
      {
        return cell
      }
    }
    return nil
  }

  /// Tries the guess that the surviving serial types start `prefix` bytes into the block.
  private mutating func rebuild(_ block: Range<Int>, fields: Int?, typesAt prefix: Int, lostField: Int?, mustFill: Bool)
    -> Cell?
  {
    let types = block.lowerBound + prefix
    let hasRowID = owner?.hasRowIDs ?? true
    let lostTypeLength = lostField.map { $0 < 58 ? 1 : 2 } ?? 0
    var (offset, bodySize, count) = (types, lostField ?? 0, lostField == nil ? 0 : 1)
    while count < mostColumns, fields.map({ count < $0 }) ?? (offset + bodySize < block.upperBound) {
      let type = SerialType(code: bytes.sqliteVarint(at: &offset))
      work += 1
      guard let size = type.size, offset <= block.upperBound, count != owner?.rowIDColumn || type.code == 0 else {
        return nil
      }
      (bodySize, count) = (bodySize + size, count + 1)
    }

    let typesLength = offset - types + lostTypeLength
    let headerSize = typesLength + (typesLength < 0x7F ? 1 : 2)
    let (payloadStart, payloadSize) = (offset - headerSize, headerSize + bodySize)
    let rowIDLength = payloadStart - block.lowerBound - Self.varintLength(payloadSize)
    let isSizeByteLost = types - lostTypeLength <= block.lowerBound + Self.overwritten
    guard bodySize > 0, payloadSize <= Cell.largestPayload,
      hasRowID ? (1...9).contains(rowIDLength) : rowIDLength == 0,
      isSizeByteLost || bytes[types - 1] == headerSize & 0x7F
    else { return nil }

    var cell = Cell(in: bytes, payloadAt: payloadStart, size: payloadSize, hasRowID: hasRowID, geometry)
    guard cell.end == block.upperBound || (!mustFill && isFollowedByCell(cell.end, within: block)) else { return nil }
    // A block that was wiped is no record, though its zeros read as one.
    guard !bytes.slice(offset, cell.end).isAllZeros else { return nil }
    cell.local = cell.local.from(types - payloadStart)
    cell.payloadSize -= types - payloadStart
    cell.rebuiltHeader = Cell.RebuiltHeader(typesLength: offset - types, untypedFieldSize: lostField)
    return cell
  }

  /// Up to three stray bytes may lie between cells.
  private mutating func isFollowedByCell(_ end: Int, within block: Range<Int>) -> Bool {
    guard end < block.upperBound else { return false }
    for next in end...end + 3 {
      if next == block.upperBound || endOfFreeBlock(at: next) != nil || intactCell(at: next) != nil { return true }
    }
    return false
  }

  private static func varintLength(_ value: Int) -> Int { max(1, (Int.bitWidth - value.leadingZeroBitCount + 6) / 7) }
}
