import AtRestSupport
import TestSupport
import Testing

@Suite struct HiveTests {
  private let key = [UInt8](1...32)

  private func session(key: [UInt8]? = nil) -> [UInt8] {
    var box = HiveBuilder(key: key)
    box.put("token", "first")
    box.put("grant", "revoked")
    box.put("token", "second")
    box.put("grant", nil)
    box.put(7, .map([("member", "Ada")]))
    return box.bytes
  }

  private func recording(of value: HiveValue) -> Recording {
    var box = HiveBuilder()
    box.put("k", value)
    return Recording(box.bytes)
  }

  @Test(arguments: [false, true]) func theLastFrameForAKeyIsLive(isEncrypted: Bool) {
    let recording = Recording(files: [("box", session(key: isEncrypted ? key : nil))], key: .raw(key))
    #expect(recording.locations(of: "second") == ["token"])
    #expect(recording.locations(of: "Ada") == ["key 7 › member"])
    #expect(recording.locations(of: "first", deleted: true) == ["token"])
    #expect(recording.locations(of: "revoked", deleted: true) == ["grant"])
    #expect(recording.locations(of: "grant") == [])
    #expect(recording.problems.isEmpty)
  }

  @Test func readsTheBuiltInTypes() {
    let one = HiveValue.count(1)
    let recording = recording(
      of: .list([
        HiveValue(type: 0), HiveValue(type: 3, [1]), HiveValue(type: 8, one, [1]),
        HiveValue(type: 12, one, [1], "b".bytes, [0], one), .integer(4711), HiveValue(type: 2, HiveValue.double(2.5)),
        HiveValue(type: 5, HiveValue.sized("raw".bytes)), HiveValue(type: 6, one, HiveValue.double(8)),
        HiveValue(type: 9, one, HiveValue.sized("tag".bytes)), HiveValue(type: 17, [2], "99".bytes),
        HiveValue(type: 18, HiveValue.double(1000), [1]), .map([(.integer(5), "five")]),
      ]))
    let locations = ["4711", "2.5", "raw", "8", "tag", "99", "1000", "five"].flatMap { recording.locations(of: $0) }
    #expect(locations == ["k[4]", "k[5]", "k[6]", "k[7][0]", "k[8][0]", "k[9]", "k[10]", "k[11][0]"])
  }

  @Test func tellsGeneratedClassesFromEnums() {
    let card = HiveValue.object(id: 1, [0: .enumCase(id: 4, 1), 5: "Visa"])
    let user = HiveValue.object(id: 0, [0: .enumCase(id: 2, 1), 1: "Ada", 2: .enumCase(id: 3, 2), 3: .list([card])])
    #expect(recording(of: user).locations(of: "Ada") == ["k › field 1"])
    #expect(recording(of: user).locations(of: "Visa") == ["k › field 3[0] › field 5"])
    #expect(recording(of: .object(id: 0, [9: "Ada", 2: "Bo"])).locations(of: "Bo") == ["k › field 2"])
  }

  @Test func whatCannotBeTakenApartStaysUnderItsKey() {
    let deep = (0..<500).reduce(HiveValue.string("needle")) { inner, _ in .list([inner]) }
    let custom = HiveValue(type: 40, HiveValue.sized("needle".bytes))
    for value in [deep, custom, HiveValue(type: 10, [255, 255, 255, 255], "needle".bytes)] {
      let recording = recording(of: value)
      #expect(recording.leaves.filter { $0.text.hasSuffix("needle") }.map(\.location) == ["k"])
      #expect(recording.problems.isEmpty)
    }
  }

  @Test func isReadWhateverItsFirstByte() {
    for length in 1...400 {
      let value = String(repeating: "!", count: length)
      #expect(recording(of: .string(value)).locations(of: value) == ["k"])
    }
  }

  @Test func anEncryptedBoxShowsItsKeysAndHasALock() throws {
    let recording = Recording(session(key: key))
    #expect(recording.leaves.filter { !$0.isDeleted }.map(\.text) == ["token", "7"])
    #expect(recording.gapReasons == [.encrypted])
    let lock = try #require(recording.summary.lock)
    #expect(lock.opens(.raw(key)) && lock.opens(.passphrase(key)) && !lock.opens(.raw(Array(key.prefix(16)))))
    var random = SeededRandom(seed: 5)
    #expect(!(0..<2000).contains { _ in lock.opens(.raw(random.bytes(32))) })
    #expect(Recording(files: [("box", session(key: key))], key: .raw(key.reversed())).gapReasons == [.encrypted])
  }

  @Test(arguments: [false, true]) func aTruncatedBoxIsReadAsFarAsItGoes(isEncrypted: Bool) {
    let box = session(key: isEncrypted ? key : nil)
    for missing in 1...30 {
      let recording = Recording(files: [("box", box.dropLast(missing))], key: .raw(key))
      #expect(recording.locations(of: "second") == ["token"])
      #expect(recording.gapReasons == [.damaged])
    }
  }

  @Test func readsOnAfterAWrongChecksum() {
    var box = session()
    box[17] ^= 1
    #expect(Recording(box).locations(of: "second") == ["token"])
    #expect(Recording(box).gapReasons == [.damaged])
  }

  @Test func leavesOtherFilesThatStartWithALengthAlone() {
    var random = SeededRandom(seed: 6)
    #expect(Recording(HiveValue.count(45) + [0] + random.bytes(40)).summary.format == nil)
    #expect(Recording(HiveValue.count(43) + [1, 1, 65] + repeatElement(7, count: 36)).summary.format == nil)
  }
}
