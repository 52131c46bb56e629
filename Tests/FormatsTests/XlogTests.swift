import AtRestReading
import TestSupport
import Testing

@Suite struct XlogTests {
  // Three lines, flushed one by one and never finished.
  private static let zstd = [UInt8](
    hexDigits: "28b52ffd0058a0000068756e7465723220616e64202d7365637265740a78000068756e746572322d7365637265740a400000"
      + "74686520656e640a")
  private static let deflate = [UInt8](
    hexDigits: "ca28cd2b492d325248cc4b51d02d4e4d2e4a2de102000000ffffca8088c1b800000000ffff2ac9485548cd4be102000000ff"
      + "ff")
  private static let text = "hunter2 and -secret\nhunter2-secret\nthe end\n".bytes
  private static let pieces = [deflate[..<30], deflate[30...]].flatMap { UInt16($0.count).littleEndianBytes + $0 }

  private func block(_ magic: UInt8, _ payload: [UInt8], number: UInt16 = 1) -> [UInt8] {
    var random = SeededRandom(seed: 1)
    let header = [magic] + number.littleEndianBytes + [9, 10] + UInt32(payload.count).littleEndianBytes
    return header + random.bytes(magic <= 5 ? 4 : 64) + payload + [0]
  }

  private static let samples: [(UInt8, [UInt8])] = [
    (3, text), (4, deflate), (5, pieces), (6, text), (8, text), (9, deflate), (10, text), (11, text), (13, zstd),
  ]

  @Test(arguments: samples) func readsEachKindOfBlock(magic: UInt8, payload: [UInt8]) {
    let recording = Recording(block(magic, payload) + block(magic, payload))
    #expect(recording.locations(of: "hunter2-secret") == ["block 1 › line 2", "block 2 › line 2"])
    #expect(recording.problems.isEmpty && recording.summary.format?.id == "xlog")
  }

  @Test func readsTheBufferAndBlocksWithoutCompression() {
    for first in [block(9, Self.deflate), block(9, Self.text, number: 0)] {
      let recording = Recording(first + [UInt8](repeating: 0, count: 4000))
      #expect(recording.locations(of: "hunter2-secret") == ["block 1 › line 2"] && recording.problems.isEmpty)
    }
  }

  @Test(arguments: [7, 12] as [UInt8]) func encryptedBlocksAreOneGap(magic: UInt8) {
    var random = SeededRandom(seed: 2)
    let recording = Recording(block(magic, random.bytes(80)) + block(magic, random.bytes(80)) + block(6, Self.text))
    #expect(recording.gapReasons == [.encrypted] && recording.locations(of: "hunter2-secret") == ["block 3 › line 2"])
  }

  @Test func aTruncatedBlockIsAGapAndHidesNoOther() {
    for whole in [block(9, Self.deflate), block(13, Self.zstd)] {
      let cut = Array(whole.dropLast(6))
      #expect(!Recording(cut).locations(of: "hunter2-secret").isEmpty && Recording(cut).gapReasons == [.damaged])
      let resumed = Recording(Array(whole.dropLast(12)) + whole)
      #expect(resumed.locations(of: "the end") == ["block 2 › line 3"] && resumed.gapReasons == [.damaged])
    }
  }
}
