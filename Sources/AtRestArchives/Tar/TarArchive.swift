import AtRestReading
import AtRestSupport

/// Goes through the members of an uncompressed tar.
package enum TarArchive {
  package static let blockSize = 512
  private static let checksumField = 148..<156

  /// Whether the bytes start with a header. The oldest format has no magic, so its checksum decides.
  package static func hasSignature(_ bytes: Bytes) -> Bool {
    guard bytes.count >= blockSize, bytes[0] != 0 else { return false }
    let field = bytes.slice(checksumField.lowerBound, checksumField.upperBound)
    let start = field.skip(from: 0) { $0 == " " }
    let end = field.skip(from: start) { $0 & 0xF8 == 0x30 }
    guard end - start >= 3, field.from(end).allSatisfy({ $0 == 0 || $0 == " " }) else { return false }
    let recorded = field.slice(start, end).reduce(0) { $0 << 3 | Int($1 & 7) }
    let summed = (0..<blockSize).lazy.map { checksumField.contains($0) ? 0x20 : bytes[$0] }
    // Some writers add the bytes as signed.
    return recorded == summed.reduce(0) { $0 + Int($1) }
      || recorded == summed.reduce(0) { $0 + Int(Int8(bitPattern: $1)) }
  }

  /// Calls `reading` with each header and the member's stored bytes, and then `listed` with the member as it turned
  /// out, which is shorter if the archive ends in it. Damage is thrown after all that can be reached.
  package static func forEachMember(
    in content: Content, reading: (TarMember, any ByteStream) throws -> Void = { _, _ in },
    listed: (TarMember) throws -> Void = { _ in }
  ) throws {
    let archive = try LibArchive(.tar, from: content)
    var (endOfLastMember, hasDamagedHeader) = (0, false)
    while true {
      switch try archive.nextHeader() {
      case .member(let member):
        let outcome = Result {
          try reading(member, archive)
          try archive.skipRestOfMember()
        }
        endOfLastMember = (try? outcome.get()) == nil ? archive.fetchedCount : archive.offset
        try listed(fitting(member, to: max(0, endOfLastMember - member.dataOffset)))
        try outcome.get()
      case .damaged:
        hasDamagedHeader = true
      case .end:
        if hasDamagedHeader { throw ReadError.damaged("a header is corrupt, so part of the archive is in no member") }
        // libarchive takes a cut between two members for the end.
        if archive.offset == endOfLastMember { throw ReadError.damaged("the archive is cut short") }
        return
      }
    }
  }

  /// A sparse header can claim more or less than the room that the member takes.
  private static func fitting(_ member: TarMember, to room: Int) -> TarMember {
    var member = member
    if member.storedSize > room || room - member.storedSize >= blockSize {
      (member.storedSize, member.holes) = (room, nil)
    }
    return member
  }
}
