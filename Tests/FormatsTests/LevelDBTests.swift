import AtRestSupport
import TestSupport
import Testing

@testable import AtRestMobileStores
@testable import AtRestReading

@Suite struct LevelDBTests {
  private typealias Proto = ProtobufBuilder

  private func put(_ key: String, _ value: String) -> LevelDBBuilder.Write { (key.bytes, value.bytes) }
  private func read(log writes: [LevelDBBuilder.Write]) -> Recording { Recording(LevelDBBuilder.log(writes)) }

  @Test func checksumMatchesTheStandardVector() {
    let crc: UInt32 = 0xE306_9283
    #expect(LevelDBChecksum(Bytes("123456789")).stored == (crc >> 15 | crc << 17) &+ 0xA282_EAD8)
  }

  @Test func logTellsLiveFromOverwrittenAndDeleted() {
    let log = read(log: [put("token", "old"), put("pin", "4821"), put("token", "new"), ("pin".bytes, nil)])
    #expect(log.locations(of: "new") == ["token"])
    #expect(log.locations(of: "old", deleted: true) == ["token"])
    #expect(log.locations(of: "4821", deleted: true) == ["pin"])
    #expect(log.locations(of: "pin").isEmpty)
    #expect(log.problems.isEmpty && log.summary.format?.id == "LevelDB log")
  }

  @Test func recordIsJoinedAcrossBlocks() {
    let long = String(repeating: "lorem ipsum. ", count: 6000)
    let log = read(log: [put("long", long), put("after", "it")])
    #expect(log.locations(of: long) == ["long"])
    #expect(log.locations(of: "it") == ["after"])
  }

