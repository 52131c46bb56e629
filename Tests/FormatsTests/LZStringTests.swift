import AtRestModel
import AtRestReading
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestArchives

/// The samples are of one JSON object, as the Python port of lz-string compresses it.
@Suite struct LZStringTests {
  private static let base64 =
    "N4Igdg9gLgpiBcICGLUoARgJfsKemgac3QH4A+IkAGhAFcBnGAJwRAHcGYxKQAHF5gC2phYDAEwBaegGN2UEAF8gA==="
  private static let uriComponent =
    "N4Igdg9gLgpiBcICGLUoARgJfsKemgac3QH4A+IkAGhAFcBnGAJwRAHcGYxKQAHF5gC2phYDAEwBaegGN2UEAF8gA"
  private static let unicode = [UInt8](
    hexDigits: "e1afa1e0a0bde4888ccc80e58cb0e19ca8d191e39588c2acc9bfe5a1b3e6a780e39486e790a7e780a7e6898454e180a5e3a0"
      + "ace786a0e18ea2e180a7e3a193e0b1aae280a0e78699e480b6e6aa81e380b8c590cbb3e6a0a6e1af92e484a0e0b0842020")
  private static let plain = [UInt8](
    hexDigits: "82377620600f0a2e056202c2b51801280918c27e9a9e9c0601dd03f824e26800154067c002184470dc018c19404ac50100e6"
      + "a6b603164c00690106e865370004205f0000")

  @Test(arguments: [base64.bytes, uriComponent.bytes, unicode, plain, "\"".bytes + unicode + "\"".bytes])
  func readsEachPacking(file: [UInt8]) {
    let recording = Recording(file)
    #expect(recording.locations(of: "hunter2-secret") == ["lz-string › pw"] && recording.problems.isEmpty)
    #expect(recording.locations(of: "aaaaaaaa né 日本 ?>?") == ["lz-string › note"])
  }

  @Test func readsBase64InsideALine() {
    let recording = Recording("GET /state \(Self.base64) 200")
    #expect(recording.locations(of: "hunter2-secret") == ["base64 › lz-string › pw"])
  }

  @Test func aShortValueIsAlsoReadAsText() {
    let recording = Recording("BYVwdgLgpgTgTEA=")
    #expect(recording.locations(of: "hunter2") == ["lz-string"])
    #expect(recording.locations(of: "BYVwdgLgpgTgTEA=") == [""])
  }

  @Test func joinsSurrogates() {
    #expect(Recording("IaXg3AB7BGAEDWCmBPIA").locations(of: "a😀b key") == ["lz-string"])
  }

  @Test func aTruncatedValueIsReadAsFarAsItGoes() {
    let recording = Recording(String(Self.base64.dropLast(20)))
    #expect(recording.locations(of: "wren").contains("lz-string › user") && recording.problems.isEmpty)
  }

  @Test func noiseIsSeldomClaimed() {
    var random = SeededRandom(seed: 1)
    let claimed = (0..<20_000).count { _ in
      random.word(22).withBytes { LZStringReader.base64.recognizes(Probe(bytes: $0, isComplete: true), store: nil) }
    }
    #expect(claimed <= 2)
  }

  /// Each code names the entry that it completes, so the text grows with the square of their number.
  @Test func theBudgetBoundsTheText() {
    var bits = [0, 0] + (0..<8).map { 0x61 >> $0 & 1 }
    for code in 4..<3000 { bits += (0..<Int.bitWidth - code.leadingZeroBitCount).map { code >> $0 & 1 } }
    let bytes = stride(from: 0, to: bits.count - 7, by: 8).map { UInt8(bits[$0..<$0 + 8].reduce(0) { $0 << 1 | $1 }) }
    var limits = Limits()
    limits.decodedBytesFloor = 1 << 16
    limits.expansionRatio = 1
    #expect(Recording(bytes.base64.bytes, limits: limits).gapReasons == [.limit])
  }
}
