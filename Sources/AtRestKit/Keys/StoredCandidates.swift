/// The values of an app that could be a key or an IV.
struct StoredCandidates: Sendable {
  /// How much its name and its form suggest a key. The likeliest are tried first.
  enum Rank: Comparable {
    case namedForEncryption, namedLikeKey, encodesKeyLength, hasKeyLength
    /// Text that could be padded or hashed, such as the id of the install.
    case otherText
    /// One of many in a column or a list, or named as a digest is.
    case ordinary
  }

  struct Item {
    let candidate: KeyCandidate
    /// The index of its container.
    let holder: Int
    let isInKeychain: Bool
    /// The numbers of the keys that it is encrypted with.
    let enclosingKeys: [Int]
    var rank: Rank
    /// Whether its column or list has many values.
    var isOneOfMany = false
  }

  /// An app has a handful of keys, but can have millions of values of a key's length.
  private static let mostOfARank = 20_000

  var items: [Item] = []
  private(set) var isTruncated = false
  private var countByRank: [Rank: Int] = [:]
  private var bestRankInFiles: [[UInt8]: Rank] = [:]

  var count: Int { items.count }

  /// For another store, with no room for the ranks that are full here.
  var sequel: StoredCandidates {
    var sequel = StoredCandidates()
    sequel.countByRank = countByRank.filter { $1 >= Self.mostOfARank }
    return sequel
  }

  /// The likeliest first.
  var ranked: [Item] {
    let ranks = items.map { $0.isOneOfMany && !$0.isInKeychain && $0.rank > .namedLikeKey ? .ordinary : $0.rank }
    return items.indices.sorted { ranks[$0] < ranks[$1] }.map { index in
      var item = items[index]
      item.rank = ranks[index]
      return item
    }
  }

  /// Whether there is room for a value, and it is new. If so, the caller appends its item.
  mutating func admits(_ bytes: @autoclosure () -> [UInt8], rank: Rank, isInKeychain: Bool, isOpened: Bool) -> Bool {
    guard countByRank[rank, default: 0] < Self.mostOfARank else {
      if rank != .otherText { isTruncated = true }
      return false
    }
    // A copy under a key may be better kept than a plain one, so it must not stand in for one that comes later.
    if !isInKeychain, case let bytes = bytes() {
      guard bestRankInFiles[bytes].map({ rank < $0 }) ?? true else { return false }
      if !isOpened { bestRankInFiles[bytes] = rank }
    }
    countByRank[rank, default: 0] += 1
    return true
  }

  mutating func add(_ later: StoredCandidates) {
    isTruncated = isTruncated || later.isTruncated
    for item in later.items {
      let isOpened = !item.enclosingKeys.isEmpty
      guard admits(item.candidate.bytes, rank: item.rank, isInKeychain: item.isInKeychain, isOpened: isOpened) else {
        continue
      }
      items.append(item)
    }
  }
}