  @Test(arguments: LevelDBBuilder.BlockCompression.allCases)
  func tableIsRead(compression: LevelDBBuilder.BlockCompression) {
    let writes = [put("user.email", "a@b.example"), put("user.name", #"{"first":"Ada"}"#), ("z".bytes, nil)]
    let table = Recording(LevelDBBuilder.table(writes, compression: compression))
    #expect(table.locations(of: "a@b.example") == ["user.email"])
    #expect(table.locations(of: "Ada") == ["user.name › first"])
    #expect(table.locations(of: "z", deleted: true) == ["z"])
    #expect(table.problems.isEmpty)
  }

  @Test func newerWritesCountOnlyInTheSameFolder() {
    let table = Recording(files: [
      ("db/000005.ldb", LevelDBBuilder.table([put("a", "one"), put("b", "two"), put("c", "three")])),
      ("db/000006.log", LevelDBBuilder.log([("a".bytes, nil)], from: 10)),
      ("db/000007.ldb", LevelDBBuilder.table([put("b", "later")], from: 20)),
      ("other/000006.log", LevelDBBuilder.log([("c".bytes, nil)], from: 30)),
    ])
    #expect(table.locations(of: "one", deleted: true) == ["a"])
    #expect(table.locations(of: "two", deleted: true) == ["b"])
    #expect(table.locations(of: "three") == ["c"])
  }

  @Test func cacheMakesEachValueOnce() {
    let cache = SharedCache()
    #expect([1, 2].map { number in cache.value(named: "a") { number } } == [1, 1])
    #expect(cache.value(named: "b") { 3 } == 3)
    #expect(cache.value(named: "a") { "text" } == "text")
  }

  @Test func largeTableIsKnownByItsFooter() {
    let filler = [UInt8](repeating: 0, count: ScratchMemory.windowSize)
    let table = LevelDBBuilder.table([put("a", "first"), put("b", "second")], compression: .none)
    let recording = Recording(table.dropLast(48) + filler + table.suffix(48))
    #expect(recording.locations(of: "second") == ["b"])
  }

  @Test func binaryKeyIsEscapedAndAlsoHandedOverRaw() {
    let key: [UInt8] = [0, 0xFF] + "é1".bytes
    let log = read(log: [(key, "value".bytes)])
    #expect(log.locations(of: "value") == ["%00%FFé1"])
    #expect(log.leaves.contains { $0.bytes == key })
  }

  @Test func truncatedLogKeepsWhatIsThereAndSupersedesNothing() {
    let whole = LevelDBBuilder.log([put("a", "first"), put("a", "second value")])
    let log = Recording(Array(whole.dropLast(6)))
    #expect(log.locations(of: "first") == ["a"])
    #expect(log.locations(of: "second") == ["a"])
    #expect(log.gapReasons == [.damaged])
  }

  @Test func tableWithoutFooterIsReadByChecksums() {
    let whole = LevelDBBuilder.table([put("a", "one"), put("b", "two"), put("c", "three")])
    let table = Recording(files: [("000005.ldb", Array(whole.dropLast(60)))])
    #expect(table.locations(of: "three") == ["c"])
    #expect(table.gapReasons == [.damaged])
  }

  @Test func manifestIsNoLog() {
    var manifest: [UInt8] = []
    LevelDBBuilder.append(record: [1] + Proto.sized("leveldb.BytewiseComparator".bytes), to: &manifest)
    #expect(Recording(manifest).summary.format == nil)
  }

  @Test func corruptionOfAnyByteIsAtWorstAGap() {
    let writes = [
      put("a", "one"), (firestoreKey("mutation", [0x8A, 0xC1, 0]), Proto.field(2, "x")), put("c", "three"),
    ]
    let files = [
      ("1.log", LevelDBBuilder.log(writes)), ("2.ldb", LevelDBBuilder.table(writes)),
      ("3.ldb", LevelDBBuilder.table(writes, compression: .none)),
    ]
    for (path, whole) in files {
      for index in whole.indices {
        var bytes = whole
        bytes[index] = 0xFF
        #expect(Recording(files: [(path, bytes)]).gapReasons.allSatisfy { $0 == .damaged || $0 == .unsupported })
      }
    }
  }

  // MARK: Firebase

  private func labelled(_ label: UInt8, _ text: String) -> [UInt8] { [0x80 + label] + text.bytes + [0, 1] }
  private func firestoreKey(_ table: String, _ rest: [UInt8]) -> [UInt8] { labelled(5, table) + rest + [0x80] }

  private var document: [UInt8] {
    func entry(_ name: String, _ value: [UInt8]) -> [UInt8] { Proto.field(1, name) + Proto.field(2, value) }
    let cards = Proto.field(
      9, Proto.field(1, Proto.field(6, Proto.field(1, entry("pin", Proto.field(2, integer: 4821))))))
    return Proto.field(1, "projects/p/databases/(default)/documents/users/ada")
      + Proto.field(2, entry("email", Proto.field(17, "a@b.example"))) + Proto.field(2, entry("cards", cards))
  }

  @Test func firestoreDocumentIsNamedByPathAndField() {
    let key = firestoreKey("remote_document", labelled(62, "users") + labelled(62, "ada"))
    let log = read(log: [(key, Proto.field(2, document))])
    #expect(log.locations(of: "a@b.example") == ["remote_document/users/ada › email"])
    #expect(log.locations(of: "4821") == ["remote_document/users/ada › cards[0] › pin"])
  }

  @Test func firestoreMutationKeepsItsBatchOutOfTheName() {
    let key = firestoreKey("mutation", labelled(13, "uid") + [0x8A, 0xC1, 0x2C])
    let log = read(log: [(key, Proto.field(1, integer: 300) + Proto.field(2, Proto.field(1, document)))])
    #expect(log.locations(of: "a@b.example") == ["mutation/uid (batch 300) › users/ada › email"])
  }

  @Test func realtimeDatabaseLeavesAreJSON() {
    let log = read(log: [put("/server_cache/users/ada/site/", #""a\/b""#), put("/server_cache/users/ada/pin/", "4821")])
    #expect(log.locations(of: "a/b") == ["/server_cache/users/ada › site"])
    #expect(log.locations(of: "4821") == ["/server_cache/users/ada › pin"])
  }
}
