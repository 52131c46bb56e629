import AtRestModel
import AtRestReading
import AtRestSupport

/// Gathers the values of an app that could be a key or an IV.
final class StoredCandidates: ValueVisitor {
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
    fileprivate(set) var rank: Rank
    fileprivate let place: Int
  }

  struct Opened {
    /// The number of the key that opens the store as a whole.
    let storeKey: Int?
  }

  /// An app has a handful of keys, but can have millions of values of a key's length.
  private static let mostOfARank = 20_000
  private static let mostOfAPlace = 4
  private static let longestPassphrase = 256
  private static let keyLengths = [16, 24, 32, 48, 64]
  private static let keyWords: [StaticString] = [
    "key", "pass", "pwd", "secret", "token", "crypt", "cipher", "credential",
  ]
  private static let storeWords: [StaticString] = [
    "db", "database", "crypt", "cipher", "realm", "sql", "mmkv", "hive", "store", "phrase", "aes", "master",
  ]

  let wantsNumbers = false
  let wantsLeaves = false
  let longestMatch = 0
  /// Where the values that come next lie. The path is nil for the keychain.
  var origin: (holder: Int, path: String?) = (0, nil)
  /// Set while a store is read with keys, when only what they open is wanted.
  var opened: Opened?
  private(set) var isTruncated = false

  private var items: [Item] = []
  private var countByRank: [Rank: Int] = [:]
  private var countByPlace: [Int: Int] = [:]
  private var bestRankInFiles: [[UInt8]: Rank] = [:]

  var count: Int { items.count }

  /// The likeliest first.
  var ranked: [Item] {
    var ranked = items
    for index in ranked.indices where !ranked[index].isInKeychain && ranked[index].rank > .namedLikeKey {
      if countByPlace[ranked[index].place, default: 0] > Self.mostOfAPlace { ranked[index].rank = .ordinary }
    }
    return ranked.sorted { $0.rank < $1.rank }
  }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    guard value.kind != .key, value.kind != .words, (4...Self.longestPassphrase).contains(value.bytes.count) else {
      return nil
    }
    let hasKeyLength = Self.keyLengths.contains(value.bytes.count)
    guard hasKeyLength || (cursor.trail.last?.role != .encoding && value.isText) else { return nil }
    guard opened == nil || opened?.storeKey != nil || cursor.trail.contains(where: \.isCipher) else { return nil }
    var hasher = Hasher()
    hasher.combine(origin.path)
    hasher.combine(cursor.trail.last?.role)
    cursor.trail.hashPlace(into: &hasher)
    let place = hasher.finalize()
    let before = countByPlace[place, default: 0]
    guard hasKeyLength || before <= Self.mostOfAPlace || origin.path == nil else { return nil }
    countByPlace[place] = before + 1
    let isOneOfMany = before > Self.mostOfAPlace && origin.path != nil
    add(value, rank: isOneOfMany ? .ordinary : rank(of: value, at: cursor), place: place, at: cursor)
    return nil
  }

  func leaf(_ value: Value, at cursor: Cursor) {}

  private func add(_ value: Value, rank: Rank, place: Int, at cursor: Cursor) {
    guard countByRank[rank, default: 0] < Self.mostOfARank else {
      if rank != .otherText { isTruncated = true }
      return
    }
    let bytes = value.bytes.array
    // A copy under a key may be better kept than a plain one, so it must not stand in for one that comes later.
    if origin.path != nil {
      guard bestRankInFiles[bytes].map({ rank < $0 }) ?? true else { return }
      if opened == nil { bestRankInFiles[bytes] = rank }
    }
    countByRank[rank, default: 0] += 1
    let trail = cursor.trail.map(OwnedStep.init)
    items.append(
      Item(
        candidate: KeyCandidate(bytes: bytes, path: origin.path ?? "", trail: trail, isDeleted: cursor.isDeleted),
        holder: origin.holder, isInKeychain: origin.path == nil,
        enclosingKeys: ([opened?.storeKey] + trail.map(\.keyNumber)).compactMap { $0 }, rank: rank, place: place))
  }

  private func rank(of value: Value, at cursor: Cursor) -> Rank {
    guard origin.path != nil else { return .namedForEncryption }
    let name = cursor.nameOfEncodedValue.upTo(128)
    let named: Rank? = name.map(\.lowercased).withBytes { name in
      guard name.has(anyOf: Self.keyWords) else { return nil }
      return name.has(anyOf: Self.storeWords) ? .namedForEncryption : .namedLikeKey
    }
    if let named { return named }
    // Apps also pass the text of an encoded random key as the passphrase.
    let digits = value.bytes.skip(from: 0, while: Base64.isDigit)
    let isEncodedKey =
      value.bytes.count - digits <= 2
      && [digits / 2, digits * 3 / 4].contains { $0 >= 32 && Self.keyLengths.contains($0) }
    let hasKeyLength = Self.keyLengths.contains(value.bytes.count)
    guard isEncodedKey || hasKeyLength, NameHint(name) != .random else { return .otherText }
    return isEncodedKey ? .encodesKeyLength : .hasKeyLength
  }
}
