import AtRestModel
import AtRestReading
import TestSupport
import Testing

@testable import AtRestKit

extension BundleConstants {
  init(_ files: [String: [UInt8]], streamed: Bool = false, effort: Int = 1) {
    let entries = files.map { path, bytes in
      let stream = Entry(path: path, size: bytes.count) { .sequential(SourceStream(MemorySource(bytes))) }
      return streamed ? stream : Entry(path: path, bytes: bytes)
    }
    var limits = Limits()
    limits.keyEffort = effort
    self.init(in: FileSet(entries), context: ReadContext(registry: .withoutPrograms, limits: limits))
  }

  var strings: [String] { texts.map { String(decoding: $0.bytes, as: UTF8.self) } }

  subscript(text: String) -> KeyCandidate? { texts.first { $0.bytes == text.bytes } }
}

@Suite struct BundleConstantsTests {
  private func zeros(_ count: Int) -> [UInt8] { Array(repeating: 0, count: count) }

  @Test(arguments: [false, true]) func readsEachKindOfStringInEverySlice(streamed: Bool) {
    var device = MachOBuilder(strings: ["abc", "in the strings"], constants: zeros(8) + "an array of char\0".bytes)
    device.add("__ustring", "pässwörd\0".utf16.flatMap(\.littleEndianBytes))
    device.add("__objc_methname", "viewDidLoad\0".bytes)
    device.add("__objc_methtype", "v24@0:8@16\0".bytes)
    let file = MachOBuilder.fat([MachOBuilder(.x86, strings: ["simulator only"]), device])
    let constants = BundleConstants(["Main.debug.dylib": file], streamed: streamed)
    #expect(
      Set(constants.strings) == ["simulator only", "in the strings", "an array of char", "pässwörd", "viewDidLoad"])
    #expect(constants["in the strings"]?.offset == file.firstRange(of: "in the strings".bytes)?.lowerBound)
    #expect(constants["in the strings"]?.path == "Main.debug.dylib")
    #expect(constants.notes.isEmpty && !constants.isCutShort)
  }

  /// The code is that of swiftc 6.3 with -O. It skips zero halves, interleaves registers, makes a head from bit
  /// patterns, and copies one.
  @Test func putsSmallSwiftStringsTogether() {
    let arm64 = """
      a0298fd2606aa6f2604ccef2a08ceef2010a88d2616eaef20180fdf262aa8cd2624caef2a28ccef2a265e9f2a32c8fd20340fdf200000014\
      02ad8ed2c28daef2a24ccef24206e0f2204c8c52608cac720180fcd203e0fcd200000014006e98d28074aef260eecef260d8f6f2418e8cd2\
      2106a0f20160f5f2224686d26286a6f2a2c6c6f2e206e7f20300fdd2000000140800009008010091088100d1414c8cd2414cacf2414cccf2\
      41ecfdf2030141b2e0c703b200c000b2220380d20200faf200000014000000900000009100000014e02a8ed2e046aff26009cef240a6edf2\
      210780d20120fdf2e20300aa032b8bd20340fdf200000014
      """
    let constants = BundleConstants(["Main": MachOBuilder(code: [UInt8](hexDigits: arm64)).bytes])
    let expected: Set = [
      "MyS3cretP@ss", "Secret-Key", "abcd", "hunter2", "pässwörd1", "12345678", "aaaaaaaabbbbbbb", "Wq7zKp2m9",
      "Wq7zKp2mXY",
    ]
    #expect(expected.isSubset(of: constants.strings))
    #expect(Set(constants.strings.prefix(2)) == ["MyS3cretP@ss", "Secret-Key"])
    #expect(constants["MyS3cretP@ss"]?.offset == MachOBuilder.firstOffset)

    let x86 = """
      48bf4d7953336372657448be50407373000000ec48ba5365637265742d4b48b965790000000000eae900000000\
      48be00000000000000e448ba68756e746572320048b900000000000000e7bf61626364e900000000
      """
    let simulator = BundleConstants(["Main": MachOBuilder(.x86, code: [UInt8](hexDigits: x86)).bytes])
    #expect(Set(simulator.strings).isSuperset(of: ["MyS3cretP@ss", "Secret-Key", "abcd", "hunter2"]))
  }

  @Test func putsArraysThatCodeFillsTogether() {
    // From clang with -O2.
    let byWord = """
      28fc98d28846a2f2a801def2a875f1f2e80300f908da9dd2c803bcf26877c7f2c8d6ebf2e80700f968b899d248ebb1f26857c4f26879f2f2\
      e80b00f9c8a184d268d3a2f22841d1f268e2eff2e80f00f9e003009100000094
      """
    let words: [UInt64] = [0x8BAD_F00D_1234_C7E1, 0x5EB6_3BBB_E01E_EED0, 0x93CB_22BB_8F5A_CDC3, 0x7F13_8A09_169B_250E]
    // As swiftc does with -Onone: `mov w8, #byte` and `strb w8, [x0, #n]`, or `strb wzr`.
    let key = [UInt8](hexDigits: "3a91c407ee5218bd66002b89d34ca57e")
    let byByte = key.enumerated().flatMap { index, byte -> [UInt32] in
      let store = 0x3900_0000 | UInt32(32 + index) << 10
      return byte == 0 ? [store | 31] : [0x5280_0008 | UInt32(byte) << 5, store | 8]
    }
    let code = [UInt8](hexDigits: byWord) + byByte.flatMap(\.littleEndianBytes)
    let found = BundleConstants(["Main": MachOBuilder(code: code).bytes]).texts.map(\.bytes)
    #expect(found.contains(words.flatMap(\.littleEndianBytes)))
    #expect(found.contains(key))
  }

  @Test func endsADartStringAtItsLength() {
    let key = "0123456789abcdefFEDCBA9876543210"
    func object(_ text: String) -> [UInt8] {
      let length: [UInt8] = UInt64(2 * text.count).littleEndianBytes
      return "2\u{5}\0\0hash".bytes + length + text.bytes
    }
    let start = [UInt8](hexDigits: "f5f5dcdc3a91c407ee5218bd66f02b89d34ca500")
    let packed: [UInt8] = [0x80 | 12] + "packed".bytes + [0x41, 0x81]
    let app = MachOBuilder(constants: start + object(key) + object("speed") + zeros(11) + packed)
    let constants = BundleConstants(["Frameworks/App.framework/App": app.bytes])
    #expect(constants.strings == [key, "packed", "speed"] && constants.stretches.isEmpty)
  }

  @Test(arguments: [false, true]) func cutsNothingAtTheEdgeOfAWindow(streamed: Bool) throws {
    var random = SeededRandom(seed: 1)
    let edge = 256 << 10
    let table = random.bytes(edge + 9000)
    let program = MachOBuilder(
      code: zeros(edge - 12) + MachOBuilder.code(returning: "acrossTheEdge"),
      strings: [String(repeating: "x", count: edge - 5), "also across"], constants: table)
    let file = program.bytes
    let script = String(repeating: " ", count: edge - 5) + "f('in the script')"
    let constants = BundleConstants(["Main": file, "www/app.js": script.bytes], streamed: streamed)
    #expect(Set(constants.strings).isSuperset(of: ["acrossTheEdge", "also across", "in the script"]))
    #expect(!constants.strings.contains { $0.hasPrefix("xxxx") || $0 == " across" })

    var whole = Set<Int>()
    for stretch in constants.stretches {
      let offset = try #require(stretch.offset)
      #expect(offset % 8 == 0 && stretch.bytes.count <= 4096 && stretch.shape == .stretch)
      #expect(file[offset...].starts(with: stretch.bytes))
      whole.formUnion(stride(from: offset, through: offset + stretch.bytes.count - 64, by: 8))
    }
    #expect(whole.count == (table.count - 64) / 8 + 1)
  }

  @Test func putsLoneArraysBeforeTablesAndDropsWhatIsNoKey() {
    var random = SeededRandom(seed: 2)
    let (table, key, unaligned) = (random.bytes(2048), random.bytes(32), random.bytes(16))
    let pointers = (0..<200).flatMap { (0x0010_0001_0000_4000 + $0 * 1048).littleEndianBytes }
    let offsets = (0..<200).flatMap { Int32(-70 * $0 - 9).littleEndianBytes }
    var program = MachOBuilder(constants: table + zeros(64) + pointers + zeros(64) + offsets + zeros(64))
    program.add(
      "__data", "Plain text is no array of key bytes.....".bytes + zeros(24) + key + zeros(35) + unaligned + zeros(29))
    let stretches = BundleConstants(["Main": program.bytes]).stretches.map(\.bytes)
    #expect(stretches == [key, zeros(3) + unaligned + zeros(5), table])
  }

  @Test func skipsOnlyWhatTheAppStoreEncrypted() {
    var program = MachOBuilder(strings: ["this is hidden.", "this is clear"])
    program.encryptedCount = 16
    let constants = BundleConstants(["Main": program.bytes])
    #expect(constants.strings == ["this is clear"])
    #expect(constants.notes.count == 1 && constants.notes[0].hasPrefix("Main: the executable is encrypted"))
    #expect(BundleConstants(["Main": MachOBuilder.fat([program, MachOBuilder(strings: ["dumped"])])]).notes.isEmpty)
  }

  @Test func readsTheStringsOfAScript() {
    let script = #"""
      var r=/["']/g,a="double",b='it\'s \x41\u00e9',c=`back tick`;// don't
      function f(){return"returned"}g({secretKey:"harbour"},"one",x,"last")
      """#
    let constants = BundleConstants(["main.jsbundle": FuzzCorpus.add(script.bytes, as: "script")])
    #expect(Set(constants.strings) == ["double", "it's Aé", "back tick", "returned", "harbour", "last"])
    #expect(constants.strings.first == "harbour")
    #expect(constants["double"]?.offset == 17)
  }

  @Test(arguments: [76, 96, 98]) func readsTheStringsOfHermesBytecode(version: Int) {
    let long = String(repeating: "long ", count: 51)
    let file = hermesBytecode(version: version, strings: [long, "pässwörd", "Secret-Key"], identifiers: ["secretKey"])
    let constants = BundleConstants(["main.jsbundle": file])
    #expect(Set(constants.strings) == [long, "pässwörd", "Secret-Key", "secretKey"])
    #expect(constants.strings.first == "Secret-Key")
    #expect(constants["Secret-Key"]?.offset == file.firstRange(of: "Secret-Key".bytes)?.lowerBound)
  }

  @Test(arguments: [false, true]) func readsSettingsAndKeyFiles(streamed: Bool) {
    var random = SeededRandom(seed: 3)
    let (raw, data) = (random.bytes(32), random.bytes(64))
    let info: PlistValue = ["CFBundleName": "Harbour", "Vault": ["EncryptionKey": "lighthouse"], "k": .data(data)]
    let settings = "# a note\nexport DB_PASSWORD=\"sea gull\"\nOTHER=plain # why\n"
    let files: [String: [UInt8]] = [
      "Info.plist": info.binary, "config.json": #"{"aesKey": "anchor"}"#.bytes, "key.bin": raw,
      "Frameworks/App.framework/flutter_assets/.env": FuzzCorpus.add(settings.bytes, as: "settings"),
      "key.txt": "c2l4dGVlbiBieXRlIGtleQ==\n".bytes,
      "Keys.strings": [0xFF, 0xFE] + "\"secret\" = \"compass\";\n".utf16.flatMap(\.littleEndianBytes),
      "_CodeSignature/CodeResources": info.xml, "Main.storyboardc/Info.plist": #"{"a": "unwanted"}"#.bytes,
    ]
    let constants = BundleConstants(files, streamed: streamed)
    let best = constants.texts.prefix(7).map(\.bytes)
    let texts = ["lighthouse", "anchor", "sea gull", "c2l4dGVlbiBieXRlIGtleQ==", "compass"]
    #expect(Set(best) == Set(texts.map(\.bytes) + [raw, data]))
    #expect(constants["lighthouse"]?.trail.location == "Vault › EncryptionKey")
    #expect(constants["lighthouse"]?.path == "Info.plist")
    #expect(constants["sea gull"]?.offset == 29)
    #expect(constants["plain"] != nil && constants["unwanted"] == nil)
    #expect(constants.notes.isEmpty)
  }

  @Test(arguments: [false, true]) func namesWhatItCouldNotRead(streamed: Bool) {
    let program = MachOBuilder(strings: ["still found", String(repeating: "x", count: 99)]).bytes
    let files = [
      "Main": Array(program.dropLast(50)), "main.jsbundle": Array(hermesBytecode(strings: ["gone"]).dropLast()),
    ]
    let constants = BundleConstants(files, streamed: streamed)
    #expect(constants["still found"] != nil)
    #expect(
      constants.notes == [
        "main.jsbundle: not read in full for keys: Hermes bytecode ends early",
        "Main: not read in full for keys: an executable ends early",
      ])
  }

  @Test func survivesDamage() {
    var random = SeededRandom(seed: 4)
    let program = MachOBuilder(code: random.bytes(400), strings: ["some text"], constants: random.bytes(99))
    for whole in [program.bytes, MachOBuilder.fat([program]), hermesBytecode(strings: ["some text", "wïde"])] {
      for offset in stride(from: 4, to: min(400, whole.count - 4), by: 4) {
        var hostile = whole
        hostile.replaceSubrange(offset..<offset + 4, with: [0xFF, 0xFF, 0xFF, 0xFF])
        let constants = BundleConstants(["Main": hostile])
        #expect(constants.texts.allSatisfy { (4...256).contains($0.bytes.count) && $0.offset ?? 0 < whole.count })
      }
    }
  }

  @Test func saysWhenABoundLeftSomethingOut() {
    let files = ["large.json": "[".bytes + Array(repeating: 0x20, count: 4 << 20) + #""wanted"]"#.bytes]
    let constants = BundleConstants(files)
    #expect(constants.isCutShort && constants.notes == ["large.json: not read in full for keys: larger than 4 MiB"])
    let more = BundleConstants(files, effort: 2)
    #expect(more.strings == ["wanted"] && !more.isCutShort)
  }

  @Test func keepsTheBestOfTooMany() {
    let list = Shortlist(of: .value, mostCandidates: 8, mostBytes: 1000)
    list.begin(path: "Main")
    for number in 0..<100 { "text \(number)".withBytes { list.offer($0, score: number % 25, offset: number) } }
    "text 0".withBytes { list.offer($0, score: 99, offset: 100) }
    #expect(list.finish().map(\.offset) == [100, 24, 49, 74, 99, 23, 48, 73])
    #expect(list.bestDropped == 23)
  }
}
