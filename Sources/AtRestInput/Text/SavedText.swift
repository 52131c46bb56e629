import AtRestModel
import AtRestSupport

/// A text file as a person's editor or spreadsheet saved it, in whatever encoding and with whatever line ends.
package struct SavedText: Sendable {
  package struct Line: Equatable, Sendable {
    /// From 1.
    package let number: Int
    /// Exactly as typed, without the line end.
    package let text: String
  }

  private static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
  /// The characters of the bytes 0x80 to 0x9F, where Windows-1252 differs from Latin-1.
  private static let windows1252 = Array("€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)

  /// What messages call the file.
  package let name: String
  package let lines: [Line]
  /// The numbers of the lines that were not Unicode, and so were taken for Windows-1252.
  package let linesOfGuessedEncoding: [Int]

  /// Throws if the bytes are not plain text.
  package init(_ bytes: [UInt8], name: String) throws {
    if let format = bytes.withBytes(Self.documentFormat) {
      throw AuditError("\(name): this is \(format), not plain text. Save or export it as plain text or CSV.")
    }
    var (lines, guessed) = ([Line](), [Int]())
    for (number, raw) in zip(1..., Self.split(Self.narrowed(bytes))) {
      guard raw.allSatisfy({ $0 >= 0x20 || $0.isWhitespace }) else {
        throw AuditError("\(name), line \(number): a control character, so this is not text. Save it as UTF-8 text.")
      }
      // Files that were joined have a mark at the start of each.
      let content = raw.starts(with: Self.byteOrderMark) ? raw.dropFirst(3) : raw
      let unicode = String(validating: content, as: UTF8.self)
      if unicode == nil { guessed.append(number) }
      lines.append(Line(number: number, text: unicode ?? Self.decodeWindows1252(content)))
    }
    (self.name, self.lines, linesOfGuessedEncoding) = (name, Self.blankingCodeFence(lines), guessed)
  }

  /// The whole text, with a line feed between lines.
  package var text: String { lines.map(\.text).joined(separator: "\n") }

  /// An error that names the file and the line. The message must not quote the line, which may hold a secret.
  package func error(line: Int, _ message: String) -> AuditError { AuditError("\(name), line \(line): \(message)") }

  private static func documentFormat(_ bytes: Bytes) -> String? {
    if bytes.starts(with: "PK\u{3}\u{4}") { return "a workbook, a document or a zip archive" }
    if bytes.bigEndian(UInt32.self, at: 0) == 0xD0CF_11E0 { return "an Office document" }
    if bytes.starts(with: "{\\rtf") { return "rich text" }
    return bytes.starts(with: "%PDF-") ? "a PDF" : nil
  }

  /// Turns UTF-16 and UTF-32 into UTF-8, and leaves anything else as it is.
  private static func narrowed(_ bytes: [UInt8]) -> [UInt8] {
    bytes.withBytes { view in
      guard let encoding = ForeignEncoding(ofWideText: view) ?? utf16Order(of: view) else { return bytes }
      let output = ByteBuffer()
      encoding.transcode(view, into: output)
      return withExtendedLifetime(output) { output.bytes.array }
    }
  }

  /// For text too short or with too little ASCII to know by its start: the zero bytes are all on one side.
  private static func utf16Order(of bytes: Bytes) -> ForeignEncoding? {
    if bytes[0] == 0xFF && bytes[1] == 0xFE { return .utf16LittleEndian }
    if bytes[0] == 0xFE && bytes[1] == 0xFF { return .utf16BigEndian }
    let zeros = (0..<bytes.count).filter { bytes[$0] == 0 }
    let isNarrowOtherwise = bytes.allSatisfy { $0 == 0 || $0.isPrintable || $0.isWhitespace }
    guard bytes.count.isMultiple(of: 2), !zeros.isEmpty, !isNarrowOtherwise || zeros.count * 4 >= bytes.count else {
      return nil
    }
    if zeros.allSatisfy({ $0.isMultiple(of: 2) }) { return .utf16BigEndian }
    return zeros.contains { $0.isMultiple(of: 2) } ? nil : .utf16LittleEndian
  }

  private static func split(_ bytes: [UInt8]) -> [ArraySlice<UInt8>] {
    // DOS tools end a file with Control-Z.
    let end = bytes.last == 0x1A ? bytes.count - 1 : bytes.count
    var (lines, start) = ([ArraySlice<UInt8>](), 0)
    for index in 0..<end where bytes[index] == "\n" || bytes[index] == "\r" {
      let endsPair = bytes[index] == "\n" && index > 0 && bytes[index - 1] == "\r"
      if !endsPair { lines.append(bytes[start..<index]) }
      start = index + 1
    }
    return start < end ? lines + [bytes[start..<end]] : lines
  }

  /// Text that was copied from Markdown can come with the fence around it.
  private static func blankingCodeFence(_ lines: [Line]) -> [Line] {
    let filled = lines.filter { !$0.text.allSatisfy(\.isWhitespace) }
    guard filled.count > 2, let first = filled.first, let last = filled.last, first.text.hasPrefix("```"),
      last.text == "```"
    else { return lines }
    return lines.map { $0 == first || $0 == last ? Line(number: $0.number, text: "") : $0 }
  }

  private static func decodeWindows1252(_ bytes: ArraySlice<UInt8>) -> String {
    let scalars = bytes.map { (0x80..<0xA0).contains($0) ? windows1252[Int($0) - 0x80] : Unicode.Scalar($0) }
    return String(String.UnicodeScalarView(scalars))
  }
}
