import AtRestModel
import AtRestReading
import AtRestSupport

/// Gathers the values of an app that could be the key of its encrypted store. Nothing is ever guessed.
final class KeyCandidates: ValueVisitor {
  struct Candidate: Sendable {
    /// How much its name suggests a key. The likeliest are tried first.
    enum Rank: Comparable, CaseIterable {
      case namedForEncryption, namedLikeKey, encodesKeyLength, hasKeyLength
    }

    let bytes: [UInt8]
    var rank: Rank
    let origin: Origin
    let trail: [OwnedStep]
    let isDeleted: Bool
  }

  /// A file, or nil for the keychain, in the container at an index.
  typealias Origin = (container: Int, path: String?)

  /// An app has a handful of keys, but can have millions of values of a key's length.
  static let mostOfARank = 20_000
  private static let longestPassphrase = 256
  private static let keyWords = ["key", "pass", "pwd", "secret", "token", "crypt", "cipher", "credential"]
  private static let storeWords = [
    "db", "database", "crypt", "cipher", "realm", "sql", "mmkv", "hive", "store", "phrase",
  ]

  let wantsNumbers = false
  let wantsLeaves = false
  let longestMatch = 0
  var origin: Origin = (0, nil)
  private(set) var isTruncated = false

  private let keyLengths: Set<Int>
  private var byRank: [Candidate.Rank: [Candidate]] = [:]
  private var bestRank: [[UInt8]: Candidate.Rank] = [:]

  init(keyLengths: Set<Int>) {
    self.keyLengths = keyLengths
  }

  var all: [Candidate] { Candidate.Rank.allCases.flatMap { byRank[$0] ?? [] } }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    guard value.kind != .key, (4...Self.longestPassphrase).contains(value.bytes.count),
      let rank = rank(of: value, cursor.trail)
    else { return nil }
    let bytes = value.bytes.array
    guard bestRank[bytes].map({ rank < $0 }) ?? true else { return nil }
    guard byRank[rank, default: []].count < Self.mostOfARank else {
      isTruncated = true
      return nil
    }
    bestRank[bytes] = rank
    let trail = cursor.trail.map(OwnedStep.init)
    byRank[rank, default: []].append(
      Candidate(bytes: bytes, rank: rank, origin: origin, trail: trail, isDeleted: cursor.isDeleted))
    return nil
  }

  private func rank(of value: Value, _ trail: Trail) -> Candidate.Rank? {
    let hasKeyLength = keyLengths.contains(value.bytes.count)
    let isDecoded = trail.last?.role == .encoding
    guard hasKeyLength || (!isDecoded && value.isText) else { return nil }
    guard let path = origin.path else { return .namedForEncryption }
    let name = (trail.last { $0.role == .key }?.name.string ?? path.lastPathPart).lowercased()
    if Self.keyWords.contains(where: name.contains) {
      return Self.storeWords.contains(where: name.contains) ? .namedForEncryption : .namedLikeKey
    }
    // Apps also pass the text of an encoded random key as the passphrase.
    let digits = value.bytes.skip(from: 0, while: Base64.isDigit)
    let isEncodedKey =
      value.bytes.count - digits <= 2 && [digits / 2, digits * 3 / 4].contains { $0 >= 32 && keyLengths.contains($0) }
    return isEncodedKey ? .encodesKeyLength : hasKeyLength ? .hasKeyLength : nil
  }

  func leaf(_ value: Value, at cursor: Cursor) {}
}
