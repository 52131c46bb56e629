import AtRestSupport
import TestSupport
import Testing

@Suite struct XMLPlistTests {
  private func document(_ entries: String, encoding: String = "UTF-8") -> String {
    "<?xml version=\"1.0\" encoding=\"\(encoding)\"?>\n<plist version=\"1.0\"><dict>\(entries)</dict></plist>\n"
  }

  @Test func resolvesEntitiesDataAndComments() {
    let recording = Recording(
      document("<key>a</key><string>x&amp;&#233;</string><!-- old pw --><key>b</key><data>aHVu\n\tdGVy</data>"))
    #expect(recording.locations(of: "x&é") == ["a"])
    #expect(recording.locations(of: "hunter") == ["b"])
    #expect(recording.locations(of: "old pw") == ["comment"])
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: [
    (ForeignEncoding.latin1, "ISO-8859-1", "a"), (.utf16LittleEndian, "UTF-16", "UTF-16 › a"),
    (.utf32BigEndian, "UTF-32", "UTF-32 › a"),
  ])
  func readsOtherEncodings(encoding: ForeignEncoding, declared: String, location: String) throws {
    let file = try #require(encoding.encode(document("<key>a</key><string>Grüße</string>", encoding: declared)))
    #expect(Recording(file).locations(of: "Grüße") == [location])
  }

  @Test func aRefusedDocumentIsAGapAndIsReadAsXML() {
    let recording = Recording(String(document("<key>pw</key><string>kept</string>").dropLast(12)))
    #expect(recording.locations(of: "kept") == ["line 2 › plist › dict › string › pw"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func keepsBothValuesOfARepeatedKey() {
    let recording = Recording(document("<key>a</key><string>one</string><key>a</key><string>two</string>"))
    #expect(recording.locations(of: "one") == ["line 2 › plist › dict › string › a"])
    #expect(recording.locations(of: "two") == ["line 2 › plist › dict › string › a"])
  }

  @Test func readsWhatFollowsTheDocument() {
    let first = document("<key>a</key><string>one</string>")
    #expect(Recording(first + "after").locations(of: "after") == ["line 3"])
    let series = Recording(String(repeating: first, count: 100))
    #expect(series.locations(of: "one").count == 100)
    #expect(series.problems.isEmpty)
  }

  @Test func emptyDocumentsAndLinesOfALogAreNoGap() {
    #expect(Recording("<plist version=\"1.0\"/>").problems.isEmpty)
    #expect(Recording("got:\n<plist version=\"1.0\"><dict>\n</dict></plist>\n").problems.isEmpty)
  }

  @Test func endlessNestingKeepsItsValue() {
    let (opening, closing) = (
      String(repeating: "<array>", count: 100_000), String(repeating: "</array>", count: 100_000)
    )
    let recording = Recording("<plist>\(opening)<string>deep</string>\(closing)</plist>")
    #expect(recording.leaves.map(\.text) == ["deep"])
    #expect(recording.problems.isEmpty)
  }
}
