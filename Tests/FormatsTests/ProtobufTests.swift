import AtRestSupport
import TestSupport
import Testing

@testable import AtRestDocuments
@testable import AtRestReading

@Suite struct ProtobufTests {
  private typealias Proto = ProtobufBuilder

  private let json = #"{"uid":"u-1234"}"#.bytes

  @Test func fieldsAreNamedByNumber() {
    let inner = Proto.field(1, "batch") + Proto.field(3, json.gzipped) + Proto.field(4, double: 51.5)
    let message = Recording(Proto.field(1, integer: -7) + Proto.field(2, inner) + Proto.field(100, "last"))
    #expect(message.locations(of: "-7") == ["field 1"])
    #expect(message.locations(of: "batch") == ["field 2 › field 1"])
    #expect(message.locations(of: "u-1234") == ["field 2 › field 3 › gzip › uid"])
    #expect(message.locations(of: "51.5") == ["field 2 › field 4"])
    #expect(message.locations(of: "last") == ["field 100"])
  }

  @Test func streamOfMessagesIsIndexed() {
    let stream = ["first", "second"].flatMap { Proto.sized(Proto.field(1, integer: 1) + Proto.field(2, $0)) }
    #expect(Recording(stream).locations(of: "second") == ["[1] › field 2"])
  }

  @Test func messageThatLooksLikeTextIsRead() {
    let long = String(repeating: "some words. ", count: 60)
    #expect(Recording(Proto.field(1, long) + Proto.field(2, "tail")).locations(of: "tail") == ["field 2"])
  }

  @Test func textThatParsesStaysText() {
    let text = String(repeating: "\n " + String(repeating: "ab. ", count: 8), count: 3)
    #expect(Recording(text).summary.format == nil)
    #expect(Recording(Proto.field(1, integer: 1) + Proto.field(2, "(a(b(c(d")).locations(of: "(a(b(c(d") == ["field 2"])
  }

  @Test func fieldsThatWouldCutACompressedStreamAreNotBelieved() {
    // The stream's last eight bytes are split between a payload and a fixed number, whose tag is the length's low byte.
    let text = #"{"uid":"u-1234","n":1234}"#
    let stream = text.bytes.gzipped
    #expect(stream[stream.count - 4] == 3 << 3 | 1)
    let bytes = Proto.field(1, "name") + Proto.field(2, Array(stream.dropLast(4))) + stream.suffix(4) + [1, 2, 3, 4, 5]
    #expect(bytes.withBytes(ProtobufShape.isMessage))
    #expect(Recording(bytes).locations(of: "u-1234") == ["offset 8 › gzip › uid"])
  }

  @Test func truncatedMessageIsCarvedAndNoGap() {
    let message = Recording(Array((Proto.field(2, json.gzipped) + Proto.field(3, "the end")).dropLast(2)))
    #expect(message.locations(of: "u-1234") == ["offset 2 › gzip › uid"])
    #expect(message.problems.isEmpty)
  }

  @Test func endlessNestingIsALimit() {
    let deep = (0..<1200).reduce(Proto.field(1, "core")) { inner, _ in
      Proto.field(1, integer: 1) + Proto.field(2, inner)
    }
    #expect(Recording(deep).gapReasons.contains(.limit))
  }

  @Test func noiseIsSeldomClaimed() {
    var random = SeededRandom(seed: 1)
    let readers: [any FormatReader] = [ProtobufReader.binary, MessagePackReader.binary]
    for reader in readers {
      let claimed = (0..<20000).count { index in
        random.bytes(16 + index % 15).withBytes { reader.recognizes(Probe(bytes: $0, isComplete: true), store: nil) }
      }
      #expect(claimed < 20, "\(reader.format.id)")
    }
  }
}
