import AtRestSupport

/// One way to read a value as a digest, with whatever else the value holds.
struct StoredDigest {
  /// Two SHA-512 digests in hex, and a little more.
  static let longestValue = 300
  private static let saltLengths: Set = [8, 12, 16, 24, 32]
  private static let separators = Bytes(":$|.;,")
  private static let mostParts = 5

  let bytes: [UInt8]
  var salts: [Salt] = []
  var rounds: [Int] = []
  /// Set if the value says that it is PBKDF2, and with which function.
  var statedFunction: Digest?

  /// None if the value cannot be a digest or hold one.
  static func readings(of value: Bytes, isText: Bool) -> [StoredDigest] {
    guard (20...longestValue).contains(value.count) else { return [] }
    guard isText else { return readings(ofBinary: value.array) }
    if let decoded = value.decodedFromHexOrBase64 { return readings(ofBinary: decoded) }
    guard !value.contains(where: \.isWhitespace) else { return [] }
    let parts = value.array.split(whereSeparator: separators.contains).map(Array.init)
    guard (2...mostParts).contains(parts.count) else { return [] }
    return parts.indices.compactMap { index in
      guard let digest = parts[index].withBytes(\.decodedFromHexOrBase64), Digest(length: digest.count) != nil else {
        return nil
      }
      let others = parts.indices.filter { $0 != index }.map { parts[$0] }
      return StoredDigest(
        bytes: digest, salts: others.map { Salt(bytes: $0) },
        rounds: others.compactMap { Int32(String(decoding: $0, as: UTF8.self)) }.filter { $0 > 1 }.map(Int.init))
    }
  }

  /// Whether so many bytes could be a salt and a digest.
  static func mayBeJoined(size: Int) -> Bool {
    Digest.verifying.contains { saltLengths.contains(size - $0.outputLength) }
  }

  private static func readings(ofBinary bytes: [UInt8]) -> [StoredDigest] {
    let whole = Digest(length: bytes.count) == nil ? [] : [StoredDigest(bytes: bytes)]
    let lengths = Digest.verifying.map(\.outputLength).filter { saltLengths.contains(bytes.count - $0) }
    // Twenty bytes and twelve make a SHA-256 digest's length only by chance.
    return whole
      + lengths.filter { whole.isEmpty || 2 * $0 == bytes.count }.flatMap { length in
        [
          StoredDigest(bytes: bytes.suffix(length), salts: [Salt(bytes: bytes.dropLast(length))]),
          StoredDigest(bytes: Array(bytes.prefix(length)), salts: [Salt(bytes: Array(bytes.dropFirst(length)))]),
        ]
      }
  }
}

extension StoredDigest {
  init(_ string: PBKDF2String) {
    self.init(
      bytes: string.key, salts: [Salt(bytes: string.salt)], rounds: [string.rounds], statedFunction: string.function)
  }
}

/// A short value that may have gone into a digest.
struct Salt {
  let bytes: [UInt8]
  /// What the app calls it. Nil if it is in one value with the digest.
  var name: String?

  /// An app may store a salt in one spelling and hash it in another.
  var spellings: [(bytes: [UInt8], remark: String)] {
    guard bytes.withBytes(\.looksLikeText) else {
      return [(bytes, ""), (Array(Hex.encode(bytes).utf8), "in hex"), (Array(Base64.encode(bytes).utf8), "in base64")]
    }
    guard bytes.count >= 6, let decoded = bytes.withBytes(\.decodedFromHexOrBase64) else { return [(bytes, "")] }
    return [(bytes, ""), (decoded, "decoded")]
  }
}

extension Digest {
  /// The likeliest first.
  static let verifying: [Digest] = [.sha256, .sha512, .sha1]

  var outputLength: Int {
    switch self {
    case .md5: 16
    case .sha1: 20
    case .sha224: 28
    case .sha256: 32
    case .sha512: 64
    }
  }

  init?(length: Int) {
    guard let digest = Self.verifying.first(where: { $0.outputLength == length }) else { return nil }
    self = digest
  }
}
