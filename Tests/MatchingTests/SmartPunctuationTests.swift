import Testing

@testable import AtRestMatching

@Suite struct SmartPunctuationTests {
  @Test func theSpellingsAreFew() {
    #expect(SmartPunctuation.spellings(of: "no-marks.here") == ["no-marks.here"])
    #expect(SmartPunctuation.spellings(of: "O'Neill") == ["O'Neill", "O’Neill", "O‘Neill"])
    #expect(SmartPunctuation.spellings(of: String(repeating: "\"a\" 'b' c's — … -- ... ", count: 20)).count <= 73)
  }
}
