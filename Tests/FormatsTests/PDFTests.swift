import TestSupport
import Testing

@testable import AtRestPictures
@testable import AtRestReading

@Suite struct PDFTests {
  private let pages = [
    PDFFixture.text(["Statement", "Quentin Marsh"]), "",
    "BT /F1 12 Tf 20 90 Td [(Account GB12) -8 (3456)] TJ 200 0 Td (closed) Tj ET",
  ]

  private func record(_ file: [UInt8], with reader: PDFReader = PDFReader()) -> Recording {
    Recording(files: [("file", file)], registry: FormatRegistry(readers: [reader, ZlibReader()], describers: []))
  }

  @Test func locatesTextByPageAndLine() {
    let recording = record(PDFFixture.file(pages: pages))
    #expect(recording.leaves.first?.text == "Statement")
    #expect(recording.locations(of: "Quentin Marsh") == ["page 1 › line 2"])
    #expect(recording.locations(of: "Account GB123456 closed") == ["page 3 › line 1"])
    #expect(recording.problems.isEmpty)
  }

  @Test func readsMetadataAndStreamsUnderPositionsOnly() throws {
    let file = PDFFixture.file(pages: pages, trailer: "/Info<</Title(A stream\nof payments)>>")
    let recording = record(file)
    let start = try #require(file.firstRange(of: "stream\n".bytes)).upperBound
    #expect(recording.locations(of: pages[0]) == ["stream at offset \(start)"])
    #expect(recording.leaves.contains { $0.location.hasPrefix("offset") && $0.text.contains("A stream\nof payments") })
  }

  @Test func aQuotedSignatureIsNoPDF() {
    let recording = record("%PDF-1.7 was expected".bytes.deflated(.zlib))
    #expect(recording.locations(of: "%PDF-1.7 was expected") == ["zlib"])
    #expect(recording.problems.isEmpty)
  }

  @Test func aPasswordIsAnEncryptedGap() {
    let hash = String(repeating: "ab", count: 32)
    let trailer = "/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<\(hash)>/U<\(hash)>>>/ID[<00><00>]"
    #expect(record(PDFFixture.file(pages: pages, trailer: trailer)).gapReasons == [.encrypted])
  }

  @Test func aTruncatedFileIsDamagedButItsStreamsAreRead() {
    let recording = record(Array(PDFFixture.file(pages: pages).dropLast(300)))
    #expect(recording.gapReasons == [.damaged])
    #expect(recording.locations(of: pages[0]).count == 1)
  }

  @Test func namesThePackageOfAMissingProgram() {
    var reader = PDFReader()
    reader.pdftotext.name = "atrest-no-such-program"
    let recording = record(PDFFixture.file(pages: pages), with: reader)
    #expect(recording.gapReasons == [.unsupported])
    #expect(recording.problems.first?.error.description.hasSuffix("(install poppler-utils)") == true)
    #expect(recording.locations(of: pages[0]).count == 1)
  }
}
