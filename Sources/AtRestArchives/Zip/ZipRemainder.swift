import AtRestReading
import AtRestSupport

/// The bytes of a zip that are in no member's content, path or comment.
package struct ZipRemainder {
  /// Headers, extra fields, padding, and whatever lies before, between and after the members.
  package private(set) var loose: [Range<Int>] = []
  /// Each starts with the header of a member that the directory does not list.
  package private(set) var unlisted: [Range<Int>] = []

  package init(of archive: ZipArchive) throws {
    let source = archive.source
    let (records, directory) = (ByteBuffer(), ZipArchive.Window(source))
    var claimed = archive.directory.map { [$0.commentOffset..<$0.commentOffset + $0.comment.count] } ?? []
    _ = try archive.forEachMember { member in
      claimed += try member.localRanges(in: source, buffer: records) + member.directoryRanges(in: directory)
    }
    var position = 0
    for range in claimed.sorted(by: { $0.lowerBound < $1.lowerBound }) + [source.size..<source.size] {
      let end = min(range.lowerBound, source.size)
      if position < end { try add(position..<end, of: source) }
      position = max(position, range.upperBound)
    }
  }

  private mutating func add(_ range: Range<Int>, of source: any ByteSource) throws {
    let split = range.count > ZipHeader.localSize ? try Self.firstLocalHeader(in: range, of: source) : nil
    loose.append(range.lowerBound..<(split ?? range.upperBound))
    if let split { unlisted.append(split..<range.upperBound) }
  }

  private static func firstLocalHeader(in range: Range<Int>, of source: any ByteSource) throws -> Int? {
    let window = ZipArchive.Window(SourceSlice(of: source, start: range.lowerBound, count: range.count))
    var position = 0
    while let (offset, signature) = try window.nextSignature(from: position) {
      if signature == .localHeader { return range.lowerBound + offset }
      position = offset + 4
    }
    return nil
  }
}

extension ZipMember {
  /// Its signature, which tells it from an unlisted member, its name and its data.
  fileprivate func localRanges(in source: any ByteSource, buffer: ByteBuffer) throws -> [Range<Int>] {
    buffer.removeAll()
    try source.read(at: header.offset, count: ZipHeader.localSize + path.utf8.count + 3, appendingTo: buffer)
    let record = buffer.bytes
    guard ZipSignature(record) == .localHeader else { return [] }
    let name = header.offset + ZipHeader.localSize
    let data = name + record.zip16Number(at: 26) + record.zip16Number(at: 28)
    var ranges = [header.offset..<header.offset + 4]
    ranges += pathRange(inName: record.from(ZipHeader.localSize).upTo(record.zip16Number(at: 26)), at: name)
    if kind != .folder { ranges.append(data..<data + header.compressedSize) }
    return ranges
  }

  /// Its name and its comment.
  fileprivate func directoryRanges(in window: ZipArchive.Window) throws -> [Range<Int>] {
    guard let directoryOffset else { return [] }
    let fixed = try window.bytes(at: directoryOffset, count: ZipHeader.centralSize)
    let (name, nameLength) = (directoryOffset + ZipHeader.centralSize, fixed.zip16Number(at: 28))
    let commentOffset = name + nameLength + fixed.zip16Number(at: 30)
    let ranges = pathRange(inName: try window.bytes(at: name, count: nameLength), at: name)
    return comment.isEmpty ? ranges : ranges + [commentOffset..<commentOffset + comment.count]
  }

  /// Nothing if the stored name is spelled in another way than the path.
  private func pathRange(inName name: Bytes, at offset: Int) -> [Range<Int>] {
    let starts = [path, path.replacing("/", with: "\\")].lazy.compactMap { $0.withBytes { name.firstIndex(of: $0) } }
    return starts.first.map { [offset + $0..<offset + $0 + path.utf8.count] } ?? []
  }
}
