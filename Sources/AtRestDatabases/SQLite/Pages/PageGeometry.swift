import AtRestSupport

/// The sizes that decide where a record's bytes go.
struct PageGeometry {
  let pageSize: Int
  /// The page without the bytes that are reserved at its end.
  let usableSize: Int

  static func isPageSize(_ size: Int) -> Bool { (512...65536).contains(size) && size.nonzeroBitCount == 1 }

  /// The payload bytes on each overflow page, after its link to the next.
  var overflowCapacity: Int { usableSize - 4 }

  /// The largest payload that needs no overflow page.
  func largestLocalPayload(hasRowID: Bool) -> Int {
    hasRowID ? usableSize - 35 : (usableSize - 12) * 64 / 255 - 23
  }

  /// How much of a payload stays on its b-tree page.
  @inline(__always) func localSize(ofPayload size: Int, hasRowID: Bool) -> Int {
    let largest = largestLocalPayload(hasRowID: hasRowID)
    if size <= largest { return size }
    let smallest = (usableSize - 12) * 32 / 255 - 23
    let fitted = smallest + (size - smallest) % overflowCapacity
    return fitted <= largest ? fitted : smallest
  }
}

extension Bytes {
  /// SQLite's integer of one to nine bytes, highest bits first. `offset` may end up past the end.
  @inline(__always) func sqliteVarint(at offset: inout Int) -> Int64 {
    var value: Int64 = 0
    for _ in 0..<8 {
      let byte = self[offset]
      offset &+= 1
      value = value &<< 7 | Int64(byte & 0x7F)
      if byte < 0x80 { return value }
    }
    offset &+= 1
    return value &<< 8 | Int64(self[offset &- 1])
  }
}
