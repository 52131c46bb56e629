import AtRestReading
import AtRestSupport

/// Writes zip archives, sound or not.
package struct ZipBuilder {
  package enum Descriptor: Sendable, CaseIterable {
    case absent, signed, unsigned
  }

  /// Its fields start out true, and can be falsified before the archive is written.
  package struct Member {
    package var name: [UInt8]
    /// As it lies in the archive.
    package var data: [UInt8]
    package var method: UInt16
    package var size: Int
    package var checksum: UInt32
    package var mode: UInt32
    package var extraFields: [UInt16: [UInt8]]
    package var flags: UInt16 = 0
    package var comment = ""
    /// How many times the directory lists it.
    package var listings = 1
  }

  package var members: [Member] = []
  package var comment = ""
  private let isZip64: Bool
  private let descriptor: Descriptor

  package init(zip64: Bool = false, descriptor: Descriptor = .absent) {
    isZip64 = zip64
    self.descriptor = descriptor
  }

  package mutating func add(
    _ path: String, _ content: [UInt8], deflated: Bool = true, mode: UInt32 = 0o100644,
    extraFields: [UInt16: [UInt8]] = [:]
  ) {
    members.append(
      Member(
        name: path.bytes, data: deflated ? content.deflated(.raw) : content, method: deflated ? 8 : 0,
        size: content.count, checksum: content.withBytes { crc32(of: $0) }, mode: mode, extraFields: extraFields))
  }

  package mutating func addFolder(_ path: String, extraFields: [UInt16: [UInt8]] = [:]) {
    add(path + "/", [], deflated: false, mode: 0o040755, extraFields: extraFields)
  }

  package mutating func addSymlink(_ path: String, to target: String) {
    add(path, target.bytes, deflated: false, mode: 0o120777)
  }

  /// The members alone, as in an archive that was never finished.
  package var bytesWithoutDirectory: [UInt8] { members.flatMap(localRecord) }

  package var bytes: [UInt8] {
    var (body, directory, count) = ([UInt8](), [UInt8](), 0)
    for member in members {
      let record = centralRecord(member, offset: body.count)
      for _ in 0..<member.listings { directory += record }
      count += member.listings
      body += localRecord(member)
    }
    return body + directory + endRecords(count: count, size: directory.count, offset: body.count)
  }

  private func localRecord(_ member: Member) -> [UInt8] {
    let isDeferred = descriptor != .absent
    let sizes = isDeferred ? [0, 0] : [member.size, member.data.count]
    let extra = extraFields(of: member, zip64: sizes)
    var record = [
      "PK\u{3}\u{4}".bytes, commonFields(of: member), u32(isDeferred ? 0 : Int(member.checksum)), narrow(sizes[1]),
      narrow(sizes[0]), u16(member.name.count), u16(extra.count), member.name, extra, member.data,
    ]
    if descriptor == .signed { record.append("PK\u{7}\u{8}".bytes) }
    if isDeferred {
      record.append(member.checksum.littleEndianBytes)
      record += [member.data.count, member.size].map { isZip64 ? $0.littleEndianBytes : u32($0) }
    }
    return Array(record.joined())
  }

  private func centralRecord(_ member: Member, offset: Int) -> [UInt8] {
    let extra = extraFields(of: member, zip64: [member.size, member.data.count, offset])
    let record: [[UInt8]] = [
      "PK\u{1}\u{2}".bytes, [45, 3], commonFields(of: member), member.checksum.littleEndianBytes,
      narrow(member.data.count), narrow(member.size), u16(member.name.count), u16(extra.count),
      u16(member.comment.utf8.count), u32(0), u32(Int(member.mode) << 16), narrow(offset), member.name, extra,
      member.comment.bytes,
    ]
    return Array(record.joined())
  }

  private func endRecords(count: Int, size: Int, offset: Int) -> [UInt8] {
    var record: [[UInt8]] = []
    if isZip64 {
      record += ["PK\u{6}\u{6}".bytes, 44.littleEndianBytes, u16(45), u16(45)]
      record += [0, count, count, size, offset].map(\.littleEndianBytes)
      record += ["PK\u{6}\u{7}".bytes, u32(0), (offset + size).littleEndianBytes, u32(1)]
    }
    let shortCount = u16(isZip64 ? 0xFFFF : count)
    record += ["PK\u{5}\u{6}".bytes, u32(0), shortCount, shortCount, narrow(size), narrow(offset)]
    record += [u16(comment.utf8.count), comment.bytes]
    return Array(record.joined())
  }

  /// The version needed, the flags, the method and the time.
  private func commonFields(of member: Member) -> [UInt8] {
    [45, member.flags | (descriptor == .absent ? 0 : 8), member.method, 0, 0x21].flatMap(\.littleEndianBytes)
  }

  private func extraFields(of member: Member, zip64 numbers: [Int]) -> [UInt8] {
    var fields = member.extraFields
    if isZip64 { fields[1] = numbers.flatMap(\.littleEndianBytes) }
    return fields.sorted { $0.key < $1.key }.flatMap { id, data in id.littleEndianBytes + u16(data.count) + data }
  }

  private func narrow(_ number: Int) -> [UInt8] { u32(isZip64 ? -1 : number) }
  private func u16(_ number: Int) -> [UInt8] { UInt16(truncatingIfNeeded: number).littleEndianBytes }
  private func u32(_ number: Int) -> [UInt8] { UInt32(truncatingIfNeeded: number).littleEndianBytes }
}
