import AtRestSupport

/// A page of a table or an index.
struct BTreePage {
  let bytes: Bytes
  /// Whether it is a page of a table with row ids. The others hold an index or a table `WITHOUT ROWID`.
  let hasRowIDs: Bool
  let isLeaf: Bool
  let cellCount: Int
  private let geometry: PageGeometry
  private let header: Int
  private let pointers: Int

  init?(_ bytes: Bytes, number: Int, geometry: PageGeometry) {
    header = number == 1 ? SQLiteImage.headerSize : 0
    let type = bytes[header]
    guard type == 2 || type == 5 || type == 10 || type == 13 else { return nil }
    self.bytes = bytes
    self.geometry = geometry
    hasRowIDs = type & 1 == 1
    isLeaf = type & 8 == 8
    cellCount = bytes.uint16(at: header + 3)
    pointers = header + (isLeaf ? 8 : 12)
    guard pointers + 2 * cellCount <= contentStart, contentStart <= geometry.usableSize else { return nil }
  }

  /// The interior pages of a table with row ids hold only keys.
  var holdsRecords: Bool { isLeaf || !hasRowIDs }

  private var contentStart: Int { (bytes.uint16(at: header + 5) + 0xFFFF) & 0xFFFF + 1 }

  private func offset(ofCell index: Int) -> Int { bytes.uint16(at: pointers + 2 * index) }

  /// The page to the left of a cell, or the rightmost one for `cellCount`.
  func child(_ index: Int) -> Int { bytes.uint32(at: index == cellCount ? header + 8 : offset(ofCell: index)) }

  /// The cell, unless it lies outside the page. The page must hold records.
  @inline(__always) func cell(_ index: Int) -> Cell? {
    let start = offset(ofCell: index)
    guard start >= pointers, let cell = Cell(in: bytes, at: isLeaf ? start : start + 4, hasRowID: hasRowIDs, geometry),
      cell.end <= geometry.usableSize
    else { return nil }
    return cell
  }

  /// The space between the cell pointers and the cells.
  var unallocated: Range<Int> { pointers + 2 * cellCount..<contentStart }

  /// Calls `body` with each block that was freed between cells. Its first four bytes link it to the next.
  func forEachFreeBlock(_ body: (Range<Int>) throws -> Void) rethrows {
    var (start, earliest) = (bytes.uint16(at: header + 1), pointers)
    while start >= earliest {
      let end = start + bytes.uint16(at: start + 2)
      guard end >= start + 4, end <= geometry.usableSize else { return }
      try body(start..<end)
      (start, earliest) = (bytes.uint16(at: start), end)
    }
  }

  /// Whether its free space holds anything.
  var hasRemnants: Bool {
    var found = !bytes.slice(unallocated.lowerBound, unallocated.upperBound).isAllZeros
    forEachFreeBlock { found = found || !bytes.slice($0.lowerBound + 4, $0.upperBound).isAllZeros }
    return found
  }

  /// Whether the cells and the free space add up to the page, as they do in one that was not partly overwritten.
  var isConsistent: Bool {
    var total = contentStart + Int(bytes[header + 7])
    forEachFreeBlock { total += $0.count }
    for index in 0..<cellCount {
      let start = offset(ofCell: index)
      var end = start + 4
      if holdsRecords {
        guard let cell = cell(index) else { return false }
        end = max(end, cell.end)
      } else {
        _ = bytes.sqliteVarint(at: &end)
      }
      total += end - start
    }
    return total == geometry.usableSize
  }
}
