/// Finds the patches of connected ink on a page, most of which are letters.
struct InkMarks {
  /// The box around one.
  struct Mark {
    var columns: ClosedRange<Int>
    var rows: ClosedRange<Int>

    var longerSide: Int { max(columns.count, rows.count) }
  }

  private typealias Run = (columns: ClosedRange<Int>, mark: Int)

  /// A screen full of small print has far fewer. It bounds the memory that noise can take.
  private static let mostMarks = 500_000

  private var marks: [Mark] = []
  /// For each mark, the one that it turned out to be part of, or itself.
  private var parents: [Int] = []

  static func all(on page: Page) -> [Mark] {
    var finder = InkMarks()
    var above: [Run] = []
    for row in 0..<page.size.height where finder.marks.count < mostMarks {
      above = finder.add(row: row, of: page, below: above[...])
    }
    return finder.marks.indices.filter { finder.parents[$0] == $0 }.map { finder.marks[$0] }
  }

  private mutating func add(row: Int, of page: Page, below above: ArraySlice<Run>) -> [Run] {
    var above = above
    var runs: [Run] = []
    let offset = row * page.size.width
    var rest = page.levels[offset..<offset + page.size.width]
    while let start = rest.firstIndex(where: Page.isInk) {
      let end = rest[start...].firstIndex { !Page.isInk($0) } ?? rest.endIndex
      rest = rest[end...]
      let columns = (start - offset)...(end - offset - 1)
      above = above.drop { $0.columns.upperBound < columns.lowerBound - 1 }
      let touching = above.prefix { $0.columns.lowerBound <= columns.upperBound + 1 }
      runs.append((columns, add(Mark(columns: columns, rows: row...row), joining: touching)))
    }
    return runs
  }

  /// Returns the index of the mark that the piece is now part of.
  private mutating func add(_ piece: Mark, joining runs: ArraySlice<Run>) -> Int {
    guard let first = runs.first else {
      marks.append(piece)
      parents.append(parents.count)
      return parents.count - 1
    }
    let whole = root(of: first.mark)
    grow(whole, by: piece)
    for run in runs.dropFirst() {
      let other = root(of: run.mark)
      grow(whole, by: marks[other])
      parents[other] = whole
    }
    return whole
  }

  private mutating func grow(_ index: Int, by other: Mark) {
    func union(_ first: ClosedRange<Int>, _ second: ClosedRange<Int>) -> ClosedRange<Int> {
      min(first.lowerBound, second.lowerBound)...max(first.upperBound, second.upperBound)
    }
    marks[index] = Mark(columns: union(marks[index].columns, other.columns), rows: union(marks[index].rows, other.rows))
  }

  private mutating func root(of mark: Int) -> Int {
    var index = mark
    while parents[index] != index {
      parents[index] = parents[parents[index]]
      index = parents[index]
    }
    return index
  }
}
