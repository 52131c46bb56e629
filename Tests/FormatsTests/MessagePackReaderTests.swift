import TestSupport
import Testing

@Suite struct MessagePackReaderTests {
  private func string(_ text: String) -> [UInt8] { [0xA0 | UInt8(text.utf8.count)] + text.bytes }
  private func joined(_ parts: [UInt8]...) -> [UInt8] { parts.flatMap { $0 } }

  @Test func mapsAreByKeyAndArraysByIndex() {
    let packed = #"{"uid":"u-1234"}"#.bytes.gzipped
    let document = Recording(
      joined(
        [0x83], string("pins"), [0x93, 0xC0, 0xCD, 0x12, 0xD5, 0xCA, 0x3F, 0xC0, 0, 0],
        [7, 0xC4, UInt8(packed.count)], packed, [0x91, 1], string("odd")))
    #expect(document.locations(of: "4821") == ["pins[1]"])
    #expect(document.locations(of: "1.5") == ["pins[2]"])
    #expect(document.locations(of: "u-1234") == ["7 › gzip › uid"])
    #expect(document.locations(of: "odd") == ["value 2"])
  }

  @Test func documentsThatLookLikeTextAreRead() {
    let documents = ["ada@mail.example", "bob@mail.example"].flatMap { joined([0x81], string("email"), string($0)) }
    #expect(Recording(documents).locations(of: "ada@mail.example") == ["email"])
    #expect(Recording(documents).locations(of: "bob@mail.example") == ["document 2 › email"])
  }

  @Test func truncatedOrOverclaimingDocumentIsLeftAlone() {
    for bytes in [
      joined([0x82], string("name"), string("Ada"), [1]), joined([0xDD, 255, 255, 255, 255], string("name")),
    ] {
      let recording = Recording(bytes)
      #expect(recording.leaves.first?.bytes == bytes)
      #expect(recording.problems.isEmpty)
    }
  }

  @Test func endlessNestingIsALimit() {
    #expect(Recording(joined([UInt8](repeating: 0x91, count: 5000), string("core"))).gapReasons == [.limit])
  }
}
