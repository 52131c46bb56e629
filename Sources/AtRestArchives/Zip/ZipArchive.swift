import AtRestReading
import AtRestSupport

/// A zip archive. It keeps no list of its members, so one of any size takes little memory.
package struct ZipArchive: Sendable {
  let source: any ByteSource
  let directory: ZipDirectory?

  /// Throws `damaged` if the source has neither a zip's start nor its directory.
  package init(source: any ByteSource) throws {
    let window = Window(source)
    defer { withExtendedLifetime(window) {} }
    let startsWithMember = Self.startsWithMember(try window.bytes(at: 0, count: 8))
    let found = try ZipDirectory.find(in: source)
    guard found != nil || startsWithMember else { throw ReadError.damaged("not a zip archive") }
    self.source = source
    // Members in front of the archive mean that the directory is that of a zip inside this one, which was cut off.
    directory = startsWithMember && found?.shift != 0 ? nil : found
  }

  /// Whether a file starts as a zip does. One with data in front is known only by trying `init`.
  package static func hasSignature(_ bytes: Bytes) -> Bool {
    startsWithMember(bytes) || (ZipSignature(bytes) == .end && bytes.littleEndian(UInt64.self, at: 4) == 0)
  }

  /// Whether it ends in the record that ends a zip, with a disk number other than the first.
  package static func isLastOfSeveralParts(_ source: any ByteSource) throws -> Bool {
    let record = ByteBuffer()
    defer { withExtendedLifetime(record) {} }
    try source.read(at: max(0, source.size - 22), count: 22, appendingTo: record)
    return ZipSignature(record.bytes) == .end && (1..<0xFFFF).contains(record.bytes.zip16Number(at: 4))
  }

  private static func startsWithMember(_ bytes: Bytes) -> Bool {
    // An archive that was meant to span disks starts with one of two markers.
    let hasMarker = ZipSignature(bytes) == .dataDescriptor || bytes.starts(with: "PK00")
    return ZipSignature(bytes.from(hasMarker ? 4 : 0)) == .localHeader
  }

  package var comment: [UInt8] { directory?.comment ?? [] }

  /// Hands over every member in order. If the directory is missing or broken, the members are recovered from their
  /// local headers, which do not tell links from files, and the damage is returned for the caller to list.
  package func forEachMember(_ body: (ZipMember) throws -> Void) throws -> ReadError? {
    var offsets: [Int] = []
    let isWhole = try directory?.list(in: source) { member, offset in
      offsets.append(offset)
      try body(member)
    }
    if isWhole == true { return nil }
    let listed = Set(offsets)
    var recovery = ZipRecovery(source)
    try recovery.list { member, offset in
      if !listed.contains(offset) { try body(member) }
    }
    return .damaged("the zip directory is missing or broken, so members were recovered from their own headers")
  }
}
