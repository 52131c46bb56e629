import AtRestInput
import AtRestModel
import AtRestSupport
import Testing

@Suite struct SavedTextTests {
  private func lines(_ bytes: [UInt8]) throws -> [String] { try SavedText(bytes, name: "f").lines.map(\.text) }

  @Test(arguments: ["\n", "\r\n", "\r"]) func splitsAtAnyLineEnd(end: String) throws {
    #expect(try lines(Array("\u{FEFF}a\(end)\(end) b \(end)".utf8)) == ["a", "", " b "])
  }

  @Test(arguments: [ForeignEncoding.utf16LittleEndian, .utf16BigEndian, .utf32LittleEndian], ["", "\u{FEFF}"])
  func readsWideText(encoding: ForeignEncoding, mark: String) throws {
    #expect(try lines(#require(encoding.encode(mark + "pässword\r\nx😀"))) == ["pässword", "x😀"])
  }

  @Test func readsUnmarkedUTF16WithLittleASCII() throws {
    #expect(try lines(#require(ForeignEncoding.utf16LittleEndian.encode("пароль\nключ"))) == ["пароль", "ключ"])
  }

  @Test func guessesWindows1252LineByLine() throws {
    let text = try SavedText(Array("é\n".utf8) + [0x80, 0xE9, 0x9F], name: "f")
    #expect(text.text == "é\n€éŸ")
    #expect(text.linesOfGuessedEncoding == [2])
  }

  @Test(arguments: ["PK\u{3}\u{4}abc", "{\\rtf1 abc}", "abc\u{1}def", "abcdefgh\0j"])
  func refusesWhatIsNotText(content: String) {
    #expect(throws: AuditError.self) { try lines(Array(content.utf8)) }
  }
}
