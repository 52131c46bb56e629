import AtRestDocuments
import AtRestSupport
import CPlist
import TestSupport
import Testing

@Suite struct BinaryPlistTests {
  @Test(arguments: 1...8) func readsEveryWidth(width: Int) {
    let plist: PlistValue = ["user": ["tags": ["a", "Grüße 😀"], "note": "nul\0inside"]]
    let recording = Recording(plist.binary(offsetWidth: width, referenceWidth: 9 - width))
    #expect(recording.locations(of: "Grüße 😀") == ["user › tags[1]"])
    #expect(recording.locations(of: "nul\0inside") == ["user › note"])
    #expect(recording.locations(of: "tags") == ["user › tags"])
    #expect(recording.problems.isEmpty)
  }

  @Test func readsNumbersSetsAndDates() {
    let recording = Recording(
      PlistValue.binary(objects: [
        [0xC5, 1, 2, 3, 4, 5], [0x14] + 0.bigEndianBytes + UInt64.max.bigEndianBytes, [0x13] + (-5).bigEndianBytes,
        [0x12, 0xFF, 0xFF, 0xFF, 0xFF], [0x22] + Float(1.5).bitPattern.bigEndianBytes, [0x33] + 0.bigEndianBytes,
      ]))
    #expect(
      recording.leaves.map(\.text) == ["18446744073709551615", "-5", "4294967295", "1.5", "2001-01-01T00:00:00Z"])
  }

  @Test func decodesNestedData() {
    let plist: PlistValue = ["clé": .data(#"{"pw": "inner"}"#.bytes)]
    #expect(Recording(plist.binary).locations(of: "inner") == ["clé › pw"])
  }

  @Test func aSharedStringIsRepeatedOnlyIfSmall() {
    for (text, expected) in [("shared", ["a", "b"]), (String(repeating: "x ", count: 2000), ["a"])] {
      let string = PlistValue.marker(0x50, length: text.count) + text.bytes
      let file = PlistValue.binary(objects: [[0xD2, 1, 2, 3, 3], [0x51, 0x61], [0x51, 0x62], string])
      #expect(Recording(file).locations(of: text) == expected)
    }
  }

  @Test func sharedContainersAndCyclesEndWithoutAGap() {
    let doubling = Recording(PlistValue.binary(objects: (1...200).map { [0xA2, $0, $0] } + [[0x51, 0x61]]))
    #expect(doubling.leaves.map(\.text) == ["a", "a"])
    #expect(doubling.problems.isEmpty)
    let cycle = Recording(PlistValue.binary(objects: [[0xA1, 1], [0xA2, 0, 2], [0x51, 0x61]]))
    #expect(cycle.locations(of: "a") == ["[0][1]"])
    #expect(cycle.problems.isEmpty)
  }

  @Test func aLargeKeySharedByManyEntriesIsHandedOverOnce() {
    let key = String(repeating: "k ", count: 50_000)
    let references = [UInt8](repeating: 1, count: 5000) + [UInt8](repeating: 2, count: 5000)
    let recording = Recording(
      PlistValue.binary(objects: [
        PlistValue.marker(0xD0, length: 5000) + references, PlistValue.marker(0x50, length: key.count) + key.bytes, [0],
      ]))
    #expect(recording.leaves.map(\.text) == [key])
    #expect(recording.problems.isEmpty)
  }

  @Test func aBadObjectLosesNoOther() {
    let recording = Recording(
      PlistValue.binary(objects: [
        [0xA3, 1, 99, 2], [0xAF, 0x13] + Int.max.bigEndianBytes, [0x54] + "kept".bytes, [0x54] + "lost".bytes,
      ]))
    #expect(recording.locations(of: "kept") == ["[2]"])
    #expect(recording.locations(of: "lost") == ["unreferenced object"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func aBadTrailerIsAGap() {
    var file = (["key": "a value that is long enough"] as PlistValue).binary
    #expect(Recording(Array(file.dropLast(9))).gapReasons == [.damaged])
    file.replaceSubrange(file.count - 24..<file.count - 16, with: (1 << 62).bigEndianBytes)
    #expect(Recording(file).gapReasons == [.damaged])
  }

  @Test func changedBytesCauseDamageAtWorst() {
    var random = SeededRandom(seed: 3)
    let sound = PlistValue.keyedArchive(className: "A", ["k": ["é", 1, 2.5], "d": ["NS.objects": [.uid(1)]]]).binary
    for _ in 0..<300 {
      var file = sound
      for _ in 0..<3 { file[.random(in: 8..<file.count, using: &random)] = random.bytes(1)[0] }
      #expect(Set(Recording(file).gapReasons).isSubset(of: [.damaged]))
    }
  }

  @Test(arguments: [\PlistValue.binary, \PlistValue.xml] as [any KeyPath<PlistValue, [UInt8]> & Sendable])
  func looksValuesUp(form: any KeyPath<PlistValue, [UInt8]> & Sendable) throws {
    let value: PlistValue = ["id": "é", "n": -7, "on": true, "in": ["key": .data([1, 2])], "groups": ["a", "b"]]
    let plist = try value[keyPath: form].withBytes { try PropertyList($0) }
    #expect(plist.string("id") == "é")
    #expect(plist.integer("n") == -7)
    #expect(plist.bool("on") == true)
    #expect(plist.data("in", "key") == [1, 2])
    #expect(plist.strings("groups") == ["a", "b"])
    #expect(plist.keys("in") == ["key"])
    #expect(plist.string("n") == nil)
    #expect(plist.string("id", "deeper") == nil)
  }

  @Test func agreesWithLibplistOnRandomDocuments() {
    var random = SeededRandom(seed: 1)
    for _ in 0..<100 {
      let document = PlistValue.array([randomValue(depth: 4, &random), randomValue(depth: 2, &random)])
      let file = document.binary(offsetWidth: .random(in: 3...8, using: &random), referenceWidth: 2)
      var tree: plist_t?
      plist_from_bin(file.map(CChar.init(truncatingIfNeeded:)), UInt32(file.count), &tree)
      defer { plist_free(tree) }
      var length: UInt32 = 0
      let rewritten = atrest_plist_to_bin(tree, &length)
      defer { atrest_plist_bin_free(rewritten) }
      let expected = values(in: tree, at: "")
      for form in [file, Bytes(start: rewritten, count: Int(length)).array, document.xml] {
        let leaves = Recording(form).leaves.filter { $0.kind != .key }
        #expect(leaves.map { "\($0.location)=\($0.text)" } == expected)
      }
    }
  }

  /// Its strings are too short to be taken for an encoding.
  private func randomValue(depth: Int, _ random: inout SeededRandom) -> PlistValue {
    let count = Int.random(in: 0...4, using: &random)
    switch Int.random(in: 0..<(depth > 0 ? 7 : 4), using: &random) {
    case 0: return .string(random.word(count))
    case 1: return .string(random.word(count) + ["é", "日本", "😀", "<&", " "][count])
    case 2: return .integer(Int(truncatingIfNeeded: random.next()) >> (count * 14))
    case 3: return .data(random.word(count + 1).bytes)
    case 4: return .array((0..<count).map { _ in randomValue(depth: depth - 1, &random) })
    default: return .dictionary((0..<count).map { ("ü\($0)\(random.word(3))", randomValue(depth: depth - 1, &random)) })
    }
  }

  /// The values of libplist's tree, as `location=text`.
  private func values(in node: plist_t?, at location: String) -> [String] {
    var number: UInt64 = 0
    switch plist_get_node_type(node) {
    case PLIST_ARRAY:
      return (0..<plist_array_get_size(node)).flatMap {
        values(in: plist_array_get_item(node, $0), at: "\(location)[\($0)]")
      }
    case PLIST_DICT:
      var iterator: plist_dict_iter?
      plist_dict_new_iter(node, &iterator)
      defer { iterator?.deallocate() }
      return (0..<plist_dict_get_size(node)).flatMap { _ in
        var (key, child): (UnsafeMutablePointer<CChar>?, plist_t?) = (nil, nil)
        plist_dict_next_item(node, iterator, &key, &child)
        defer { key?.deallocate() }
        return values(in: child, at: "\(location) › \(key.map { String(cString: $0) } ?? "")")
      }
    case PLIST_STRING: return ["\(location)=\(String(cString: plist_get_string_ptr(node, nil)))"]
    case PLIST_DATA:
      let start = plist_get_data_ptr(node, &number)
      return ["\(location)=\(Bytes(start: start, count: Int(number)).string)"]
    default:
      plist_get_uint_val(node, &number)
      return ["\(location)=\(Int64(bitPattern: number))"]
    }
  }
}
