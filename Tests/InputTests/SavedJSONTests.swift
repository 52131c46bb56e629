import AtRestInput
import AtRestModel
import Testing

@Suite struct SavedJSONTests {
  private func parse(_ text: String) throws -> SavedJSON { try .value(in: SavedText(Array(text.utf8), name: "f")) }

  @Test func keepsOrderRepeatsAndLines() throws {
    let text = #"""

      {"b": [1, {"x": "]\\"}], "\u0301 \"a":
      "\ud83d\ude00\n",
      "b": null, "": true}
      """#
    guard case .object(let members) = try parse(text).content else { throw AuditError("not an object") }
    #expect(members.map(\.key) == ["b", "\u{301} \"a", "b", ""])
    #expect(members.dropFirst().map(\.value.content) == [.string("😀\n"), .null, .bool(true)])
    #expect(members.map(\.value.line) == [2, 3, 4, 4])
  }

  @Test func passesOverCommentsAndTrailingCommas() throws {
    let text = "// \"a\n[\"//x#\", /* [\n1 */\n\u{A0}\"/*\u{A0}*/\", # 2\n],"
    guard case .array(let items) = try parse(text).content else { throw AuditError("not a list") }
    #expect(items.map(\.content) == [.string("//x#"), .string("/*\u{A0}*/")])
    #expect(items.map(\.line) == [2, 4])
  }

  /// As objection prints a large binary secret.
  @Test func readsTextWithManyEscapes() throws {
    let text = "\"" + String(repeating: #"\n"#, count: 500_000) + "\""
    #expect(try parse(text).content == .string(String(repeating: "\n", count: 500_000)))
  }

  @Test(arguments: [
    "4111117305928467123", "0123", "1.50", "100.0", "-0", "1e3", String(repeating: "123456789", count: 5),
  ])
  func keepsTheSpellingOfANumber(number: String) throws {
    guard case .object(let members) = try parse(#"{"z": 7, "a": \#(number)}"#).content else {
      throw AuditError("not an object")
    }
    #expect(members.map(\.value.content) == [.number("7"), .number(number)])
  }

  @Test(arguments: [
    ("[\"Zq9\"\n2]", "line 2: more follows a JSON value without a comma"), ("{\n'a': Zq9}", "line 2: not JSON"),
    ("[\n\"Zq9\\q\"]", "line 2: text holds a tab or a broken escape"), ("[\"\\ud83d\"]", "broken escape"),
    ("{\"Zq9\\q\": 1}", "broken escape"), ("[1,", "a bracket"), ("[1,\n\"Zq9\n]", "line 2: not JSON"),
    ("{\"s\": [\n{\"a\": 1},\n{\"b\": \"Zq9\" \"c\": 2}]}", "line 3: more follows"),
    ("{\n\"a\": [],\n\"b\" /* , */ \"Zq9\"}", "line 3: more follows"),
    ("[1]\n[2]", "more follows"), ("", "empty"), (String(repeating: "[", count: 9999), "a bracket"),
    (String(repeating: "[", count: 99) + String(repeating: "]", count: 99), "too deeply"),
  ])
  func saysWhatIsWrongWithoutQuoting(text: String, message: String) throws {
    let error = try #require(#expect(throws: AuditError.self) { try parse(text) })
    #expect(error.description.contains(message) && !error.description.contains("Zq9"))
  }
}
