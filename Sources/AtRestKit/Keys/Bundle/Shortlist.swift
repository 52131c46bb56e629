import AtRestReading
import AtRestSupport

/// Keeps the best of any number of candidates in bounded memory. Of two that score the same, the earlier is the better.
final class Shortlist {
  /// An array hashes its bytes one at a time, which is several times slower.
  private struct Key: Hashable {
    let bytes: [UInt8]

    func hash(into hasher: inout Hasher) { bytes.withBytes { $0.hash(into: &hasher) } }
  }

  private struct Place {
    let score: Int16
    let file: Int32
    let order: Int
    /// Negative if there is none.
    let offset: Int
    let trail: [OwnedStep]
  }

  private let shape: KeyCandidate.Shape
  private let mostCandidates: Int
  private let mostBytes: Int
  private var places: [Key: Place] = [:]
  private var paths: [String] = []
  private var byteCount = 0
  private var offered = 0
  /// The best score among those that were left out.
  private(set) var bestDropped = Int.min

  init(of shape: KeyCandidate.Shape, mostCandidates: Int, mostBytes: Int) {
    self.shape = shape
    self.mostCandidates = mostCandidates
    self.mostBytes = mostBytes
  }

  /// What is offered from now on is in this file.
  func begin(path: String) { paths.append(path) }

  func offer(_ bytes: Bytes, score: Int, offset: Int?, trail: @autoclosure () -> [OwnedStep] = []) {
    guard score > bestDropped else { return }
    let key = Key(bytes: bytes.array)
    if let old = places[key] {
      guard score > old.score else { return }
      byteCount -= Self.weight(key, old)
    }
    offered += 1
    let place = Place(
      score: Int16(clamping: score), file: Int32(paths.count - 1), order: offered, offset: offset ?? -1, trail: trail())
    places[key] = place
    byteCount += Self.weight(key, place)
    // The slack spreads the cost of sorting.
    if places.count > mostCandidates + mostCandidates / 4 || byteCount > mostBytes + mostBytes / 4 {
      let ranked = ranked()
      for (key, place) in ranked[countThatFits(ranked)...].map({ places[$0] }) {
        places[key] = nil
        byteCount -= Self.weight(key, place)
      }
    }
  }

  /// Gives the candidates, best first, and empties the list.
  func finish() -> [KeyCandidate] {
    defer { places = [:] }
    let ranked = ranked()
    return ranked[..<countThatFits(ranked)].map { index in
      let (key, place) = places[index]
      return KeyCandidate(
        bytes: key.bytes, shape: shape, path: paths[Int(place.file)], offset: place.offset < 0 ? nil : place.offset,
        trail: place.trail)
    }
  }

  private func ranked() -> [Dictionary<Key, Place>.Index] {
    var indices = places.indices.map { (rank: places.values[$0].order - Int(places.values[$0].score) << 40, index: $0) }
    indices.sort { $0.rank < $1.rank }
    return indices.map(\.index)
  }

  /// Also notes the best that does not fit.
  private func countThatFits(_ ranked: [Dictionary<Key, Place>.Index]) -> Int {
    var total = 0
    for (count, index) in ranked.enumerated() {
      let (key, place) = places[index]
      total += Self.weight(key, place)
      if count == mostCandidates || total > mostBytes {
        bestDropped = max(bestDropped, Int(place.score))
        return count
      }
    }
    return ranked.count
  }

  private static func weight(_ key: Key, _ place: Place) -> Int {
    place.trail.reduce(key.bytes.count) { $0 + MemoryLayout<OwnedStep>.stride + $1.name.utf8.count }
  }
}
