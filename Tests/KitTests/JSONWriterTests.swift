import Testing

@testable import AtRestReports

@Suite struct JSONWriterTests {
  @Test func onlyAFewPlainValuesShareALine() {
    let json = JSON.object([
      ("few", .encodable([1, 2])), ("none", .array([])), ("text", .array([.string("a\n  b"), .null])),
      ("many", .encodable([Int](repeating: 0, count: 7))),
    ])
    let many = [String](repeating: "    0", count: 7).joined(separator: ",\n")
    let expected = """
      {
        "few": [1, 2],
        "none": [],
        "text": ["a\\u000a  b", null],
        "many": [
      \(many)
        ]
      }

      """
    #expect(JSONWriter.text(of: json, isIndented: true) == expected)
  }

  @Test func aLineIsNotSplitByTheEndOfAPiece() throws {
    let words = (0..<40).map { String(repeating: "é", count: 500 * $0) }
    let json = JSON.array(words.map { .array([.string($0), .integer(1), .string($0)]) })
    var pieces: [String] = []
    try JSONWriter.write(json, isIndented: true) { pieces.append($0.string) }
    let lines = words.map { #"  ["\#($0)", 1, "\#($0)"]"# }
    let isAsExpected = pieces.joined() == "[\n" + lines.joined(separator: ",\n") + "\n]\n"
    #expect(pieces.count > 10 && isAsExpected)
  }
}
