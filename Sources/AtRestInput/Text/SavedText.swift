import AtRestModel
import AtRestSupport
import Foundation

/// A text file as a person's editor or spreadsheet saved it, with any line ends.
package struct SavedText: Sendable {
  package struct Line: Equatable, Sendable {
    /// From 1.
    package let number: Int
    /// Exactly as typed, without the line end.
    package var text: String
  }

  private static let byteOrderMark = "\u{FEFF}"

  /// What messages call the file.
  package let name: String
  package internal(set) var lines: [Line]

  /// The text of a user's file: UTF-8, or UTF-16 by its mark. Nil if it is neither.
  /// UTF-16 without a mark can pass for UTF-8, with zeros between its letters.
  package static func unicode(_ bytes: [UInt8]) -> String? {
    let text = String(bytes: bytes, encoding: hasUTF16Mark(bytes) ? .utf16 : .utf8)
    return text.map { String($0.trimmingPrefix(byteOrderMark)) }
  }

  /// The text of a user's file, or an error that says what the file is instead.
  package static func decode(_ bytes: [UInt8], name: String) throws -> String {
    try refuseDocument(bytes, name: name)
    guard let text = unicode(bytes), !text.utf8.contains(0) else { throw encodingError(name: name) }
    return text
  }

  static func refuseDocument(_ bytes: [UInt8], name: String) throws {
    let signatures: [(start: [UInt8], format: String)] = [
      (Array("PK\u{3}\u{4}".utf8), "a workbook, a document or a zip archive"),
      ([0xD0, 0xCF, 0x11, 0xE0], "an Office document"),
      (Array("{\\rtf".utf8), "rich text"),
      (Array("%PDF-".utf8), "a PDF"),
    ]
    for (start, format) in signatures where bytes.starts(with: start) {
      throw AuditError("\(name): this is \(format), not plain text. Save or export it as plain text or CSV.")
    }
  }

  package static func hasUTF16Mark(_ bytes: [UInt8]) -> Bool {
    bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0xFE, 0xFF])
  }

  package static func encodingError(name: String) -> AuditError {
    AuditError("\(name): the file is neither valid UTF-8 nor valid UTF-16 with a byte-order mark. Save it as UTF-8.")
  }

  package init(_ bytes: [UInt8], name: String, firstLine: Int = 1) throws {
    try self.init(text: Self.decode(bytes, name: name), name: name, firstLine: firstLine)
  }

  init(text: String, name: String, firstLine: Int = 1) throws {
    var pieces = text.split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }
    if pieces.last == "" { pieces.removeLast() }
    self.name = name
    // Files that were joined have a mark at the start of each.
    lines = zip(firstLine..., pieces).map { Line(number: $0, text: String($1.trimmingPrefix(Self.byteOrderMark))) }
    for line in lines where line.text.utf8.contains(where: { $0 < 0x20 && !$0.isWhitespace }) {
      throw error(line: line.number, "a control character, so this is not text. Save it as UTF-8 text.")
    }
  }

  /// The whole text, with a line feed between lines.
  package var text: String { lines.map(\.text).joined(separator: "\n") }

  package var nonBlankLines: [Line] { lines.filter { !$0.text.allSatisfy(\.isWhitespace) } }

  /// An error that names the file and the line. The message must not quote the line, which may hold a secret.
  package func error(line: Int, _ message: String) -> AuditError { AuditError("\(name), line \(line): \(message)") }
}
