import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSupport

/// A short value that may be a salt or a count of rounds.
struct RecordField {
  enum Role {
    case salt, rounds, unknown
  }

  let bytes: [UInt8]
  let name: String
  let role: Role
  /// Its place among all the values that were gathered.
  let position: Int

  init(_ value: Bytes, name: Bytes, position: Int) {
    bytes = value.array
    self.name = name.string
    self.position = position
    if name.mentions("salt") || name.mentions("pepper") {
      role = .salt
    } else if value[0].isDigit && (name.mentions("iter") || name.mentions("round")) {
      role = .rounds
    } else {
      role = .unknown
    }
  }

  var salt: Salt { Salt(bytes: bytes, name: name) }

  /// Without a name to say so, only a round number is taken for one.
  var rounds: Int? {
    guard bytes.count <= 9, let number = Int(String(decoding: bytes, as: UTF8.self)), number > 0 else { return nil }
    let isRound = number.isMultiple(of: 1000) || number.nonzeroBitCount == 1
    return role == .rounds || (isRound && (1000...2_000_000).contains(number)) ? number : nil
  }
}

/// The short values of a row, a dictionary or an object, in order.
struct Record {
  private(set) var fields: [RecordField] = []
  /// Those that are named as such.
  private(set) var salts: [RecordField] = []
  private(set) var rounds: [RecordField] = []

  mutating func add(_ field: RecordField) {
    fields.append(field)
    if field.role == .salt { salts.append(field) }
    if field.role == .rounds { rounds.append(field) }
  }
}

/// A value that may be a verifier, and where it is.
struct SuspectedVerifier {
  private static let tellingWords: Set = ["pin", "mpin", "pw", "lock", "applock", "unlock", "auth", "login", "salted"]
  private static let tellingParts = ["pass", "pwd", "pincode", "pinhash", "hashedpin", "verifier", "credential"]

  /// The index of its store or keychain item.
  let source: Int
  let readings: [StoredDigest]
  let text: String
  let trail: [OwnedStep]
  let storedIn: Finding.StoredIn?
  let isDeleted: Bool
  let position: Int
  /// Whether its name, or that of what holds it, speaks of a PIN or a password.
  let isTelling: Bool
  /// How many values of the same name came before it.
  let ordinal: Int
  var record = Record()

  static func isTelling(_ name: String) -> Bool {
    tellingParts.contains(where: name.lowercased().contains) || !tellingWords.isDisjoint(with: name.identifierWords)
  }

  var isStated: Bool { readings[0].statedFunction != nil }
}

extension [RecordField] {
  /// Outwards from a position, and without the field that is at it. They must be in order.
  func nearest(to position: Int) -> some Sequence<RecordField> {
    let start = partitionPoint { $0.position >= position }
    return (0..<2 * Swift.max(start, count - start)).lazy
      .map { $0.isMultiple(of: 2) ? start - 1 - $0 / 2 : start + $0 / 2 }
      .filter { indices.contains($0) && self[$0].position != position }.map { self[$0] }
  }
}

extension Bytes {
  /// The word must be in lower case.
  func mentions(_ word: StaticString) -> Bool {
    let word = Bytes(word)
    return (0..<count).contains { self[$0] | 0x20 == word[0] && from($0).startsIgnoringCase(with: word) }
  }
}
