import TestSupport
import Testing

@Suite struct RealmTests {
  private typealias Column = RealmBuilder.Column

  private let realm = RealmBuilder()
  private let key = [UInt8](1...64)

  private func tagged(_ number: Int) -> Int { RealmBuilder.tagged(number) }

  private func people() -> Int {
    let leaves = [
      realm.shortStrings(["ann", "bob"]), realm.mediumStrings(["", "Grüße"]),
      realm.bigStrings([#"{"pw":"inner"}"#, "plain"]), realm.integers([-1, 4821, -1]),
      realm.mediumBinaries([[], "packed".bytes.gzipped]),
    ]
    let columns = [
      Column("id"), Column("note"), Column("json"), Column("pin", type: 0, attributes: 16), Column("data", type: 4),
    ]
    return realm.top(["class_Person": realm.table(columns, root: realm.cluster(rows: 2, leaves), primaryKey: 0)])
  }

  /// A commit with one object that has one property.
  private func top(_ column: Column, _ leaf: Int, free: [Range<Int>] = []) -> Int {
    realm.top(["class_A": realm.table([column], root: realm.cluster(rows: 1, [leaf]))], free: free)
  }

  @Test(arguments: [false, true]) func locatesValuesByClassPropertyAndObject(isStreaming: Bool) {
    let top = people()
    let recording = Recording(isStreaming ? realm.streamingFile(top: top) : realm.file(top: top))
    #expect(recording.locations(of: "bob") == ["Person.id (row 1, bob)"])
    #expect(recording.locations(of: "Grüße") == ["Person.note (row 1, bob)"])
    #expect(recording.locations(of: "inner") == ["Person.json (row 0, ann) › pw"])
    #expect(recording.locations(of: "4821") == ["Person.pin (row 0, ann)"])
    #expect(recording.locations(of: "-1").isEmpty)
    #expect(recording.locations(of: "packed") == ["Person.data (row 1, bob) › gzip"])
    #expect(recording.locations(of: "Person") == ["schema › Person"])
    #expect(recording.locations(of: "note") == ["schema › Person › note"])
    #expect(recording.problems.isEmpty)
  }

  @Test func readsPackedNumbersIdentifiersAndEnumeratedStrings() {
    let leaves = [
      realm.node(flags: 3, count: 1, payload: [0x0D]), realm.integers([1]),
      realm.node(flags: 0x0B, count: 1, payload: Float(0.1).bitPattern.littleEndianBytes),
      realm.node(flags: 0x09, count: 17, payload: [UInt8](0...16)),
      realm.integers(
        [realm.integers([realm.blob("two ".bytes), realm.blob("pieces\0".bytes)], flags: 0x60)], flags: 0x60),
    ]
    let columns = [Column("n", type: 0), Column("e"), Column("f", type: 9), Column("u", type: 17), Column("p")]
    let table = realm.table(
      columns, root: realm.cluster(rows: 1, leaves), primaryKey: 0, enumerations: [0, realm.shortStrings(["x", "y"])])
    let recording = Recording(realm.file(top: realm.top(["internal": table])))
    #expect(recording.locations(of: "y") == ["internal.e (row 0, 13)"])
    #expect(recording.locations(of: "0.1") == ["internal.f (row 0, 13)"])
    #expect(recording.locations(of: "01020304-0506-0708-090a-0b0c0d0e0f10") == ["internal.u (row 0, 13)"])
    #expect(recording.locations(of: "two pieces") == ["internal.p (row 0, 13)"])
  }

  @Test func countsObjectKeysThroughInnerClusters() {
    let first = realm.cluster(rows: 1, [realm.shortStrings(["first"])])
    let second = realm.refs([realm.node(flags: 4, count: 1, payload: [200]), realm.shortStrings(["second"])])
    let root = realm.inner([0, tagged(1), tagged(2), first, second])
    let recording = Recording(realm.file(top: realm.top(["class_A": realm.table([Column("s")], root: root)])))
    #expect(recording.locations(of: "first") == ["A.s (row 0)"])
    #expect(recording.locations(of: "second") == ["A.s (row 456)"])
  }

  @Test(arguments: [32, 128]) func readsListsAndSets(attributes: Int) {
    let tree = realm.inner([tagged(2), realm.shortStrings(["a", "b"]), realm.bigStrings(["c"]), tagged(3)])
    let recording = Recording(realm.file(top: top(Column("tags", attributes: attributes), realm.refs([tree]))))
    #expect(recording.locations(of: "c") == ["A.tags (row 0)[2]"])
  }

  @Test func readsCollectionsNestedInMixedValues() {
    let list = realm.mixed(strings: ["deep"], numbers: [77])
    let dictionary = realm.refs([realm.shortStrings(["items"]), realm.mixed(collections: [(19, list)])])
    let recording = Recording(
      realm.file(top: top(Column("any", type: 6), realm.mixed(collections: [(21, dictionary)]))))
    #expect(recording.locations(of: "items") == ["A.any (row 0) › items"])
    #expect(recording.locations(of: "deep") == ["A.any (row 0) › items[0]"])
    #expect(recording.locations(of: "77") == ["A.any (row 0) › items[1]"])
  }

  @Test(arguments: [22, 23] as [UInt8]) func readsDictionaries(format: UInt8) {
    let parts = [realm.shortStrings(["token"]), realm.mixed(strings: ["abc"])]
    let dictionary = format == 22 ? realm.cluster(rows: 1, parts) : realm.refs(parts)
    let top = top(Column("map", type: 2 << 16 | 2, attributes: 64), realm.refs([dictionary]))
    #expect(Recording(realm.file(top: top, format: format)).locations(of: "abc") == ["A.map (row 0) › token"])
  }

  @Test func readsTheColumnsOfOlderFormats() {
    let columns = [Column("id", attributes: 1), Column("city", type: 3), Column("tags", type: 5), Column("m", type: 6)]
    let spec = realm.spec(
      columns, subspecs: [realm.spec([Column("!ARRAY_VALUE")])], enumerations: [realm.shortStrings(["Oslo", "Rome"])])
    let roots = [
      realm.shortStrings(["ann", "bob"]), realm.refs([]), realm.integers([1, 0]),
      realm.refs([0, realm.refs([realm.shortStrings(["red", "green"])])]),
      realm.refs([realm.integers([2, 0]), realm.refs([tagged(0), tagged(55)]), realm.mediumStrings(["any"])]),
    ]
    let keys = realm.refs([
      realm.spec([Column("pk_table"), Column("pk_property")]),
      realm.refs([realm.shortStrings(["Person"]), realm.shortStrings(["id"])]),
    ])
    let top = realm.top(["pk": keys, "class_Person": realm.refs([spec, realm.refs(roots)])])
    let recording = Recording(realm.file(top: top, format: 9))
    #expect(recording.locations(of: "Oslo") == ["Person.city (row 1, bob)"])
    #expect(recording.locations(of: "green") == ["Person.tags (row 1, bob)[1]"])
    #expect(recording.locations(of: "any") == ["Person.m (row 0, ann)"])
    #expect(recording.locations(of: "55") == ["Person.m (row 1, bob)"])
    #expect(recording.problems.isEmpty)
  }

  // MARK: Deleted values

  @Test func decodesTheLeavesThatSurviveInFreeSpace() {
    let start = realm.end
    _ = [realm.shortStrings(["4821", "x"]), realm.mediumBinaries([[1, 2], #"{"pw":"old"}"#.bytes])]
    _ = [realm.blob("first\0second\0".bytes), realm.blob("packed".bytes.gzipped), realm.shortStrings(["4821"])]
    let loose = realm.node(flags: 0x18, count: 0, payload: "what is left of a longer text".bytes) + 8
    let free = start..<realm.end
    let recording = Recording(realm.file(top: top(Column("s"), realm.shortStrings(["live"]), free: [free])))
    #expect(recording.locations(of: "4821", deleted: true) == ["free space"])
    #expect(recording.locations(of: "old", deleted: true) == ["free space › pw"])
    #expect(recording.locations(of: "second", deleted: true) == ["free space"])
    #expect(recording.locations(of: "packed", deleted: true) == ["free space › gzip"])
    #expect(recording.locations(of: "what is left of a longer text", deleted: true) == ["free space › offset \(loose)"])
    #expect(recording.problems.isEmpty)
  }

  @Test func thePreviousCommitNamesADeletedValueOnce() {
    let shared = realm.shortStrings(["kept"])
    func commit(secret: String, free: [Range<Int>]) -> Int {
      let cluster = realm.cluster(rows: 1, [shared, realm.shortStrings([secret])])
      return realm.top(["class_A": realm.table([Column("name"), Column("pw")], root: cluster)], free: free)
    }
    let start = realm.end
    let previous = commit(secret: "hunter2", free: [])
    let current = commit(secret: "", free: [start..<realm.end])
    let recording = Recording(realm.file(top: current, previous: previous))
    #expect(recording.locations(of: "hunter2", deleted: true) == ["A.pw (row 0)"])
    #expect(recording.locations(of: "kept") == ["A.name (row 0)"])
    #expect(recording.locations(of: "kept", deleted: true).isEmpty)
  }

  // MARK: Damage

  @Test func aBadColumnOrTableLosesNoOther() {
    let cluster = realm.cluster(rows: 1, [1 << 40, realm.shortStrings(["kept"])])
    let top = realm.top([
      "class_Lost": 1 << 30, "class_A": realm.table([Column("bad"), Column("good")], root: cluster),
    ])
    let recording = Recording(realm.file(top: top))
    #expect(recording.locations(of: "kept") == ["A.good (row 0)"])
    #expect(recording.problems.map(\.trail.location) == ["Lost", "A.bad"])
    #expect(recording.gapReasons == [.damaged, .damaged])
  }

  @Test func aNewerFormatIsUnsupported() {
    #expect(Recording(realm.file(top: people(), format: 25)).gapReasons == [.unsupported])
  }

  @Test func aTruncatedFileIsAGap() {
    let top = people()
    for file in [realm.file(top: top), realm.streamingFile(top: top)] {
      for length in stride(from: 24, to: file.count, by: 37) {
        #expect(Recording(Array(file.prefix(length))).gapReasons == [.damaged])
      }
    }
  }

  @Test func cyclesEnd() {
    let tree = realm.inner([tagged(1), realm.end, realm.end, tagged(2)])
    let descriptors = realm.integers([0x94])
    let mixed = realm.refs([descriptors, 0, 0, 0, realm.refs([realm.end + 16])])
    let clusters = realm.inner([0, tagged(1), tagged(1), realm.end, realm.end])
    let tops = [
      top(Column("list", attributes: 32), realm.refs([tree])), top(Column("any", type: 6), mixed),
      realm.top(["class_A": realm.table([Column("s")], root: clusters)]),
    ]
    for top in tops { #expect(Recording(realm.file(top: top)).gapReasons == [.damaged]) }
  }

  @Test func millionsOfValuesThatTakeNoRoomCostNothing() {
    let zeros = realm.node(flags: 0, count: 0xFF_FFFF, payload: [])
    let recording = Recording(realm.file(top: top(Column("list", type: 0, attributes: 32), realm.refs([zeros]))))
    #expect(recording.leaves.map(\.text) == ["A", "list"])
    #expect(recording.problems.isEmpty)
  }

  // MARK: Recognition and encryption

  @Test(arguments: [0x0178, 0x7B20, 0x5B20]) func isNotTakenForAnotherFormat(firstRef: Int) {
    var file = realm.file(top: firstRef, previous: people())
    file[23] = 1
    #expect(Recording(file).summary.format?.id == "Realm")
  }

  @Test func isReadInsideAnotherValue() {
    let recording = Recording(realm.file(top: people()).gzipped)
    #expect(recording.locations(of: "Grüße") == ["gzip › Person.note (row 1, bob)"])
  }

  @Test func anEncryptedFileOffersItsLock() throws {
    let recording = Recording(RealmBuilder.encrypted(realm.file(top: people()), key: key, counter: 0x7B))
    #expect(recording.gapReasons == [.encrypted])
    let lock = try #require(recording.summary.lock)
    #expect(lock.opens(.raw(key)) && lock.opens(.passphrase(key)))
    #expect(!lock.opens(.raw(key.reversed())) && !lock.opens(.passphrase("short".bytes)))
    var random = SeededRandom(seed: 1)
    #expect(Recording(random.bytes(8192)).summary.lock?.keyLengths != [64])
  }

  @Test func decryptsPastTheFirstGroupOfPages() {
    _ = realm.blob([UInt8](repeating: 0, count: 65 * 4096))
    var file = RealmBuilder.encrypted(realm.streamingFile(top: people()), key: key)
    let recording = Recording(files: [("default.realm", file)], key: .raw(key))
    #expect(recording.locations(of: "Grüße") == ["Person.note (row 1, bob)"])
    #expect(recording.problems.isEmpty)

    file[3 * 4096] ^= 1
    let damaged = Recording(files: [("default.realm", file)], key: .raw(key))
    #expect(damaged.locations(of: "Grüße") == ["Person.note (row 1, bob)"])
    #expect(damaged.gapReasons == [.damaged])
  }
}
