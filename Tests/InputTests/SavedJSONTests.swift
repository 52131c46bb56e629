import AtRestInput
import AtRestModel
import Testing

@Suite struct SavedJSONTests {
  private func parse(_ text: String) throws -> SavedJSON { try .value(in: SavedText(Array(text.utf8), name: "f")) }

  @Test func keepsOrderRepeatsLinesAndNumbers() throws {
    let text = "// note\n{\"b\": 0123, /* x\n*/ \"a\": \"\\ud83d\\ude00\\n\",\n\"b\": null,}"
    guard case .object(let members) = try parse(text).content else { throw AuditError("not an object") }
    #expect(members.map(\.key) == ["b", "a", "b"])
    #expect(members.map(\.value.content) == [.number("0123"), .string("😀\n"), .null])
    #expect(members.map(\.value.line) == [2, 3, 4])
  }

  @Test(arguments: [
    ("[1\n2]", "line 2: expected a comma"), ("{'a': 1}", "double quotes"), ("[\"a\\q\"]", "backslash"),
    ("[\"\\ud83d\"]", "half of a character"), ("[\"a\n\"]", "line 1: a string is not closed"), ("[1,", "ends early"),
    ("1 /*", "never closed"), ("1\n2", "line 2: more follows"), ("", "empty"),
    (String(repeating: "[", count: 9999), "too deeply"),
  ])
  func saysWhatIsWrong(text: String, message: String) {
    #expect(#expect(throws: AuditError.self) { try parse(text) }?.description.contains(message) == true)
  }
}
