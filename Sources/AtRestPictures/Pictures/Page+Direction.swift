/// Which way the text on a page runs. Letters stand closer together than lines do, which is far cheaper to see than
/// to have tesseract try each way.
extension Page {
  private static let letterSizes = 6...200
  private static let fewestLetters = 3

  /// Whether most text runs up or down. The page must be without its background.
  var hasSidewaysText: Bool {
    var across = 0
    var down = 0
    for mark in InkMarks.all(on: self) where Self.letterSizes.contains(mark.longerSide) {
      let reach = max(2, mark.longerSide * 3 / 10)
      let isInRow = hasInk(beside: mark.columns, at: mark.rows, within: reach) { isInk(x: $0, y: $1) }
      let isInColumn = hasInk(beside: mark.rows, at: mark.columns, within: reach) { isInk(x: $1, y: $0) }
      if isInRow && !isInColumn { across += 1 }
      if isInColumn && !isInRow { down += 1 }
    }
    // The specks of a photograph lie both ways, and differ in number by about their square root.
    let lead = down - across
    return lead >= Self.fewestLetters && lead * lead > down + across
  }

  static func isInk(_ level: UInt8) -> Bool { level < 176 }

  private func isInk(x: Int, y: Int) -> Bool {
    x >= 0 && y >= 0 && x < size.width && y < size.height && Self.isInk(levels[y * size.width + x])
  }

  /// Looks past both ends of `extent`, along three of the `lines`.
  private func hasInk(
    beside extent: ClosedRange<Int>, at lines: ClosedRange<Int>, within reach: Int, isInk: (Int, Int) -> Bool
  ) -> Bool {
    (1...3).contains { quarter in
      let line = lines.lowerBound + lines.count * quarter / 4
      return (1...reach).contains { isInk(extent.lowerBound - $0, line) || isInk(extent.upperBound + $0, line) }
    }
  }
}
