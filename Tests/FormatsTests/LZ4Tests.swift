import AtRestReading
import TestSupport
import Testing

@Suite struct LZ4Tests {
  /// What the `lz4` program makes of a JSON object.
  private static let frame = [UInt8](
    hexDigits: "04224d186440a735000000f7117b2261223a202268756e7465723220616e64202d736563726574222c202270771d00071800"
      + "107a17009074686520656e64227d00000000657f22b0")
  private static let mozilla =
    "mozLz40\0".bytes
    + [UInt8](
      hexDigits: "44000000f7117b2261223a202268756e7465723220616e64202d736563726574222c202270771d00071800e07a223a202274"
        + "686520656e64227d")
  private let header: [UInt8] = [1, 0xFF, 0, 7]

  @Test func readsFramesAndWhatFollowsThem() {
    let recording = Recording(Self.frame + [0xFF] + "trailer".bytes.gzipped)
    #expect(recording.locations(of: "hunter2-secret") == ["LZ4 frame › pw"] && recording.problems.isEmpty)
    #expect(recording.locations(of: "trailer") == ["offset \(Self.frame.count + 1) › gzip"])
    #expect(Recording(Self.frame + Self.frame).locations(of: "hunter2-secret").count == 2)
  }

  @Test func aWrongChecksumIsAGapButLosesNothing() {
    let recording = Recording(Self.frame.dropLast() + [0])
    #expect(recording.locations(of: "hunter2-secret") == ["LZ4 frame › pw"] && recording.gapReasons == [.damaged])
  }

  @Test func readsMozillasFraming() {
    let recording = Recording(Self.mozilla)
    #expect(recording.locations(of: "hunter2-secret") == ["Mozilla LZ4 › pw"] && recording.problems.isEmpty)
  }

  @Test(arguments: [frame, mozilla]) func aTruncatedFileIsAGap(file: [UInt8]) {
    for length in 9..<file.count { #expect(Recording(Array(file[..<length])).gapReasons == [.damaged]) }
  }

  @Test func findsFramesBehindAHeader() {
    let zstd = #"{"a": "\#(String(repeating: "hunter2-secret ", count: 9))", "pw": "hunter2-secret"}"#.bytes.compressed(
      .zstd)
    let recording = Recording(header + zstd + header + Self.frame + header)
    let expected = ["offset 4 › zstd › pw", "offset \(zstd.count + 8) › LZ4 frame › pw"]
    #expect(recording.locations(of: "hunter2-secret") == expected && recording.problems.isEmpty)
  }

  @Test func aTruncatedFrameBehindAHeaderMayBeChance() {
    for frame in [Self.frame, Self.frame.compressed(.zstd)] {
      for length in 4..<frame.count { #expect(Recording(header + frame[..<length]).problems.isEmpty) }
    }
  }
}
