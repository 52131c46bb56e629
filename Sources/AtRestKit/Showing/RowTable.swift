import AtRestReading
import AtRestReports

/// Prints the rows of one table as they come, a batch at a time. A value that does not fit its cell goes below its row.
final class RowTable {
  private struct Row {
    let label: String
    var cells: [String: String] = [:]
    /// What is nested in its cells, with its place below the column.
    var nested: [(column: String, location: String, value: String)] = []
  }

  private static let mostValuesInBatch = 5000
  private static let mostBytesInBatch = 4 << 20
  private static let widestCell = 100
  private static let narrowestCell = 12
  /// In a cell whose value is below the row.
  private static let below = "↓"

  let title: String
  private let width: Int?
  private let print: (String) -> Void
  private var columns: [String] = []
  private var rows: [Row] = []
  private var indexByLabel: [String: Int] = [:]
  private var lastColumn: String?
  private var held = (values: 0, bytes: 0)
  /// Of the header that was printed last.
  private var layout: [(name: String, width: Int)] = []

  /// `width` is the terminal's.
  init(title: String, width: Int?, print: @escaping (String) -> Void) {
    self.title = title
    self.width = width
    self.print = print
  }

  /// `row` is its number. Without one, a row ends where a column comes that it has been through.
  func add(_ value: String, row: Int?, column: String, nestedAt steps: [OwnedStep] = []) {
    if held.values >= Self.mostValuesInBatch || held.bytes >= Self.mostBytesInBatch {
      // A row is split only if it is a batch in itself.
      if startsRow(row, column: column, isNested: !steps.isEmpty) || held.values >= 2 * Self.mostValuesInBatch {
        flush()
      }
    }
    let label = row.map(String.init) ?? ""
    if startsRow(row, column: column, isNested: !steps.isEmpty) {
      indexByLabel[label] = rows.count
      rows.append(Row(label: label))
      lastColumn = nil
    }
    if !columns.contains(column) {
      // A column of which the rows so far had no value.
      let position = lastColumn.flatMap(columns.firstIndex).map { $0 + 1 }
      columns.insert(column, at: position ?? (row == nil ? 0 : columns.count))
    }
    lastColumn = column
    held = (held.values + 1, held.bytes + value.utf8.count)
    let index = indexByLabel[label] ?? 0
    if steps.isEmpty && rows[index].cells[column] == nil {
      rows[index].cells[column] = value.printable
    } else {
      rows[index].nested.append((column, ([OwnedStep(format: "", role: .key, name: column)] + steps).location, value))
    }
  }

  func flush() {
    guard !rows.isEmpty else { return }
    let fitting = fittingLayout()
    let isCovered = fitting.allSatisfy { new in layout.contains { $0.name == new.name && $0.width >= new.width } }
    if !isCovered || layout.isEmpty {
      if layout.isEmpty { print(title.printable) }
      layout = fitting
      print(line(layout.map { $0.name.isEmpty ? "row" : $0.name.printable }))
    }
    for row in rows { write(row) }
    rows = []
    indexByLabel = [:]
    held = (0, 0)
  }

  private func startsRow(_ row: Int?, column: String, isNested: Bool) -> Bool {
    guard let index = indexByLabel[row.map(String.init) ?? ""] else { return true }
    guard row == nil else { return false }
    let isRepeated = rows[index].cells[column] != nil || rows[index].nested.contains { $0.column == column }
    guard column == lastColumn else { return isRepeated || column == columns.first }
    // One cell can give several values, but only a table of one column repeats a plain one.
    return !isNested && rows[index].cells[column] != nil
  }

  /// The widest cells with which all columns fit, or else as many columns as fit. The row's number has no name.
  private func fittingLayout() -> [(name: String, width: Int)] {
    let room = width ?? .max
    let lengths = columns.map { column in Set(rows.compactMap { $0.cells[column]?.columns }) }
    let labelWidth = rows.map(\.label.count).max() ?? 0
    func layout(widest: Int) -> [(name: String, width: Int)] {
      (labelWidth > 0 ? [("", max(3, labelWidth))] : [])
        + zip(columns, lengths).filter { !$0.0.isEmpty }.map {
          ($0, max($0.printable.columns, $1.filter { $0 <= widest }.max() ?? 1))
        }
    }
    let all = stride(from: Self.widestCell, through: Self.narrowestCell, by: -4).lazy.map(layout)
    if let whole = all.first(where: { $0.reduce(0) { $0 + $1.width + 2 } <= room }) { return whole }
    var used = 0
    return layout(widest: 2 * Self.narrowestCell).filter { column in
      guard used + column.width + 2 <= room else { return false }
      used += column.width + 2
      return true
    }
  }

  private func write(_ row: Row) {
    var inCells: Set<String> = []
    let cells = layout.map { column in
      guard !column.name.isEmpty else { return row.label }
      guard let cell = row.cells[column.name] else {
        return row.nested.contains { $0.column == column.name } ? Self.below : ""
      }
      guard cell.columns <= column.width else { return Self.below }
      inCells.insert(column.name)
      return cell
    }
    print(line(cells))
    let nested = Dictionary(grouping: row.nested, by: \.column)
    for column in columns {
      if let cell = row.cells[column], !inCells.contains(column) { writeBelow("\(column.printable) = \(cell)") }
      for value in nested[column] ?? [] { writeBelow(ShownValue.line(at: value.location, value.value)) }
    }
  }

  private func writeBelow(_ text: String) {
    for (index, piece) in text.broken(every: width.map { max(8, $0 - 8) }).enumerated() {
      print((index == 0 ? "      " : "        ") + piece)
    }
  }

  private func line(_ cells: [String]) -> String {
    let padded = zip(cells, layout).map { $0 + String(repeating: " ", count: max(0, $1.width - $0.columns)) }
    let line = "  " + padded.joined(separator: "  ")
    return String(line[..<(line.lastIndex { $0 != " " }.map(line.index(after:)) ?? line.startIndex)])
  }
}
