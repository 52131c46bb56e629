import AtRestSupport
import Foundation

/// A row of CSV or the like.
struct DelimitedRow {
  struct Cell {
    /// Without the quotes, or without the white space at its ends if it had none.
    var text = ""
    var isQuoted = false
    var hadLeadingSpace = false
    var hadTrailingSpace = false
    /// It opens a quote that does not end with the cell. That is an error only where the cell is used.
    var hasStrayQuote = false
  }

  let line: Int
  /// Without empty cells at the end.
  let cells: [Cell]

  subscript(column: Int) -> Cell { column < cells.count ? cells[column] : Cell() }

  /// The rows that are not blank.
  static func rows(of file: SavedText, delimiter: UInt8) -> [DelimitedRow] {
    file.text.withBytes { bytes in
      var rows: [DelimitedRow] = []
      var (index, line) = (0, 1)
      while index < bytes.count {
        let start = index
        var cells: [Cell] = []
        repeat {
          cells.append(cell(in: bytes, at: &index, delimiter: delimiter))
          index += 1
        } while bytes[index - 1] == delimiter
        while cells.last?.text.isEmpty == true { cells.removeLast() }
        if !cells.isEmpty { rows.append(DelimitedRow(line: line, cells: cells)) }
        line += bytes.slice(start, index).occurrences(of: 0x0A)
      }
      return rows
    }
  }

  /// Leaves `index` at the delimiter or line end after the cell.
  private static func cell(in bytes: Bytes, at index: inout Int, delimiter: UInt8) -> Cell {
    let isPadding = { (byte: UInt8) in (byte == " " || byte == "\t") && byte != delimiter }
    let start = bytes.skip(from: index, while: isPadding)
    if bytes[start] == "\"", let close = closingQuote(in: bytes, after: start) {
      let end = bytes.skip(from: close + 1, while: isPadding)
      if end == bytes.count || bytes[end] == delimiter || bytes[end] == "\n" {
        index = end
        let text = bytes.slice(start + 1, close).string.replacingOccurrences(of: "\"\"", with: "\"", options: .literal)
        return Cell(text: withoutFormula(text), isQuoted: true)
      }
    }
    let end = bytes.skip(from: start) { $0 != delimiter && $0 != "\n" }
    let raw = bytes.slice(index, end).string
    index = end
    return Cell(
      text: withoutFormula(raw.withoutOuterSpace), hadLeadingSpace: raw.first?.isWhitespace == true,
      hadTrailingSpace: raw.last?.isWhitespace == true, hasStrayQuote: bytes[start] == "\"")
  }

  private static func closingQuote(in bytes: Bytes, after open: Int) -> Int? {
    var index = open + 1
    while let quote = bytes.firstIndex(of: UInt8(ascii: "\""), from: index) {
      guard bytes[quote + 1] == "\"" else { return quote }
      index = quote + 2
    }
    return nil
  }

  /// `="0123"` is how a spreadsheet is told to keep text as it is.
  private static func withoutFormula(_ text: String) -> String {
    guard text.hasPrefix("=\""), let match = text.wholeMatch(of: /="([^"]*)"/) else { return text }
    return String(match.1)
  }
}

extension StringProtocol {
  var withoutOuterSpace: String {
    guard let last = lastIndex(where: { !$0.isWhitespace }) else { return "" }
    return String(self[...last].drop(while: \.isWhitespace))
  }
}
