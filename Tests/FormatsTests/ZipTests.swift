import AtRestModel
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestArchives
@testable import AtRestReading

@Suite struct ZipTests {
  private func list(_ bytes: [UInt8]) throws -> (members: [ZipMember], damage: ReadError?) {
    var members: [ZipMember] = []
    let damage = try ZipArchive(source: MemorySource(bytes)).forEachMember { members.append($0) }
    return (members, damage)
  }

  private func content(_ member: ZipMember) throws -> String {
    let buffer = try member.entry.load()
    return withExtendedLifetime(buffer) { buffer.bytes.string }
  }

  private func sample(zip64: Bool = false, descriptor: ZipBuilder.Descriptor = .absent) -> ZipBuilder {
    var zip = ZipBuilder(zip64: zip64, descriptor: descriptor)
    zip.add("a/one.json", #"{"pw": "first value"}"#.bytes)
    zip.add("two.txt", "second value".bytes, deflated: false)
    zip.add("three.txt", "third value".bytes)
    return zip
  }

  @Test(arguments: [false, true], [0, 1000]) func listsMembers(zip64: Bool, bytesInFront: Int) throws {
    var zip = ZipBuilder(zip64: zip64)
    zip.addFolder("a")
    zip.add("a/é", "packed".bytes, extraFields: [0x4B47: [1, 2, 3]])
    zip.add("./b", "plain".bytes, deflated: false)
    zip.addSymlink("c", to: "b")
    zip.comment = "PK\u{5}\u{6}" + String(repeating: "\0", count: 18)
    let (members, damage) = try list([UInt8](repeating: 7, count: bytesInFront) + zip.bytes)
    #expect(damage == nil)
    #expect(members.map(\.path) == ["a", "a/é", "b", "c"])
    #expect(members.map(\.kind) == [.folder, .file, .file, .symlink])
    #expect(try members.map(content) == ["", "packed", "plain", "b"])
    #expect(members.map { $0.extraField(0x4B47) } == [nil, [1, 2, 3], nil, nil])
    #expect(members.map(\.entry.storedSize) == zip.members.map(\.data.count))
  }

  @Test func decodesNames() throws {
    var zip = sample()
    zip.members[0].name = [0x80, 0xE1, 0xFF]
    zip.members[1].name = #"dir\file"#.bytes
    zip.members[2].name = #"/dir/odd\name"#.bytes
    zip.add("?", [], extraFields: [0x7075: [1] + "?".withBytes { crc32(of: $0) }.littleEndianBytes + "ж".bytes])
    #expect(try list(zip.bytes).members.map(\.path) == ["Çß\u{A0}", "dir/file", #"dir/odd\name"#, "ж"])
  }

  @Test func listsMoreMembersThanSixteenBitsCount() throws {
    var zip = sample()
    zip.members[0].listings = 66_000
    let (members, damage) = try list(zip.bytes)
    #expect(members.count == 66_002 && damage == nil)
  }

  @Test func locatesContentNamesAndComments() {
    var zip = sample()
    zip.addFolder("empty folder")
    zip.comment = "about the archive"
    zip.members[1].comment = "about two"
    let recording = Recording(zip.bytes)
    #expect(recording.locations(of: "first value") == ["a/one.json › pw"])
    #expect(recording.locations(of: "about the archive") == ["comment"])
    #expect(recording.locations(of: "about two") == ["two.txt › comment"])
    #expect(recording.leaves.filter { $0.text == "empty folder" }.map(\.kind) == [.key])
    #expect(recording.gapReasons == [])
  }

  @Test func goesOnAfterMembersThatCannotBeRead() {
    var zip = sample()
    zip.members[0].flags = 1
    zip.members[1].method = 98
    let recording = Recording(zip.bytes)
    #expect(recording.gapReasons == [.encrypted, .unsupported])
    #expect(recording.problems.map(\.trail.location) == ["a/one.json", "two.txt"])
    #expect(recording.problems.last?.error.description.contains("PPMd") == true)
    #expect(recording.locations(of: "third value") == ["three.txt"])
  }

  @Test(arguments: [nil, 1, Int.max]) func deliversMemberWithFalseChecksumOrSize(size: Int?) {
    var zip = sample(zip64: true)
    if let size { zip.members[2].size = size } else { zip.members[2].checksum ^= 1 }
    let recording = Recording(zip.bytes)
    #expect(recording.locations(of: "third value") == ["three.txt"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test(arguments: [false, true], ZipBuilder.Descriptor.allCases)
  func recoversMembersWithoutDirectory(zip64: Bool, descriptor: ZipBuilder.Descriptor) throws {
    let zip = sample(zip64: zip64, descriptor: descriptor)
    for bytes in [zip.bytesWithoutDirectory, Array(zip.bytes.dropLast(30))] {
      let (members, damage) = try list(bytes)
      #expect(try members.map(content) == [#"{"pw": "first value"}"#, "second value", "third value"])
      #expect(members.map(\.entry.size) == [21, 12, 11])
      #expect(damage?.reason == .damaged)
    }
  }

  @Test func recoversOnlyWhatABrokenDirectoryLacks() throws {
    var bytes = sample().bytes
    bytes[bytes.count - 22 - 46 - "three.txt".count] = 0
    let recording = Recording(bytes)
    #expect(recording.locations(of: "second value") == ["two.txt"])
    #expect(recording.locations(of: "third value") == ["three.txt"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test(arguments: ZipBuilder.Descriptor.allCases)
  func doesNotTakeAnInnerDirectoryForItsOwn(descriptor: ZipBuilder.Descriptor) {
    var outer = ZipBuilder(descriptor: descriptor)
    outer.add("note", "outer value".bytes)
    outer.add("inner.zip", sample(descriptor: descriptor).bytes, deflated: false)
    let recording = Recording(outer.bytesWithoutDirectory)
    #expect(recording.locations(of: "outer value") == ["note"])
    #expect(recording.locations(of: "third value") == ["inner.zip › three.txt"])
  }

  @Test func everyTruncationIsAGap() {
    let bytes = sample(zip64: true, descriptor: .signed).bytes
    for length in 6..<bytes.count {
      #expect(Recording(Array(bytes.prefix(length))).gapReasons.contains(.damaged), "cut at \(length)")
    }
  }

  @Test func oneFalseByteNeverCostsBothEnds() {
    let bytes = sample(zip64: true).bytes
    for index in 4..<bytes.count {
      var changed = bytes
      changed[index] ^= 0xFF
      let texts = Recording(changed).leaves.map(\.text)
      #expect(texts.contains("first value") || texts.contains("third value"), "byte \(index)")
    }
  }

  @Test(arguments: [false, true]) func overlappingMembersStayWithinTheBudget(deflated: Bool) {
    var zip = ZipBuilder()
    zip.add("bomb", [UInt8](repeating: 0, count: 100_000), deflated: deflated)
    zip.members[0].listings = 500
    var limits = Limits()
    (limits.decodedBytesFloor, limits.expansionRatio) = (1 << 20, 10)
    let recording = Recording(zip.bytes, limits: limits)
    #expect(recording.gapReasons == [.limit])
    #expect(recording.leaves.filter { $0.bytes.count == 100_000 }.count < 100)
  }

  @Test func readsLargeArchiveInPartsInOrder() {
    var zip = ZipBuilder()
    for index in 0..<2 {
      zip.add("filler\(index)", [UInt8](repeating: 0, count: Parts.smallestSize), deflated: false)
      zip.add("note\(index)", "wanted value".bytes)
    }
    let recording = Recording(zip.bytes)
    #expect(recording.locations(of: "wanted value") == ["note0", "note1"])
    #expect(recording.gapReasons == [])
  }
}
