import AtRestMatching
import AtRestModel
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
}
