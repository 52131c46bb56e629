import AtRestReading
import AtRestSupport

/// A zip's central directory, as its end records describe it.
struct ZipDirectory: Sendable {
  private static let endSize = 22
  private static let zip64EndSize = 56
  private static let locatorSize = 20
  /// The longest comment, and as much again for padding after it.
  private static let farthestEnd = 128 << 10
  /// The systems whose external attributes hold a Unix mode: Unix and macOS.
  private static let unixHosts: [UInt8] = [3, 19]

  let comment: [UInt8]
  let commentOffset: Int
  /// How many bytes were put in front of the archive without its offsets being adjusted.
  let shift: Int
  private let range: Range<Int>
  private let declaredCount: Int

  /// Finds the last end record that leads to a directory. A comment can hold something that only looks like one.
  static func find(in source: any ByteSource) throws -> ZipDirectory? {
    let tail = ByteBuffer()
    defer { withExtendedLifetime(tail) {} }
    let tailStart = max(0, source.size - farthestEnd)
    try source.read(at: tailStart, count: farthestEnd, appendingTo: tail)
    var empty: ZipDirectory?
    for index in stride(from: tail.count - endSize, through: 0, by: -1) where tail.bytes[index] == "P" {
      guard ZipSignature(tail.bytes.from(index)) == .end,
        let directory = try ZipDirectory(end: tail.bytes.from(index), at: tailStart + index, in: source)
      else { continue }
      if !directory.range.isEmpty { return directory }
      empty = directory
    }
    return empty
  }

  private init?(end: Bytes, at position: Int, in source: any ByteSource) throws {
    var (count, size, offset) = (end.zip16Number(at: 10), end.zip32Number(at: 12), end.zip32Number(at: 16))
    var limit = position
    if let locator = try source.record(.zip64Locator, at: position - Self.locatorSize, size: Self.locatorSize) {
      // The locator is wrong if data was put in front, but the record is then just before it.
      let adjacent = position - Self.locatorSize - Self.zip64EndSize
      for place in [adjacent, locator.withBytes { $0.zip64Number(at: 8) }] {
        guard let record = try source.record(.zip64End, at: place, size: Self.zip64EndSize) else { continue }
        (count, size, offset) = record.withBytes {
          ($0.zip64Number(at: 32), $0.zip64Number(at: 40), $0.zip64Number(at: 48))
        }
        limit = place
        break
      }
    }
    let start = try [limit - size, offset].first { start in
      guard start >= offset, start + size <= limit else { return false }
      return try size == 0 ? count == 0 : source.record(.centralHeader, at: start, size: 4) != nil
    }
    guard let start else { return nil }
    comment = end.slice(Self.endSize, Self.endSize + end.zip16Number(at: 20)).array
    commentOffset = position + Self.endSize
    (shift, range, declaredCount) = (start - offset, start..<start + size, count)
  }

  /// Hands over each member with the offset of its local header, and returns whether the directory was whole.
  func list(in source: any ByteSource, _ body: (ZipMember, Int) throws -> Void) throws -> Bool {
    let window = ZipArchive.Window(source)
    defer { withExtendedLifetime(window) {} }
    var (position, count) = (range.lowerBound, 0)
    while position < range.upperBound {
      let fixed = try window.bytes(at: position, count: ZipHeader.centralSize)
      guard ZipSignature(fixed) == .centralHeader else { break }
      let nameEnd = ZipHeader.centralSize + fixed.zip16Number(at: 28)
      let extraEnd = nameEnd + fixed.zip16Number(at: 30)
      let length = extraEnd + fixed.zip16Number(at: 32)
      guard position + length <= range.upperBound else { return false }
      let record = try window.bytes(at: position, count: length)
      let extraFields = record.slice(nameEnd, extraEnd)
      var header = ZipHeader(fields: record.from(8), offset: record.zip32Number(at: 42))
      header.widen(from: extraFields)
      header.offset += shift
      let member = ZipMember(
        name: record.slice(ZipHeader.centralSize, nameEnd), extraFields: extraFields, comment: record.from(extraEnd),
        unixMode: Self.unixHosts.contains(record[5]) ? record.zip16Number(at: 40) : nil, header: header,
        directoryOffset: position, source: source)
      try body(member, header.offset)
      position += length
      count += 1
    }
    // Writers that lack Zip64 let the count wrap, or stop it at its largest value.
    let countFits = count == declaredCount || count & 0xFFFF == declaredCount || declaredCount == 0xFFFF
    return countFits && position == range.upperBound
  }
}

extension ByteSource {
  fileprivate func record(_ signature: ZipSignature, at offset: Int, size: Int) throws -> [UInt8]? {
    let buffer = ByteBuffer(capacity: size)
    defer { withExtendedLifetime(buffer) {} }
    try read(at: offset, count: size, appendingTo: buffer)
    return buffer.count == size && ZipSignature(buffer.bytes) == signature ? buffer.bytes.array : nil
  }
}
