extension Array {
  /// The first index whose element passes a test that all later ones pass too, or `count`.
  @inlinable package func partitionPoint(where isAfter: (Element) -> Bool) -> Int {
    var low = 0
    var high = count
    while low < high {
      let middle = (low + high) / 2
      if isAfter(self[middle]) { high = middle } else { low = middle + 1 }
    }
    return low
  }
}
