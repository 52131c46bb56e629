import AtRestReading
import AtRestSupport

/// A database as SQLite would see it on opening: the file with its log's committed frames laid over it, or with a
/// hot journal rolled back. Nothing is written.
final class SQLiteImage: Sendable {
  static let magic: StaticString = "SQLite format 3\0"
  static let headerSize = 100
  /// Bounds the tables that are kept per page, whatever page numbers a log claims.
  private static let mostAbsentPages = 1 << 16

  let files: SQLiteFiles
  let geometry: PageGeometry
  /// Nil for UTF-8.
  let encoding: ForeignEncoding?
  let pageCount: Int
  /// The pages of the database file itself, counting a partial one.
  let filePageCount: Int
  let firstFreeListPage: Int
  /// Whether the file ends before its header says that it should.
  let isTruncated: Bool
  let log: WriteAheadLog?
  let journal: RollbackJournal?
  let overlay: [Int: PageLocation]
  /// The database file, if pages can be lent from it without a copy.
  private let memory: Bytes?

  /// `pageSize` is for a log that has no database file to state it.
  init(_ files: SQLiteFiles, pageSize knownSize: Int? = nil) throws {
    let buffer = ByteBuffer()
    defer { withExtendedLifetime(buffer) {} }
    try files.database.read(at: 0, count: Self.headerSize, appendingTo: buffer)
    let stated = buffer.bytes.uint16(at: 16)
    let pageSize = knownSize ?? (stated == 1 ? 65536 : stated)
    guard PageGeometry.isPageSize(pageSize) else { throw ReadError.damaged("the header gives no valid page size") }

    self.files = files
    memory = (files.database as? MemorySource)?.bytes
    log = try files.log.map { try WriteAheadLog($0, pageSize: pageSize, verifiesChecksums: files.verifiesChecksums) }
    journal = try files.journal.map {
      try RollbackJournal($0, pageSize: pageSize, verifiesChecksums: files.verifiesChecksums)
    }
    filePageCount = (files.database.size + pageSize - 1) / pageSize
    if let replacement = log?.overlay ?? journal?.overlay {
      overlay = replacement.locations
      let last = max(filePageCount, overlay.keys.max() ?? 0)
      pageCount = min(replacement.pageCount, last, filePageCount + overlay.count + Self.mostAbsentPages)
      isTruncated = false
    } else {
      // Old versions of SQLite leave the count stale, which shows in two counters that differ.
      let header = buffer.bytes
      let isCountValid = header.uint32(at: 28) > 0 && header.uint32(at: 24) == header.uint32(at: 92)
      let claimed = isCountValid ? header.uint32(at: 28) : filePageCount
      overlay = [:]
      pageCount = min(claimed, filePageCount)
      isTruncated = claimed * pageSize > files.database.size
    }

    if let first = overlay[1] {
      buffer.removeAll()
      try files[first.file]?.read(at: first.offset, count: Self.headerSize, appendingTo: buffer)
    }
    let header = buffer.bytes
    geometry = PageGeometry(pageSize: pageSize, usableSize: max(480, pageSize - Int(header[20])))
    encoding = [2: .utf16LittleEndian, 3: .utf16BigEndian][header.uint32(at: 56)]
    firstFreeListPage = header.uint32(at: 32)
  }

  var size: Int { pageCount * geometry.pageSize }

  func has(page: Int) -> Bool { page >= 1 && page <= pageCount }

  func locationInFile(ofPage page: Int) -> PageLocation {
    PageLocation(file: .database, offset: (page - 1) * geometry.pageSize)
  }

  /// Where the current version of a page is.
  func location(ofPage page: Int) -> PageLocation { overlay[page] ?? locationInFile(ofPage: page) }

  /// The usable bytes of a page, or as many as its file has. They last until `buffer` is next used.
  func bytes(at location: PageLocation, count: Int? = nil, using buffer: ByteBuffer) throws -> Bytes {
    let count = count ?? geometry.usableSize
    if location.file == .database, let memory { return memory.slice(location.offset, location.offset + count) }
    buffer.removeAll()
    try files[location.file]?.read(at: location.offset, count: count, appendingTo: buffer)
    return buffer.bytes
  }

  /// The same for the current version of a page, where pages are asked for roughly in order.
  func bytes(ofPage page: Int, from database: ReadAhead, using buffer: ByteBuffer) throws -> Bytes {
    let location = location(ofPage: page)
    guard location.file == .database else { return try bytes(at: location, using: buffer) }
    return try database.bytes(at: location.offset, count: geometry.usableSize)
  }

  /// Reads the image as one file that needs no sidecar, with zeros for whatever is missing.
  func read(at start: Int, into buffer: MutableBytes, using database: ReadAhead) throws {
    var done = 0
    while done < buffer.count {
      let (index, within) = (start + done).quotientAndRemainder(dividingBy: geometry.pageSize)
      let piece = buffer.from(done).upTo(geometry.pageSize - within)
      let location = location(ofPage: index + 1)
      let offset = location.offset + within
      let count =
        try location.file == .database
        ? piece.copy(from: database.bytes(at: offset, count: piece.count))
        : files[location.file]?.read(at: offset, into: piece) ?? 0
      piece.from(count).fill(with: 0)
      done += piece.count
    }
    guard start < Self.headerSize else { return }
    // Version 1 means that there is no log to open, and a page count of 0 that the file's size counts.
    for offset in 18...19 { buffer[offset - start] = 1 }
    for offset in 28...31 { buffer[offset - start] = 0 }
  }
}
