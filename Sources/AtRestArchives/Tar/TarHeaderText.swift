import AtRestSupport

/// Gathers what lies between the contents of a tar's members: owners' names, pax records, padding and junk.
///
/// It leaves out what a member reports itself, and the numbers, whose digits would match short seeds.
package struct TarHeaderText {
  private static let nameFields = [0..<100, 157..<257, 345..<500]
  private static let numberFields = [100..<156, 329..<345]
  private static let numericRecords: Set = [
    "atime", "ctime", "mtime", "size", "uid", "gid", "LIBARCHIVE.creationtime", "SCHILY.dev", "SCHILY.ino",
    "SCHILY.nlink",
  ]
  /// More zeros than any wide character holds.
  private static let separator = [UInt8](repeating: 0, count: 8)

  /// Each different run of bytes, once.
  package private(set) var bytes: [UInt8] = []
  private var seen: Set<[UInt8]> = []

  package init() {}

  /// `between` starts at `offset` in the archive, and runs to the member's data or else to the archive's end.
  package mutating func add(_ between: Bytes, at offset: Int, before member: TarMember?) {
    let copy = ByteBuffer(between)
    defer { withExtendedLifetime(copy) {} }
    if let member { Self.blankHeaders(of: member, in: copy.mutableBytes.from(-offset & (TarArchive.blockSize - 1))) }
    var rest = copy.bytes
    while case let start = rest.skip(from: 0, while: { $0 == 0 }), start < rest.count {
      let end = Self.separator.withBytes { rest.firstIndex(of: $0, from: start) } ?? rest.count
      let run = rest.slice(start, end).array
      if seen.insert(run).inserted { bytes += Self.separator + run + Self.separator }
      rest = rest.from(end)
    }
  }

  private static func blankHeaders(of member: TarMember, in blocks: MutableBytes) {
    for start in stride(from: 0, to: blocks.count, by: TarArchive.blockSize) {
      let header = blocks.slice(start, start + TarArchive.blockSize)
      guard TarArchive.hasSignature(header.bytes) else { continue }
      let data = blocks.from(start + TarArchive.blockSize)
      switch header.bytes[156] {
      case "x": blankRecords(of: member, in: data)
      case "L", "K": blankName(of: member, in: data)
      default: break
      }
      for field in nameFields { blankName(of: member, in: header.slice(field.lowerBound, field.upperBound)) }
      for field in numberFields.map({ header.slice($0.lowerBound, $0.upperBound) })
      where field.bytes.allSatisfy({ $0.isDigit || $0 == " " || $0 == 0 }) {
        field.fill(with: 0)
      }
    }
  }

  /// A header may hold only a part of the path, with a folder of the writer's own put in.
  private static func blankName(of member: TarMember, in field: MutableBytes) {
    let name = field.upTo(field.bytes.firstIndex(of: 0) ?? field.count)
    // Python writes a question mark for what is not ASCII.
    let isKnown = "\(member.path)/\(member.linkTarget)".withBytes { known in
      name.bytes.array.split { $0 == "/" || $0 == "?" }.allSatisfy { part in
        Array(part).withBytes { $0.equals(".") || isWritersFolder($0) || known.firstIndex(of: $0) != nil }
      }
    }
    if isKnown { name.fill(with: 0) }
  }

  private static func isWritersFolder(_ name: Bytes) -> Bool {
    name.equals("PaxHeader") || (name.starts(with: "PaxHeaders") && name.from(11).allSatisfy(\.isDigit))
  }

  /// A pax record is `LENGTH KEY=VALUE` and a line end.
  private static func blankRecords(of member: TarMember, in records: MutableBytes) {
    var rest = records
    while case let digits = rest.bytes.skip(from: 0, while: \.isDigit),
      let length = Int(rest.bytes.upTo(digits).string), length <= rest.count,
      let equals = rest.bytes.upTo(length).firstIndex(of: UInt8(ascii: "="))
    {
      let (key, value) = (rest.bytes.slice(digits + 1, equals).string, rest.slice(equals + 1, length - 1))
      if isReported(key, value.bytes, by: member) { rest.upTo(length).fill(with: 0) }
      rest = rest.from(length)
    }
  }

  private static func isReported(_ key: String, _ value: Bytes, by member: TarMember) -> Bool {
    if numericRecords.contains(key) { return value.allSatisfy { $0.isDigit || $0 == "." || $0 == "-" } }
    if ["path", "linkpath", "GNU.sparse.name"].contains(key) {
      return [member.path, member.linkTarget].map(TarMember.normalized).contains(TarMember.normalized(value.string))
    }
    return member.attributes.contains { attribute in
      if key == "SCHILY.xattr.\(attribute.name)" { return attribute.value.elementsEqual(value) }
      return key == "LIBARCHIVE.xattr.\(attribute.name)" && Base64.encode(attribute.value).utf8.starts(with: value)
    }
  }
}
