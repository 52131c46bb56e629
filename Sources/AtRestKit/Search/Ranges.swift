import AtRestSupport

extension [Range<Int>] {
  /// In order, and with none that overlap.
  var merged: Self {
    sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { ranges, next in
      guard let last = ranges.last, next.lowerBound < last.upperBound else { return ranges.append(next) }
      ranges[ranges.count - 1] = last.lowerBound..<Swift.max(last.upperBound, next.upperBound)
    }
  }

  /// They must be in order, and must not overlap one another.
  func firstIndex(overlapping range: Range<Int>) -> Int? {
    let low = partitionPoint { $0.upperBound > range.lowerBound }
    return low < count && self[low].lowerBound < range.upperBound ? low : nil
  }

  func overlapping(_ range: Range<Int>) -> ArraySlice<Range<Int>> {
    self[(firstIndex(overlapping: range) ?? count)...].prefix { $0.lowerBound < range.upperBound }
  }
}
