import AtRestInput
import AtRestModel
import TestSupport
import Testing

@Suite struct SeedFileTests {
  private func parse(_ text: String, _ name: String = "standard input") throws -> SeedFile.Contents {
    try SeedFile.parse(FuzzCorpus.add(text.bytes, as: "user-files"), fileName: name)
  }

  @Test(arguments: [
    #"[{"name": "password", "value": "a#b$c\\d=e", "kind": "PASSWORD"}, {"Label": "pin", "Secret": 0123, "x": []}]"#,
    #"{"password": "a#b$c\\d=e", "pin": 0123}"#,
    #"{"seeds": {"password": {"value": "a#b$c\\d=e"}, "pin": "0123", "pin": "0123"}}"#,
    #"{"name": "password", "value": "a#b$c\\d=e"}"# + "\n" + #"{"pin": "0123"}"#,
    "name,value,kind\npassword,a#b$c\\d=e,\npin,0123,Pin",
    "sep=;\r\nMy seeds;;\r\n;;\r\nNotes; Seed Value ;FIELD;;\r\nx;a#b$c\\d=e;password;;\r\n\r\n;=\"0123\";pin",
    "key\tdata\rpassword\t\"a#b$c\\d=e\"\rpin\t\"=\"\"0123\"\"\"",
    "| name | value |\n|---|---|\n| password | a#b$c\\d=e |\n| pin | 0123 |",
    "```csv\nname,value\npassword,a#b$c\\d=e\npin,0123\n```\n",
    "password,a#b$c\\d=e\npin,0123",
    "# seeds\npassword=a#b$c\\d=e\n\npin = 0123 # four digits",
    "export password='a#b$c\\d=e' # note\nexport pin=\"0123\"",
  ])
  func readsEachFormatAlike(text: String) throws {
    #expect(try parse(text).seeds == [Seed(name: "password", value: #"a#b$c\d=e"#), Seed(name: "pin", value: "0123")])
  }

  @Test(arguments: [
    ["dGVzdA==", "YWJjZGU="], ["12 Main St, Springfield", "3 High Rd, Leeds"], ["[abc]def", "{x}"],
    ["#Secr3t!", "a=b", "c,d", "it's \"so\""], ["password", "0123"],
  ])
  func neverSplitsAPlainList(values: [String]) throws {
    let seeds = try parse(values.joined(separator: "\n")).seeds
    #expect(seeds.map(\.value) == values)
    #expect(seeds.map(\.name) == values.indices.map { "seed-\($0 + 1)" })
  }

  @Test(
    arguments: [
      ("[12345678901234567890]", "12345678901234567890"), ("name,value\na,\" x, \"\"y\"\" \"", " x, \"y\" "),
      ("TOKEN=\" a \\\" # b \"", " a \" # b "), ("KEY='one\ntwo'\n# end", nil), ("value\n\"a=b\"", "a=b"),
    ] as [(String, String?)])
  func keepsValuesExactly(text: String, value: String?) throws {
    #expect(try parse(text, "seeds.env").seeds.map(\.value) == [value ?? "one\ntwo"])
  }

  @Test func extensionBreaksATie() throws {
    #expect(try parse("a=b", "dir/.env.local").seeds == [Seed(name: "a", value: "b")])
    #expect(try parse("a,b", "S.CSV").seeds == [Seed(name: "a", value: "b")])
  }

  @Test(arguments: [
    ("\n \n", "f: the file holds no seeds"), ("[]", "no seeds"), ("name,value\n", "no seeds"),
    ("name,value\n\ncard,4.11111E+15", "line 3: the value is a number in scientific"),
    ("name,value\na,Zq9, Zq9", "line 2: the row has more cells"), ("name,value\na,\"Zq9", "line 2: a quote"),
    ("name,value,kind\na,b,Zq9", "password, pin, key"), ("name,value\nZq9,", "line 2: the seed has an empty value"),
    ("name,value,value\na,b,c", "two columns"), ("name value\npin Zq9", "spaces"),
    ("{\"a\": \"Zq9\",\n\"a\": \"Zq9x\"}", "line 2: the name was used on line 1"),
    (#"[{"name": "a", "value": "Zq9", "value": "b"}]"#, "a second value"), (#"[{"name": "Zq9"}]"#, #"no "value""#),
    (#"{"a": true}"#, "expected text"), (#"{"a": Zq9}"#, "double quotes"),
    ("[4821, 1234", "a bracket"),
    ("Zq9=abc", "could be a name with a value"), ("pin: Zq9\nemail: Zq9", "could be a name with a value"),
    ("Baker Street, Zq9", "could be rows"), ("password,email\nZq9,Zq9", "could be rows"),
    ("export A=b\nZq9", "line 2: expected NAME=VALUE"), (#"PIN="Zq9\n""#, "single quotes"),
    ("PIN=\"Zq9", "never closed"), ("PIN='Zq9'x", "text follows"),
  ])
  func namesTheCauseWithoutQuoting(text: String, message: String) throws {
    let error = try #require(#expect(throws: AuditError.self) { try parse(text, "f") })
    #expect(error.description.contains(message))
    #expect(!error.description.contains("Zq9"))
  }

  @Test func warnsOfWhatWasAssumed() throws {
    #expect(try parse("name,value\npin,0123").warnings == [])
    #expect(try parse("Pass=w0rd", "f").warnings.first?.hasPrefix("f, line 1: read as NAME=VALUE") == true)
    #expect(
      try parse("Zq9\nZq9\nname,value\npin,0123", "f").warnings == [
        "f, lines 1, 2: skipped as a title. Move it below the header if it is a seed."
      ])
  }

  @Test func splitsAnArgumentAtTheFirstSign() throws {
    #expect(try Seed(argument: "token=a=b ") == Seed(name: "token", value: "a=b ", kind: .token))
    for argument in ["Zq9", "=Zq9", "pin= "] { #expect(throws: AuditError.self) { try Seed(argument: argument) } }
  }

  @Test func validatesSeedsFromSeveralPlaces() throws {
    let (guessed, stated) = (Seed(name: "a", value: "Zq9"), Seed(name: "a", value: "Zq9", kind: .pin))
    #expect(try validated([guessed, stated, guessed]) == [stated])
    let clash = #expect(throws: AuditError.self) {
      try validated([Seed(name: "zq9", value: "Zq9"), Seed(name: "zq9", value: "other")])
    }
    #expect(clash?.description.hasPrefix("seed number 2 is given twice") == true)
  }
}
