import AtRestSupport
import TestSupport
import Testing

@Suite struct OpenStepTests {
  @Test func readsEveryKindOfValue() {
    let recording = Recording(
      #"""
      // header
      { bare = a.b/c /* aside */; "k\U00e9y" = ("one", 'two',);
        escaped = "\"\101\n\335\Ud83d\Ude00"; data = <68756e74 6572>; n = <*I42>; b = <[Ynl0ZXM=]>; }
      """#)
    #expect(recording.locations(of: "a.b/c") == ["bare"])
    #expect(recording.locations(of: "two") == ["kéy[1]"])
    #expect(recording.locations(of: "\"A\né😀") == ["escaped"])
    #expect(recording.locations(of: "hunter") == ["data"])
    #expect(recording.locations(of: "42") == ["n"])
    #expect(recording.locations(of: "bytes") == ["b"])
    #expect(recording.locations(of: "aside") == ["comment"])
    #expect(recording.problems.isEmpty)
  }

  @Test func readsStringsFiles() throws {
    #expect(Recording("FIRST = \"one\";\n\"alone\";\n").locations(of: "one") == ["FIRST"])
    let wide = try #require(ForeignEncoding.utf16LittleEndian.encode("\u{FEFF}/* c */\n\"title\" = \"Grüße\";\n"))
    #expect(Recording(wide).locations(of: "Grüße") == ["UTF-16 › title"])
  }

  @Test func readsADescriptionInsideAnotherFormat() {
    let text = "{\n  ids = {(\n    x1\n  )};\n  key = {length = 8, bytes = 0x68756e7465723232};\n}"
    let recording = Recording((["log": .string(text)] as PlistValue).binary)
    #expect(recording.locations(of: "x1") == ["log › ids[0]"])
    #expect(recording.locations(of: "hunter22") == ["log › key › hex"])
  }

  @Test(arguments: [
    "(see above)", "(Doe, John)", "\"Quoted\" prose", "/var/mobile/a", "// only a comment", "{a: b; c: d}", "a = b",
    "{ a = \"cut short", String(repeating: "(", count: 100_000),
  ])
  func leavesOtherTextWhole(text: String) {
    let recording = Recording(text)
    #expect(recording.locations(of: text) == [""])
    #expect(recording.problems.isEmpty)
  }
}
