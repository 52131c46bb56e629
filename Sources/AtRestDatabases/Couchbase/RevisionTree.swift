import AtRestReading
import AtRestSupport

/// The revisions of one Couchbase Lite document, the current one first.
struct RevisionTree {
  struct Revision {
    let body: Bytes
    /// Whether it is the current revision, or one that is still in conflict with it.
    let isLive: Bool
  }

  private static let headerSize: UInt32 = 8
  private static let (deletedFlag, leafFlag, bodyFlag): (UInt8, UInt8, UInt8) = (0x01, 0x02, 0x80)

  private var reader: ByteReader

  /// A tree starts with a size, whose high byte is small. Fleece starts with a value too large for a slot, whose
  /// first byte is not.
  init?(_ bytes: Bytes) {
    guard bytes[0] < 0x10, bytes.bigEndian(UInt32.self, at: 0) > Self.headerSize else { return nil }
    reader = ByteReader(bytes)
  }

  /// The next revision that still has its body.
  mutating func next() throws -> Revision? {
    while true {
      let isFirst = reader.offset == 0
      let size = try reader.bigEndian(UInt32.self)
      guard size != 0 else { return nil }
      var entry = try ByteReader(reader.take(Int(size) - 4), at: 2)
      let flags = try entry.byte()
      try entry.skip(entry.byte())
      _ = try entry.varint()
      guard flags & Self.bodyFlag != 0 else { continue }
      return Revision(
        body: entry.rest, isLive: flags & Self.deletedFlag == 0 && (isFirst || flags & Self.leafFlag != 0))
    }
  }
}
