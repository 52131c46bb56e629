import AtRestMatching
import AtRestModel
import Foundation
import Testing

@Suite struct DetectorExampleTests {
  @Test(arguments: Detector.builtIn.map(\.id)) func examplesMatchAndCounterexamplesDoNot(id: String) throws {
    let detector = try #require(Detector.builtIn.first { $0.id == id })
    #expect(!detector.examples.isEmpty && !detector.counterexamples.isEmpty)
    #expect(try detector.failedExamples() == [])
  }

  @Test func aWrongExampleIsCaught() throws {
    let detector = Detector(
      id: "x", summary: "", severity: .low, anchors: ["abc"], pattern: "abc\\d", examples: ["abcd"],
      counterexamples: ["abc1"])
    #expect(try detector.failedExamples() == ["example 1 does not match", "counterexample 1 matches"])
  }

  @Test func tellsWhetherAJWTHasExpired() {
    // The payload is {"exp":1700000000}.
    let token = "eyJhbGciOiJub25lIn0.eyJleHAiOjE3MDAwMDAwMDB9."
    #expect(Detector.Check.expiry(ofJWT: token) == ("expired on 2023-11-14", true))
    #expect(
      Detector.Check.expiry(ofJWT: token, now: Date(timeIntervalSince1970: 0)) == ("valid until 2023-11-14", false))
  }
}
