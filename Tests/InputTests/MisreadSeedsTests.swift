import AtRestInput
import AtRestModel
import TestSupport
import Testing

/// A seed that is misread is not found, and the audit then looks clean.
@Suite struct MisreadSeedsTests {
  private func parse(_ text: String) throws -> SeedFile.Contents {
    try SeedFile.parse(FuzzCorpus.add(text.bytes, as: "user-files"), fileName: "f")
  }

  @Test(arguments: [
    "- Zq9a\n- Zq9b", "* Zq9a\n+ Zq9b", "•Zq9a\n•\tZq9b", "– Zq9a\n> Zq9b", "- [ ] Zq9a\n- [x] Zq9b",
    "1. Zq9a\n2. Zq9b", "9) Zq9a\n10) Zq9b", "(1) Zq9a\n[2] Zq9b", "a) Zq9a\nb. Zq9b", "1.\tZq9a\n2.\tZq9b",
    "Zq9a,\nZq9b,", "Zq9a;\nZq9b", "\"Zq9a\",\n\"Zq9b\"", "- Zq9a,\n- Zq9b", "---\nseeds:\n  - Zq9a\n  - \"Zq9b\"",
  ])
  func dropsTheMarksOfAListAndSaysSo(text: String) throws {
    let contents = try parse(text)
    #expect(contents.seeds.map(\.value) == ["Zq9a", "Zq9b"])
    #expect(contents.warnings.contains { $0.hasPrefix("f, line") && $0.contains("was dropped") })
    #expect(!contents.warnings.joined().contains("Zq9"))
  }

  @Test func quotesKeepTheMarks() throws {
    #expect(try parse("\"- a b\"\n\"1. FC Zq9\"\n\"pin 1\"").seeds.map(\.value) == ["- a b", "1. FC Zq9", "pin 1"])
  }

  @Test(arguments: [
    "password Zq9", "First name Zq9", "user:Zq9", "Favourite pet: Zq9", "pet - Zq9", "pet -> Zq9", "$env:PET = Zq9",
    #""pet": "Zq9""#, "Pets:", "ann@example.com:Zq9", "ann@example.com Zq9", "[Zq9, Zq9]", "Zq9 # the old one",
    "Zq9 (password)", "Zq9,", "Zq9;", "`Zq9`", "**Zq9**", "| Zq9 | Zq9 |", "Zq9\"", "<Zq9>",
  ])
  func warnsOfALineThatMayHoldMore(line: String) throws {
    let contents = try parse("ordinary\n\(line)")
    #expect(contents.seeds.map(\.value) == ["ordinary", line])
    #expect(contents.warnings.first?.hasPrefix("f, line 2: ") == true)
    #expect(!contents.warnings.joined().contains("Zq9"))
  }

  @Test(arguments: [
    "password Zq9\nemail Zq9", "pet: Zq9\ncolour: Zq9", "- name: pet\n  value: Zq9", "pet：Zq9\ncolour：Zq9",
    "-Zq9a\n-Zq9b", "1.Zq9a\n2.Zq9b", "Zq9a.\nZq9b.", "[Zq9a]\n[Zq9b]",
  ])
  func warnsOfEachLineIfAllAreDoubtful(text: String) throws {
    let warnings = try parse(text).warnings.filter { $0.contains("the whole line was taken as one value") }
    #expect(warnings.map { $0.prefix(13) } == ["f, lines 1, 2"] && !warnings.joined().contains("Zq9"))
  }

  @Test(arguments: ["Zq9,", "Zq9;", "Zq9 ", " Zq9", "Zq9,email=Zq9", "Zq9\u{202F}Zq9"])
  func warnsOfAStrayMarkInEveryFormat(value: String) throws {
    for text in ["{\n\"pin\": \"\(value)\"}", "name,value\npin,\"\(value)\"", "\nexport pin='\(value)'"] {
      let contents = try parse(text)
      #expect(contents.seeds == [Seed(name: "pin", value: value)])
      #expect(contents.warnings.count == 1 && contents.warnings[0].hasPrefix("f, line 2: the value"))
    }
    #expect(try Seed(argument: "pin=\(value)").doubt != nil)
  }

  @Test(arguments: [
    ("- password: Zq9\n- email: Zq9", "a name with a value"),
    ("1. pin=Zq9\n2. card=Zq9", "a name with a value"), ("<seeds>\n<pin>Zq9</pin>\n</seeds>", "XML"),
    (#"<seed name="pin" value="Zq9"/>"#, "XML"), ("<?xml version=\"1.0\"?>\n<plist>\n<string>Zq9", "XML"),
  ])
  func refusesWhatHoldsNoValueToSearchFor(text: String, cause: String) throws {
    let error = try #require(#expect(throws: AuditError.self) { try parse(text) })
    #expect(error.description.hasPrefix("f, line 1: ") && error.description.contains(cause))
    #expect(!error.description.contains("Zq9"))
  }

  @Test(arguments: [
    "Bokume-ravito-7352", "-Secr3t!", "*Secr3t*", "1.Secr3t", "P@ss.w0rd!", "a,b;c:d", "<3you4ever", "Tr0ub4dor&3",
    "correct horse battery staple", "Password1 forever", "+44 7700 900461", "+ 44 7700 900461", "(415) 555-0172",
    "4111 1173 0592 8467", "12 Ravito Street", "Baker Street 12", "J. Quillenby", "O'Neil", "ann@example.com",
    "dGVzdA==", "https://ann@example.com/a", "1985-03-07", "12:30", "(Secr3t)",
  ])
  func ordinaryValuesRaiseNoWarning(value: String) throws {
    let contents = try parse("ordinary\n\(value)")
    #expect(contents.seeds.map(\.value) == ["ordinary", value])
    #expect(contents.warnings == [])
  }
}
