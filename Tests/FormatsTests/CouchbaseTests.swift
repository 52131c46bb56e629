import AtRestDatabases
import AtRestModel
import TestSupport
import Testing

/// Writes Fleece from the leaves up. Each method returns a slot for a later collection.
private final class FleeceWriter {
  enum Slot {
    case number(Int)
    case pointer(to: Int)
  }

  private var output: [UInt8] = []

  func raw(_ bytes: [UInt8]) -> Slot {
    defer { output += bytes + (bytes.count.isMultiple(of: 2) ? [] : [0]) }
    return .pointer(to: output.count)
  }

  func string(_ text: String) -> Slot {
    let count = UInt8(text.utf8.count)
    return raw((count < 15 ? [0x40 | count] : [0x4F, count]) + text.bytes)
  }

  func array(_ slots: [Slot], isWide: Bool = false) -> Slot { collection(0x6000, slots.count, slots, isWide) }
  func dictionary(_ slots: Slot...) -> Slot { collection(0x7000, slots.count / 2, slots, false) }

  func finish(_ root: Slot) -> [UInt8] {
    append(root, isWide: false)
    return output
  }

  private func collection(_ type: Int, _ count: Int, _ slots: [Slot], _ isWide: Bool) -> Slot {
    let header = UInt16(type | (isWide ? 0x800 : 0) | min(count, 2047)).bigEndianBytes
    let start = raw(header + (count >= 2047 ? [UInt8(count - 2047)] : []))
    for slot in slots { append(slot, isWide: isWide) }
    return start
  }

  private func append(_ slot: Slot, isWide: Bool) {
    switch slot {
    case .number(let number):
      output += UInt16(number & 0xFFF).bigEndianBytes + (isWide ? [0, 0] : [])
    case .pointer(let target):
      let distance = (output.count - target) / 2
      output += isWide ? UInt32(1 << 31 | distance).bigEndianBytes : UInt16(1 << 15 | distance).bigEndianBytes
    }
  }
}

private func fleece(_ root: (FleeceWriter) -> FleeceWriter.Slot) -> [UInt8] {
  let writer = FleeceWriter()
  return writer.finish(root(writer))
}

@Suite struct CouchbaseTests {
  private func document(_ password: String) -> [UInt8] { fleece { $0.dictionary(.number(1), $0.string(password)) } }

  private func revision(flags: UInt8, _ body: [UInt8] = []) -> [UInt8] {
    UInt32(12 + body.count).bigEndianBytes + [255, 255, flags | (body.isEmpty ? 0 : 0x80), 3, 1, 2, 3, 9] + body
  }

  private func read(
    _ body: [UInt8], extra: [UInt8] = [], table: String = "kv_default", flags: Int = 0, limits: Limits = Limits()
  ) throws -> Recording {
    let keys = fleece { $0.array([$0.string("name"), $0.string("password")]) }
    let builder = try SQLiteBuilder(
      """
      CREATE TABLE kv_info(key TEXT PRIMARY KEY, sequence, flags, version, body BLOB);
      INSERT INTO kv_info VALUES ('SharedKeys', 0, 0, NULL, \(keys.sqlLiteral));
      CREATE TABLE "\(table)"(key TEXT PRIMARY KEY, sequence, flags, version, body BLOB, extra BLOB);
      INSERT INTO "\(table)" VALUES ('user::1', 1, \(flags), NULL, \(body.sqlLiteral), \(extra.sqlLiteral));
      """)
    return Recording(files: builder.files(), limits: limits)
  }

  @Test func namesEveryKindOfValue() throws {
    let body = fleece { writer in
      let numbers = [
        .number(-77), writer.raw([0x11, 0x00, 0x80]), writer.raw([0x19, 0x00, 0x80]),
        writer.raw([0x28, 0] + 2.5.bitPattern.littleEndianBytes), writer.raw([0x38, 0]),
      ]
      let long = writer.array(Array(repeating: .number(0), count: 2049) + [writer.string("last")])
      return writer.dictionary(
        .number(0), writer.string("a name of some length"), .number(9), writer.string("unnamed"),
        writer.string("numbers"), writer.array(numbers, isWide: true), writer.string("long"), long,
        writer.string("data"), writer.raw([0x5B] + #"{"k":"raw"}"#.bytes))
    }
    let recording = try read(body, table: #"kv_.app.\Users"#)
    let expected = [
      "a name of some length": "name", "unnamed": "key 9", "-77": "numbers[0]", "-32768": "numbers[1]",
      "32768": "numbers[2]", "2.5": "numbers[3]", "last": "long[2049]", "raw": "data › k",
    ]
    for (text, place) in expected { #expect(recording.locations(of: text) == ["app.Users (user::1) › \(place)"]) }
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: [2, 3]) func marksOldRevisionsAsDeleted(version: Int) throws {
    let older = revision(flags: 0, document("before")) + revision(flags: 0) + [0, 0, 0, 0]
    let recording =
      version == 2
      ? try read(revision(flags: 2, document("now")) + older)
      : try read(document("now"), extra: revision(flags: 2) + older)
    #expect(recording.locations(of: "now") == ["_default (user::1) › password"])
    #expect(recording.locations(of: "before", deleted: true) == ["_default (user::1) › old revision › password"])
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: [("kv_del_default", 0), ("kv_default", 1)]) func marksDeletedDocuments(table: String, flags: Int)
    throws
  {
    let recording = try read(document("gone"), table: table, flags: flags)
    #expect(recording.locations(of: "gone", deleted: true) == ["_default (user::1) › password"])
  }

  @Test func readsTheRemoteRevisionsOfVersion4() throws {
    let remote = fleece { writer in
      // A pointer with this flag leads back into the body.
      let shared = writer.raw([0xC0, 0, 0, 0x20])
      let properties = writer.dictionary(.number(0), shared, .number(1), writer.string("before"))
      return writer.array([writer.dictionary(writer.string("."), properties)])
    }
    let recording = try read(document("now"), extra: [0, 0, 0, 0] + remote)
    #expect(recording.locations(of: "before", deleted: true) == ["_default (user::1) › old revision[0] › . › password"])
    #expect(recording.problems.isEmpty)
  }

  @Test func inheritsFromAParentDictionary() throws {
    let recording = try read(
      fleece {
        let parent = $0.dictionary(.number(0), $0.string("ann"), .number(1), $0.string("before"))
        return $0.dictionary(.number(-2048), parent, .number(1), $0.string("now"))
      })
    #expect(recording.locations(of: "ann") == ["_default (user::1) › name"])
    #expect(recording.locations(of: "now") == ["_default (user::1) › password"])
    #expect(recording.locations(of: "before", deleted: true) == ["_default (user::1) › password"])
  }

  @Test func listsTruncatedAndLoopingDocuments() throws {
    let secret = "a password of some length"
    let tree = revision(flags: 2, document(secret))
    for body in [document(secret).dropLast(3), Array(tree.dropLast(3))] {
      let recording = try read(body)
      #expect(recording.gapReasons == [.damaged])
      #expect(recording.leaves.contains { $0.text.hasPrefix(secret) })
    }
    #expect(try read([0x60, 1, 0x80, 1, 0x80, 2]).gapReasons == [.damaged])
  }

  @Test func stopsAtValuesSharedWithoutEnd() throws {
    let body = fleece { writer in (0..<60).reduce(writer.raw([0x30, 0])) { inner, _ in writer.array([inner, inner]) } }
    var limits = Limits()
    limits.decodedBytesFloor = 1 << 16
    #expect(try read(body, limits: limits).gapReasons == [.limit])
  }
}
