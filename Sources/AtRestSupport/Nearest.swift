extension String {
  /// The candidates that this is most likely a slip for, best first.
  package func nearest(in candidates: [String], limit: Int = 3, tolerance: Int? = nil) -> [String] {
    let wanted = lowercased()
    let scored = candidates.map { candidate in
      let other = candidate.lowercased()
      let distance = wanted.editDistance(to: other)
      return (score: wanted.count > 3 && other.contains(wanted) ? Swift.min(1, distance) : distance, name: candidate)
    }
    return scored.filter { $0.score <= tolerance ?? Swift.max(2, count / 3) }.sorted(by: <).prefix(limit).map(\.name)
  }

  private func editDistance(to other: String) -> Int {
    var row = Array(0...other.count)
    for (index, character) in enumerated() {
      var next = [index + 1]
      for (column, candidate) in other.enumerated() {
        next.append(Swift.min(next[column] + 1, row[column + 1] + 1, row[column] + (character == candidate ? 0 : 1)))
      }
      row = next
    }
    return row[other.count]
  }
}
