import AtRestModel

/// Seeds in CSV, TSV and the like.
struct TableSeeds {
  private static let delimiters = Array("\t,;|".utf8)
  /// How many rows of titles may come before the header.
  private static let mostTitleRows = 20
  private static let quotingAdvice = "Put a value that holds the separator in double quotes."

  private let collector: SeedCollector
  private let rows: [DelimitedRow]
  private let columns: [SeedField: Int]
  private let width: Int
  private var header: [String] = []
  private var file: SavedText { collector.file }

  /// Nil if no row near the top names a column of values and one of names or kinds.
  init?(withHeaderIn collector: SeedCollector) throws {
    let candidates = Self.readings(of: collector.file).compactMap { rows in
      rows.prefix(Self.mostTitleRows).firstIndex(where: Self.isHeader).map { (rows: rows, index: $0) }
    }
    guard let (rows, index) = candidates.min(by: { $0.rows[$0.index].line < $1.rows[$1.index].line }) else {
      return nil
    }
    let header = rows[index].cells.map(\.text)
    var columns: [SeedField: Int] = [:]
    for field in SeedField.allCases {
      let positions = field.positions(in: header)
      guard positions.count < 2 else {
        throw collector.file.error(line: rows[index].line, "two columns are headed \(field). Rename or remove one.")
      }
      columns[field] = positions.first
    }
    for title in rows[..<index] {
      collector.warn(line: title.line, "skipped as a title. Move it below the header if it is a seed.")
    }
    self.collector = collector
    self.columns = columns
    self.header = header
    self.rows = Array(rows[(index + 1)...])
    width = header.count
  }

  /// Nil if the lines are whole values. Throws if they could as well be rows.
  init?(withoutHeaderIn collector: SeedCollector, hint: SeedFile.Hint) throws {
    let tables = Self.readings(of: collector.file).map { $0.filter { !Self.isComment($0) } }
      .filter { rows in !rows.isEmpty && rows.allSatisfy { $0.cells.count > 1 } }
    guard let rows = tables.first(where: { $0.allSatisfy { row in row[0].text.couldBeSeedName } }) ?? tables.first
    else {
      return nil
    }
    let names = rows.map { $0[0].text }
    let hasKinds = rows.contains { Seed.Kind(typed: $0[2].text) != nil }
    let isNamed = names.allSatisfy(\.couldBeSeedName)
    guard isNamed || hasKinds || hint == .table else { return nil }
    let readsAsProse = rows.allSatisfy { $0[1].hadLeadingSpace }
    let hasEvidence = hasKinds || names.contains(where: \.isTelltaleSeedName) || (hint == .table && !readsAsProse)
    let secondColumn = rows.map { $0[1].text }
    let isHeading = Seed.Kind(typed: secondColumn[0]) != nil || SeedField.name.isSpelled(secondColumn[0])
    guard isNamed, hasEvidence, !isHeading, !secondColumn.contains(where: \.isTelltaleSeedName) || hasKinds else {
      throw collector.file.error(line: rows[0].line, ListSeeds.ambiguousColumns)
    }
    collector.warn(line: rows[0].line, "no header, so the columns were read as name, value and kind.")
    self.collector = collector
    self.rows = rows
    columns = [.name: 0, .value: 1, .kind: 2]
    width = columns.count
  }

  func read() throws {
    for row in rows where row.cells.map(\.text) != header && !Self.isRule(row) {
      if Self.isComment(row) && (row.cells.count == 1 || columns[.value] != 0) {
        collector.warn(line: row.line, "skipped as a comment. Put its first cell in double quotes if it is a seed.")
      } else {
        try read(row)
      }
    }
  }

  private func read(_ row: DelimitedRow) throws {
    let cells = columns.mapValues { row[$0] }
    let value = cells[.value] ?? DelimitedRow.Cell()
    guard !cells.values.contains(where: \.hasStrayQuote) else {
      throw file.error(line: row.line, "a quote does not end with its cell. Close it, and double any quote inside.")
    }
    guard row.cells.count <= width else {
      throw file.error(line: row.line, "the row has more cells than there are columns. \(Self.quotingAdvice)")
    }
    if let next = columns[.value].map({ row[$0 + 1] }), !value.isQuoted, !next.text.isEmpty {
      let nextIsKind = columns[.kind] == columns[.value].map { $0 + 1 }
      if header.isEmpty && Seed.Kind(typed: next.text) == nil {
        throw file.error(line: row.line, "the third cell is no kind. Add a header row. \(Self.quotingAdvice)")
      }
      if !nextIsKind && next.hadLeadingSpace && !row.cells.dropFirst().allSatisfy(\.hadLeadingSpace) {
        collector.warn(line: row.line, "the value may run on into the next column. \(Self.quotingAdvice)")
      }
    }
    if !value.text.isEmpty && (value.hadLeadingSpace || value.hadTrailingSpace) {
      collector.warn(line: row.line, ListSeeds.trimmedSpace)
    }
    try collector.refuseRoundedNumber(value.text, line: row.line)
    try collector.add(name: cells[.name]?.text, value: value.text, kind: cells[.kind]?.text, line: row.line)
  }

  /// The rows under each delimiter that the file could have. Excel's `sep=` line settles it.
  private static func readings(of file: SavedText) -> [[DelimitedRow]] {
    guard let match = file.lines.first?.text.wholeMatch(of: /(?i)"?sep=([^\w"])"?[,;\s]*/),
      let delimiter = match.1.first?.asciiValue
    else {
      return delimiters.map { DelimitedRow.rows(of: file, delimiter: $0) }
    }
    return [DelimitedRow.rows(of: file, delimiter: delimiter).filter { $0.line > 1 }]
  }

  private static func isHeader(_ row: DelimitedRow) -> Bool {
    let headings = row.cells.map(\.text)
    return headings.contains(where: SeedField.value.isSpelled)
      && headings.contains { SeedField.name.isSpelled($0) || SeedField.kind.isSpelled($0) }
  }

  private static func isComment(_ row: DelimitedRow) -> Bool {
    !row[0].isQuoted && row[0].text.hasPrefix("#") && (row.cells.count == 1 || row[0].text.hasPrefix("# "))
  }

  /// The line under the header of a Markdown table.
  private static func isRule(_ row: DelimitedRow) -> Bool {
    row.cells.count > 1 && row.cells.allSatisfy { $0.text.allSatisfy("-:".contains) }
  }
}
