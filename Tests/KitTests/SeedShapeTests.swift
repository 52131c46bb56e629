import AtRestKit
import TestSupport
import Testing

@Suite struct SeedShapeTests {
  @Test func findsAPhraseAsAListOfItsWords() throws {
    let phrase = "velvet canyon velvet orbit"
    let words = phrase.split(separator: " ").map { PlistValue.string(String($0)) }
    let archive = PlistValue.keyedArchive(objects: [
      ["NS.objects": [.uid(2), .uid(3), .uid(2), .uid(4)]], "velvet", "canyon", "orbit",
    ])
    #expect(try locations(of: phrase, in: #"{"w": ["velvet", "canyon","velvet", "orbit"]}"#.bytes) == ["w › word list"])
    #expect(try locations(of: phrase, in: PlistValue.dictionary([("w", .array(words))]).xml) == ["w › word list"])
    #expect(try locations(of: phrase, in: archive.binary) == ["word list"])
    #expect(try locations(of: phrase, in: #"["velvet", "canyon", 4, "velvet", "orbit"]"#.bytes) == [])
  }

  @Test func aWordOfAListIsFoundOnce() throws {
    let findings = try audit(
      ["tmp/a": #"["a", "dupakorizemu", "b"]"#.bytes], seeds: [Seed(name: "it", value: "dupakorizemu")]
    )
    .findings
    #expect(findings.map { "\($0.location) \($0.copies)" } == ["[1] 1"])
  }

  @Test(arguments: [
    ("KQ7M-X2RD-9WTB", "kq7mx2rd9wtb"), ("KQ7M X2RD", "KQ7M-X2RD"), ("KQ7MX2RD9WTB", "KQ7M X2RD 9WTB"),
    ("482193", "482 193"), ("velvet canyon orbit", "velvet,canyon,orbit"),
  ])
  func findsACodeInOtherGroups(typed: String, stored: String) throws {
    #expect(try locations(of: typed, in: #"{"c": "\#(stored)"}"#.bytes) == ["c › regrouped"])
  }

  @Test func leavesTheHalvesOfANameAndALongerNumberAlone() throws {
    #expect(try locations(of: "Marlow Tarrant", in: "marlowtarrant".bytes) == [])
    #expect(try locations(of: "482193", in: "GET /a 200 482 193 ms".bytes) == [])
  }

  @Test(arguments: [[0], [6], [6, 0], [6, 0, 0, 0], [0, 0, 0, 6], [7, 0, 0, 0]] as [[UInt8]])
  func aShortSeedThatIsAWholeFieldIsFound(lead: [UInt8]) throws {
    let end: [UInt8] = lead.contains(6) ? [0x86] : [0]
    #expect(try locations(of: "482193", in: inNoise(lead + "482193".bytes + end)).count == 1)
  }

  @Test func aShortSeedThatIsPartOfAFieldStaysWeak() throws {
    let pin = "482193".bytes
    let wide: [UInt8] = "x482193y".bytes.flatMap { [$0, 0] }
    var random = SeededRandom(seed: 3)
    let records: [[[UInt8]]] = [
      [random.bytes(300), [0], pin, [0]], [[0x85], pin, [0]], [[6], pin, "7".bytes], [[0], pin, [0x86]], [wide],
    ]
    for bytes in records.map({ Array($0.joined()) }) {
      #expect(try locations(of: "482193", in: inNoise(bytes)) == [])
    }
  }
}
