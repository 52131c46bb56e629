import AtRestModel
import AtRestReading
import AtRestSupport

/// Picks the values that could be a key or an IV out of one store at a time, on one thread.
final class CandidateGatherer: ValueVisitor {
  /// Where the values lie.
  struct Origin {
    let holder: Int
    /// Nil for the keychain.
    let path: String?
    /// Whether the store is read with keys, when only what they open is wanted.
    var isOpened = false
    /// The number of the key that opens the store as a whole.
    var storeKey: Int?
  }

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

  private var origin = Origin(holder: 0, path: nil)
  private var found = StoredCandidates()
  /// Of each item.
  private var places: [Int] = []
  private var countByPlace: [Int: Int] = [:]

  /// Adds to `start` what `walk` hands over.
  func gather(from origin: Origin, into start: StoredCandidates, walk: () -> Void) -> StoredCandidates {
    self.origin = origin
    found = start
    defer { (found, places, countByPlace) = (StoredCandidates(), [], [:]) }
    walk()
    for (index, place) in places.enumerated() {
      found.items[index].isOneOfMany = countByPlace[place, default: 0] > Self.mostOfAPlace
    }
    return found
  }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    guard value.kind != .key, value.kind != .words, (4...Self.longestPassphrase).contains(value.bytes.count) else {
      return nil
    }
    let hasKeyLength = Self.keyLengths.contains(value.bytes.count)
    guard hasKeyLength || (cursor.trail.last?.role != .encoding && value.isText) else { return nil }
    guard !origin.isOpened || origin.storeKey != nil || cursor.trail.contains(where: \.isCipher) else { return nil }
    var hasher = Hasher()
    hasher.combine(cursor.trail.last?.role)
    cursor.trail.hashPlace(into: &hasher)
    let place = hasher.finalize()
    let before = countByPlace[place, default: 0]
    let isInKeychain = origin.path == nil
    guard hasKeyLength || before <= Self.mostOfAPlace || isInKeychain else { return nil }
    countByPlace[place] = before + 1
    let rank = before > Self.mostOfAPlace && !isInKeychain ? .ordinary : rank(of: value, at: cursor)
    guard found.admits(value.bytes.array, rank: rank, isInKeychain: isInKeychain, isOpened: origin.isOpened) else {
      return nil
    }
    let trail = cursor.trail.map(OwnedStep.init)
    places.append(place)
    found.items.append(
      StoredCandidates.Item(
        candidate: KeyCandidate(
          bytes: value.bytes.array, path: origin.path ?? "", trail: trail, isDeleted: cursor.isDeleted),
        holder: origin.holder, isInKeychain: isInKeychain,
        enclosingKeys: ([origin.storeKey] + trail.map(\.keyNumber)).compactMap { $0 }, rank: rank))
    return nil
  }

  func leaf(_ value: Value, at cursor: Cursor) {}

  private func rank(of value: Value, at cursor: Cursor) -> StoredCandidates.Rank {
    guard origin.path != nil else { return .namedForEncryption }
    let name = cursor.nameOfEncodedValue.upTo(128)
    let named: StoredCandidates.Rank? = name.map(\.lowercased).withBytes { name in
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
