import AtRestReading
import AtRestSupport

/// The pages of a `-journal` file: what the database held before a transaction changed it.
///
/// A journal is a run of segments, each a header padded to a sector and then records of a page number, the page and
/// a checksum. A finished transaction may leave it in place with the first header zeroed.
struct RollbackJournal {
  private static let magic: UInt64 = 0xD9D5_05F9_20A1_63D7
  private static let headerSize = 28
  private static let smallestSector = 512

  /// Everything that looks like a record, whether or not a header vouches for it.
  private(set) var records: [(page: Int, location: PageLocation)] = []
  /// The ranges between those records that are not blank, where old records survive in part.
  private(set) var scraps: [Range<Int>] = []
  /// What SQLite would put back on opening the database, if the journal is hot: its transaction never finished.
  private(set) var overlay: PageOverlay?
  private(set) var locationsByPage: [Int: PageLocation] = [:]

  private let source: any ByteSource
  private let pageSize: Int
  private var recordSize: Int { pageSize + 8 }

  init(_ source: any ByteSource, pageSize: Int, verifiesChecksums: Bool) throws {
    self.source = source
    self.pageSize = pageSize
    let buffer = ByteBuffer()
    defer { withExtendedLifetime(buffer) {} }
    try findRecords(using: buffer)
    try findRollback(verifiesChecksums: verifiesChecksums, using: buffer)
  }

  private func read(at offset: Int, count: Int, into buffer: ByteBuffer) throws -> Bytes {
    buffer.removeAll()
    try source.read(at: offset, count: count, appendingTo: buffer)
    return buffer.bytes
  }

  /// Needs no header: whatever does not start with a page number is skipped as far as the next sector.
  private mutating func findRecords(using buffer: ByteBuffer) throws {
    var offset = 0
    while offset < source.size {
      let toSector = Self.smallestSector - offset % Self.smallestSector
      let bytes = try read(at: offset, count: toSector + 8, into: buffer)
      let page = bytes.uint32(at: 0)
      let isPadding = toSector < Self.smallestSector && bytes.bigEndian(UInt64.self, at: toSector) == Self.magic
      if offset > 0, (1..<1 << 24).contains(page), !isPadding {
        let location = PageLocation(file: .journal, offset: offset + 4)
        records.append((page, location))
        if locationsByPage[page] == nil { locationsByPage[page] = location }
        offset += recordSize
        continue
      }
      let end = offset + toSector
      if let last = scraps.last, last.upperBound == offset, last.count < ScratchMemory.windowSize / 8 {
        scraps[scraps.count - 1] = last.lowerBound..<end
      } else if !bytes.slice(offset == 0 ? Self.headerSize : 0, toSector).isAllZeros {
        scraps.append(offset..<end)
      }
      offset = end
    }
  }

  private mutating func findRollback(verifiesChecksums: Bool, using buffer: ByteBuffer) throws {
    let first = try read(at: 0, count: Self.headerSize, into: buffer)
    let (pageCount, sector) = (first.uint32(at: 16), first.uint32(at: 20))
    guard first.uint32(at: 24) == pageSize, pageCount > 0, PageGeometry.isPageSize(sector) else { return }
    var locations: [Int: PageLocation] = [:]
    var offset = 0
    segments: while true {
      let header = try read(at: offset, count: Self.headerSize, into: buffer)
      guard header.bigEndian(UInt64.self, at: 0) == Self.magic else { break }
      let (count, nonce) = (header.uint32(at: 8), header.bigEndian(UInt32.self, at: 12))
      offset += sector
      for _ in 0..<count {
        let record = try read(at: offset, count: recordSize, into: buffer)
        let page = record.uint32(at: 0)
        let sum = stride(from: pageSize - 200, to: 0, by: -200).reduce(nonce) { $0 &+ UInt32(record[4 + $1]) }
        guard record.count == recordSize, page > 0, !verifiesChecksums || record.uint32(at: 4 + pageSize) == sum
        else { break segments }
        if locations[page] == nil { locations[page] = PageLocation(file: .journal, offset: offset + 4) }
        offset += recordSize
      }
      offset = (offset + sector - 1) / sector * sector
    }
    if !locations.isEmpty { overlay = PageOverlay(locations: locations, pageCount: pageCount) }
  }
}
