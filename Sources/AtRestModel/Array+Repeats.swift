extension Array where Element: Hashable {
  @inlinable package var withoutRepeats: [Element] {
    // Comparing a few takes less time than hashing them.
    if count <= 16 { return reduce(into: []) { if !$0.contains($1) { $0.append($1) } } }
    var seen = Set<Element>()
    return filter { seen.insert($0).inserted }
  }
}

extension Sequence {
  /// The groups in the order of their first elements. Each keeps its order, and none is empty.
  @inlinable package func grouped<Key: Hashable>(by key: (Element) -> Key) -> [[Element]] {
    var groups: [[Element]] = []
    var indexes: [Key: Int] = [:]
    for element in self {
      let name = key(element)
      if let index = indexes[name] {
        groups[index].append(element)
      } else {
        indexes[name] = groups.count
        groups.append([element])
      }
    }
    return groups
  }
}
