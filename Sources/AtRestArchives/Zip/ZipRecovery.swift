import AtRestReading
import AtRestSupport

/// Finds members by their local headers, in an archive whose directory is lost.
struct ZipRecovery {
  /// A search for a descriptor that is not there reads the rest of the archive, so only a few may fail.
  private static let mostFailedSearches = 4
  /// How far a member of unknown size is inflated to learn its size.
  private static let longestMeasure = 128 << 20

  private let window: ZipArchive.Window
  private var failedSearches = 0
  private var source: any ByteSource { window.source }

  init(_ source: any ByteSource) {
    window = ZipArchive.Window(source)
  }

  /// Hands over each member with the offset of its local header.
  mutating func list(_ body: (ZipMember, Int) throws -> Void) throws {
    var position = 0
    while let (offset, signature) = try window.nextSignature(from: position) {
      position = offset + 4
      guard signature == .localHeader, let (member, end) = try member(at: offset) else { continue }
      try body(member, offset)
      position = end
    }
  }

  /// The member, and where to look for the next.
  private mutating func member(at offset: Int) throws -> (ZipMember, next: Int)? {
    let fixed = try window.bytes(at: offset, count: ZipHeader.localSize)
    var header = ZipHeader(fields: fixed.from(6), offset: offset)
    let nameEnd = ZipHeader.localSize + fixed.zip16Number(at: 26)
    let length = nameEnd + fixed.zip16Number(at: 28)
    let start = offset + length
    guard nameEnd > ZipHeader.localSize, header.method < 100, start <= source.size else { return nil }

    let extraFields = try window.bytes(at: offset, count: length).from(nameEnd)
    let isZip64 = extraFields.zipExtraField(1) != nil
    header.widen(from: extraFields)
    header.offset = offset
    var next = start + header.compressedSize
    if header.hasDataDescriptor {
      next = try settleSizes(of: &header, dataStart: start, isZip64: isZip64)
    } else if next > source.size && header.method != 0 {
      // The size may be what is damaged. Stored data is not searched, since it may be a zip itself.
      next = start
    }
    let record = try window.bytes(at: offset, count: length)
    let member = ZipMember(
      name: record.slice(ZipHeader.localSize, nameEnd), extraFields: record.from(nameEnd), comment: .empty,
      unixMode: nil, header: header, directoryOffset: nil, source: source)
    return (member, next)
  }

  /// Fills in the sizes that follow the data, and returns where to look for the next member.
  private mutating func settleSizes(of header: inout ZipHeader, dataStart start: Int, isZip64: Bool) throws -> Int {
    let maySearch = failedSearches < Self.mostFailedSearches
    if let end = try endOfData(from: start, isZip64: isZip64, stoppingAtHeader: !maySearch, header: &header) {
      return end
    }
    failedSearches += 1
    header.checksum = nil
    header.compressedSize = source.size - start
    header.size = header.compressedSize
    if header.method == 0 { return source.size }
    if maySearch { header.size = inflatedSize(of: header) }
    return start
  }

  /// A descriptor is known by giving its own distance from the start of the data. Its signature is optional.
  private func endOfData(from start: Int, isZip64: Bool, stoppingAtHeader: Bool, header: inout ZipHeader) throws -> Int?
  {
    var position = start
    while let (offset, signature) = try window.nextSignature(from: position) {
      position = offset + 4
      let isSigned = signature == .dataDescriptor
      let isWide = isZip64 || offset - start > UInt32.max
      let length = isWide ? 20 : 12
      let end = isSigned ? offset : offset - length
      let fields = try window.bytes(at: isSigned ? position : end, count: length)
      let compressedSize = isWide ? fields.zip64Number(at: 4) : fields.zip32Number(at: 4)
      if fields.count == length, compressedSize == end - start {
        header.checksum = fields.littleEndian(UInt32.self, at: 0)
        header.compressedSize = compressedSize
        header.size = isWide ? fields.zip64Number(at: 12) : fields.zip32Number(at: 8)
        return end
      }
      if stoppingAtHeader && signature == .localHeader { break }
    }
    return nil
  }

  /// Errors are left for whoever opens the member.
  private func inflatedSize(of header: ZipHeader) -> Int {
    guard let stream = try? header.openContent(in: source).stream else { return header.size }
    let scratch = ByteBuffer()
    var size = 0
    while size < Self.longestMeasure, let count = try? scratch.append(atMost: 64 << 10, stream.read(into:)), count > 0 {
      size += count
      scratch.removeAll()
    }
    return size
  }
}
