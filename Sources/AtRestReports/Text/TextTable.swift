/// Rows of cells in aligned columns.
package struct TextTable {
  package var rows: [[String]]
  package var rightAligned: Set<Int> = []

  package init(_ rows: [[String]], rightAligned: Set<Int> = []) {
    self.rows = rows
    self.rightAligned = rightAligned
  }

  package var lines: [String] {
    var widths: [Int: Int] = [:]
    for row in rows {
      for (column, cell) in row.enumerated() { widths[column] = max(widths[column] ?? 0, cell.columns) }
    }
    return rows.map { row in
      row.enumerated().map { column, cell in
        let padding = String(repeating: " ", count: (widths[column] ?? 0) - cell.columns)
        return rightAligned.contains(column) ? padding + cell : column == row.count - 1 ? cell : cell + padding
      }.joined(separator: "  ")
    }
  }
}
