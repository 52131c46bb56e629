import AtRestInput
import AtRestModel
import AtRestSupport
import Testing

@Suite struct SavedTextTests {
  private func lines(_ bytes: [UInt8]) throws -> [String] { try SavedText(bytes, name: "f").lines.map(\.text) }

  @Test(arguments: ["\n", "\r\n", "\r"]) func splitsAtAnyLineEnd(end: String) throws {
    #expect(try lines(Array("\u{FEFF}a\(end)\(end) b \(end)".utf8)) == ["a", "", " b "])
  }

  @Test(arguments: [ForeignEncoding.utf16LittleEndian, .utf16BigEndian])
  func readsUTF16ByItsMark(encoding: ForeignEncoding) throws {
    #expect(try lines(#require(encoding.encode("\u{FEFF}pässword\r\nx😀"))) == ["pässword", "x😀"])
  }

  @Test(arguments: [
    (ForeignEncoding.utf16LittleEndian, "password"), (.utf16BigEndian, "пароль\nключ"),
    (.utf32LittleEndian, "\u{FEFF}password"), (.latin1, "pässword"),
  ])
  func refusesOtherEncodings(encoding: ForeignEncoding, text: String) throws {
    let bytes = try #require(encoding.encode(text))
    #expect(throws: SavedText.encodingError(name: "f")) { try lines(bytes) }
  }

  @Test func seedsMayBeWindows1252() throws {
    let contents = try SeedFile.parse(Array("plain\n".utf8) + [0x80, 0xE9, 0x9F], fileName: "f")
    #expect(contents.seeds.map(\.value) == ["plain", "€éŸ"])
    #expect(contents.warnings.count == 1)
    #expect(contents.warnings[0].hasPrefix("f, line 2: not UTF-8, so read as Windows-1252"))
  }

  @Test(arguments: ["\n", "\r\n", "\r"]) func oneWindows1252LineLeavesTheOthersAlone(lineEnd: String) throws {
    let bytes = Array("\u{FEFF}first-value\(lineEnd)Pässwörd€-99\(lineEnd)noir-caf".utf8) + [0xE9]
    let contents = try SeedFile.parse(bytes, fileName: "f")
    #expect(contents.seeds.map(\.value) == ["first-value", "Pässwörd€-99", "noir-café"])
    #expect(contents.warnings.map { $0.prefix(20) } == ["f, line 3: not UTF-8"])
  }

  @Test(arguments: ["PK\u{3}\u{4}abc", "{\\rtf1 abc}", "%PDF-1.4", "abc\u{1}def", "abcdefgh\0j"])
  func refusesWhatIsNotText(content: String) {
    #expect(throws: AuditError.self) { try lines(Array(content.utf8)) }
    #expect(throws: AuditError.self) { try SeedFile.parse(Array(content.utf8), fileName: "f") }
  }
}
