import AtRestFindings
import AtRestModel

// One place, one finding.

/// One seed or rule in one store.
private struct Subject: Hashable {
  let path: InputText
  let rule: String
  let seed: String?
  let concerns: [Concern]
}

extension [Leak] {
  /// One leak for each fingerprint, and one for all the further places of a value in a store.
  var folded: [Leak] {
    let groups = indices.grouped { self[$0].identity.current }
    if groups.count == count && allSatisfy({ $0.rank == .listed }) { return self }
    let places = groups.map { group in group.map { self[$0] }.merged }
    let further = places.filter { $0.rank != .listed && !$0.isDeleted }.grouped {
      Subject(path: $0.path, rule: $0.rule.id, seed: $0.seedName, concerns: $0.concerns)
    }
    return places.filter { $0.rank == .listed || $0.isDeleted } + further.map(\.summedUp)
  }

  /// The most exposed, with the others counted and their paths listed.
  var merged: Leak {
    var worst = dropFirst().reduce(self[0]) { $1.isWorse(than: $0) ? $1 : $0 }
    guard count > 1 else { return worst }
    worst.copies = reduce(0) { $0 + $1.copies }
    worst.secrets = Set(flatMap(\.secrets))
    worst.identity.former = flatMap(\.identity.former)
    worst.otherPaths = Set(flatMap { [$0.path] + $0.otherPaths }).subtracting([worst.path]).sorted()
    if contains(where: { $0.causedByTest == true }) { worst.causedByTest = true }
    if contains(where: { $0.rank == .listed }) { worst.rank = .listed }
    worst.thumbnail = worst.thumbnail ?? lazy.compactMap(\.thumbnail).first

    // A shield counts only if every copy is behind it.
    let concerns = (worst.concerns + flatMap(\.concerns)).withoutRepeats
    let lacked = concerns.having(.shields).filter { shield in contains { !$0.concerns.contains(shield) } }
    let isAlsoHashed = lacked.contains(.unsaltedHash) || lacked.contains(.saltedHash)
    worst.concerns = concerns.filter { !lacked.contains($0) } + (isAlsoHashed ? [.alsoHashed] : [])
    return worst
  }

  /// A baseline still knows each of the places, so that one more among them is new.
  private var summedUp: Leak {
    guard count > 1 || self[0].rank == .rest else { return self[0] }
    let ordered = sorted { $0.identity.current < $1.identity.current }
    var summary = ordered.merged
    summary.rank = .rest
    summary.identity.folded = ordered.map(\.identity.current)
    summary.identity.current = Finding.digest(of: summary.identity.folded)
    return summary
  }
}

extension Leak {
  fileprivate func isWorse(than other: Leak) -> Bool {
    if severity != other.severity { return severity > other.severity }
    let (shields, otherShields) = (concerns.having(.shields).count, other.concerns.having(.shields).count)
    if shields != otherShields { return shields < otherShields }
    return exposureRank != other.exposureRank ? exposureRank > other.exposureRank : path < other.path
  }
}
