import AtRestArchives
import AtRestModel
import AtRestReading
import AtRestSupport

/// The extra field in which a GrayKey zip records a member's protection class and extended attributes.
enum GrayKey {
  private static let fieldID: UInt16 = 0x4B47
  private static let hasClass: UInt8 = 1
  private static let hasAttributes: UInt8 = 2

  /// Adds what the member's field records, if it has one. What precedes damage is kept.
  static func addFacts(of member: ZipMember, to facts: inout FileFacts) throws {
    try member.extraField(fieldID)?.withBytes { field in
      guard field.isEmpty || field[0] == 1 else {
        throw ReadError(.unsupported, "a member's GrayKey metadata is of an unknown version")
      }
      do {
        try read(field.from(1), into: &facts)
      } catch is ReadError {
        throw ReadError.damaged("a member's GrayKey metadata is cut short")
      }
    }
  }

  private static func read(_ bytes: Bytes, into facts: inout FileFacts) throws {
    var reader = ByteReader(bytes)
    let parts = try reader.byte()
    if parts & hasClass != 0 { facts.protection = ProtectionClass(number: Int(try reader.littleEndian(UInt32.self))) }
    if parts & hasAttributes != 0 {
      for _ in 0..<(try reader.littleEndian(UInt32.self)) {
        let attribute = try reader.take(reader.littleEndian(UInt32.self))
        facts.add(attribute: attribute.upTo(attribute.firstIndex(of: 0) ?? attribute.count).string)
      }
    }
    facts.showsFlags = true
  }
}
