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
          #expect(classes.hexSeparator == mask(bytes, EncodedRuns.isHexSeparator))
          #expect(bytes.nextQuote(from: 0) == bytes.skip(from: 0) { $0 != "\"" && $0 != "\\" })
          #expect(bytes.looksLikeText == bytes.allSatisfy { $0 >= 0x20 || $0.isWhitespace || $0 == 0x1B })
        }
      }
    }
  }

  @Test func findsAStreamHeaderAtEveryPlace() {
    for before in 0...140 {
      for after in [0, 5, 20, 70] {
        let bytes = [UInt8](repeating: 0x1F, count: before) + [0x78, 0x9C] + [UInt8](repeating: 0, count: after)
        #expect(bytes.withBytes { $0.nextStreamHeader(from: 0) } == before)
      }
    }
  }
}
