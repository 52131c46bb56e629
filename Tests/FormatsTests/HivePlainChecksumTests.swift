import TestSupport
import Testing

@Suite struct HivePlainChecksumTests {
  private let key = [UInt8](1...32)

  private func box(_ values: [HiveValue], key: [UInt8]?) -> [UInt8] {
    var box = HiveBuilder(key: key)
    box.hasPlainChecksums = true
    for (index, value) in values.enumerated() { box.put("k\(index)", value) }
    return box.bytes
  }

  /// Each ends in a single byte of padding, which says least about the key.
  @Test(arguments: [
    [HiveValue.string("ten digits")], [.object(id: 1, [0: "seven77"])], [.list(["seven"]), .integer(4)],
    [HiveValue(type: 5, HiveValue.sized([UInt8](200..<242)))],
  ])
  func onlyItsKeyOpensIt(values: [HiveValue]) throws {
    let recording = Recording(box(values, key: key))
    #expect(recording.gapReasons == [.encrypted])
    let lock = try #require(recording.summary.lock)
    #expect(lock.opens(.raw(key)))
    var random = SeededRandom(seed: 2)
    #expect(!(0..<3000).contains { _ in lock.opens(.raw(random.bytes(32))) })
  }

  @Test func readsItWithTheKey() {
    let recording = Recording(files: [("a.hive", box(["one", "two"], key: key))], key: .raw(key))
    #expect(recording.locations(of: "two") == ["k1"] && recording.problems.isEmpty)
  }

  @Test func plainValuesOfACiphertextsSizeAreNotTakenForIt() {
    var random = SeededRandom(seed: 2)
    func double() -> HiveValue { HiveValue(type: 2, random.bytes(8)) }
    let values: [HiveValue] = [
      .string(random.word(27)), HiveValue(type: 5, HiveValue.sized(random.bytes(43))),
      .object(id: 1, [0: double(), 1: double(), 2: double()]), HiveValue(type: 40, HiveValue.sized(random.bytes(27))),
    ]
    for value in values { #expect(Recording(box([value], key: nil)).problems.isEmpty) }
  }
}
