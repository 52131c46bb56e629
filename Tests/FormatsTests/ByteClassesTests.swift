import AtRestSupport
import TestSupport
import Testing

@testable import AtRestReading

/// Each length takes its own way through the vector code.
@Suite struct ByteClassesTests {
  private func mask(_ bytes: Bytes, _ test: (UInt8) -> Bool) -> UInt64 {
    (0..<min(64, bytes.count)).reduce(0) { test(bytes[$1]) ? $0 | 1 << $1 : $0 }
  }

  @Test func agreesWithALookAtEachByte() {
    var random = SeededRandom(seed: 1)
    for length in 0...200 {
      for highBits in [0, 0x20] as [UInt8] {
        random.bytes(length).map { $0 & 0x7F | highBits }.withBytes { bytes in
          let classes = ByteClasses(bytes)
          #expect(classes.base64 == mask(bytes, Base64.isDigit) && classes.hex == mask(bytes) { $0.isHexDigit })
          #expect(bytes.nextQuote(from: 0) == bytes.skip(from: 0) { $0 != "\"" && $0 != "\\" })
          #expect(bytes.looksLikeText == bytes.allSatisfy { $0 >= 0x20 || $0.isWhitespace || $0 == 0x1B })
        }
      }
    }
  }

  /// The runs of at least `length` bytes that pass a test.
  private func runs(in text: Bytes, ofAtLeast length: Int, _ test: (UInt8) -> Bool) -> [Range<Int>] {
    let starts = (0..<text.count).filter { test(text[$0]) && ($0 == 0 || !test(text[$0 - 1])) }
    return starts.map { $0..<text.skip(from: $0, while: test) }.filter { $0.count >= length }
  }

  @Test func aSurveyAgreesWithALookAtEachByte() {
    var random = SeededRandom(seed: 2)
    let pieces = ["abcdef12", "xyz", "wxyz ", "9f ", "0a:", ". ", "G", "=", "\n", "%4a", "&a", "{\"", "\\", "é"]
    for length in 0...200 {
      for variety in [2, 4, 5, 6, pieces.count] {
        let text = (0..<length).flatMap { _ in pieces[Int(random.next() % UInt64(variety))].bytes }
        Array(text.suffix(length)).withBytes { text in
          let survey = TextSurvey(text)
          let found = sequence(state: 0) { start -> Range<Int>? in
            survey.base64Run(in: text, from: start).map { run in
              start = run.upperBound + 1
              return run
            }
          }
          #expect(Array(found) == runs(in: text, ofAtLeast: 12, Base64.isDigit))
          #expect(survey.hasHexRun == !runs(in: text, ofAtLeast: 16, \.isHexDigit).isEmpty)
          func isGap(_ byte: UInt8) -> Bool { byte == " " || byte == ":" || byte == "-" }
          let hasGroup = (0..<length).contains { text[$0].isHexDigit && text[$0 + 1].isHexDigit && isGap(text[$0 + 2]) }
          let spaced = runs(in: text, ofAtLeast: 17) { $0.isHexDigit || isGap($0) }
          #expect(survey.hasSpacedHex == (hasGroup && !spaced.isEmpty))
          #expect(survey.hasNewline == text.contains(0x0A) && survey.hasEqualsSign == text.contains(0x3D))
          #expect(
            survey.hasJSONObject == text.has(anyOf: ["{\""]) && survey.mayHold(.percent) == text.has(anyOf: ["%4a"]))
        }
      }
    }
  }

  @Test func shortTextMayHaveAFifthOfStrayBytes() {
    for length in 5...70 {
      let utf8 = String(repeating: "é€😀", count: 8).bytes
      #expect((Array(utf8.prefix(length / 9 * 9)) + "abcde".bytes).withBytes(\.looksLikeText) == true)
      for strays in [length / 5, length / 5 + 1] {
        let text = (0..<length).map { $0 % 2 == 0 && $0 / 2 < strays ? 0xE9 : UInt8(ascii: "a") }
        #expect(text.withBytes(\.looksLikeText) == (strays * 5 <= length))
      }
    }
  }

  @Test func findsAStreamHeaderAtEveryPlace() {
    for before in 0...140 {
      for after in [0, 5, 12, 20, 40, 70] {
        let bytes = [UInt8](repeating: 0x1F, count: before) + [0x78, 0x9C] + [UInt8](repeating: 0, count: after)
        #expect(bytes.withBytes { $0.nextStreamHeader(from: 0) } == before)
      }
    }
  }
}
