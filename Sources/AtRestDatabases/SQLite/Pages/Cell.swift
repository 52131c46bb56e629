import AtRestSupport

/// A record's place on a page.
struct Cell {
  /// What is known of a record whose first bytes were overwritten when it was freed.
  struct RebuiltHeader {
    /// The length of the serial types that survive, with which the payload then starts.
    let typesLength: Int
    /// The size of the first field, if its type was lost too.
    let untypedFieldSize: Int?
  }

  static let largestPayload = Int(Int32.max)

  var rowID: Int64?
  /// The part of the payload that is on the page.
  var local: Bytes
  var payloadSize: Int
  /// The first overflow page, or 0.
  var overflowPage: Int
  /// Where the cell ends, which may be past the bytes that are left of it.
  var end: Int
  var rebuiltHeader: RebuiltHeader?
}

extension Cell {
  @inline(__always) init?(in bytes: Bytes, at start: Int, hasRowID: Bool, _ geometry: PageGeometry) {
    var offset = start
    let size = Int(bytes.sqliteVarint(at: &offset))
    guard size > 0, size <= Self.largestPayload else { return nil }
    let rowID = hasRowID ? bytes.sqliteVarint(at: &offset) : nil
    self.init(in: bytes, payloadAt: offset, size: size, hasRowID: hasRowID, geometry)
    self.rowID = rowID
  }

  @inline(__always) init(in bytes: Bytes, payloadAt start: Int, size: Int, hasRowID: Bool, _ geometry: PageGeometry) {
    let localEnd = start + geometry.localSize(ofPayload: size, hasRowID: hasRowID)
    let overflows = localEnd - start < size
    self.init(
      local: bytes.slice(start, localEnd), payloadSize: size, overflowPage: overflows ? bytes.uint32(at: localEnd) : 0,
      end: overflows ? localEnd + 4 : localEnd)
  }

  /// Nil unless the record's header is on the page.
  var fieldCount: Int? {
    var (offset, count) = (0, 0)
    let headerEnd = Int(local.sqliteVarint(at: &offset))
    guard headerEnd > offset, headerEnd <= local.count else { return nil }
    while offset < headerEnd {
      _ = local.sqliteVarint(at: &offset)
      count += 1
    }
    return count
  }
}

/// The code in a record's header that gives a field's type and size.
struct SerialType {
  let code: Int64

  /// Nil for a code that is not in use.
  @inline(__always) var size: Int? {
    switch code {
    case 0...4: Int(code)
    case 5: 6
    case 6, 7: 8
    case 8, 9: 0
    case 12...Int64(UInt32.max): Int(code - 12) / 2
    default: nil
    }
  }

  /// Text is left in the database's encoding. A text or a blob may be cut short, but a number may not.
  func value(_ bytes: Bytes) -> SQLiteValue {
    if code >= 12 { return code & 1 == 1 ? .text(bytes) : .blob(bytes) }
    guard code != 0, bytes.count == size else { return .null }
    if code == 7 { return .real(Double(bitPattern: bytes.bigEndian(UInt64.self, at: 0))) }
    return code >= 8 ? .integer(code - 8) : Self.integer(bytes)
  }

  static func integer(_ bytes: Bytes) -> SQLiteValue {
    .integer(bytes.reduce(bytes[0] < 0x80 ? 0 : -1) { $0 &<< 8 | Int64($1) })
  }
}
