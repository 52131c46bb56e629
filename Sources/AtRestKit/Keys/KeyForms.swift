import AtRestSupport

/// Makes the keys that an app could have made of a candidate. One instance serves one thread.
final class KeyForms {
  private let lengths: [Int]
  private let buffer = ByteBuffer()

  init(lengths: Set<Int>) {
    self.lengths = lengths.sorted(by: >)
  }

  /// About how many keys it gives.
  func count(of candidate: KeyCandidate) -> Int {
    guard candidate.shape == .stretch else { return lengths.count + 1 }
    return lengths.reduce(0) {
      $0 + max(0, candidate.bytes.count - $1 + candidate.step) / candidate.step
    }
  }

  /// Lends each key, with where it starts in the candidate.
  func forEachKey(of candidate: KeyCandidate, _ body: (_ key: Bytes, _ start: Int) -> Void) {
    candidate.bytes.withBytes { bytes in
      guard candidate.shape == .stretch else { return forEachKey(ofValue: bytes) { body($0, 0) } }
      for length in lengths {
        for start in stride(from: 0, through: bytes.count - length, by: candidate.step) {
          body(bytes.slice(start, start + length), start)
        }
      }
    }
  }

  /// The value itself, and its hex or base64 decoding, where that has a key's length.
  func forEachExactKey(ofValue value: Bytes, _ body: (Bytes) -> Void) {
    if lengths.contains(value.count) { body(value) }
    // SQLCipher's spelling of a raw key.
    let isQuoted = value[0].lowercased == "x" && value[1] == "'" && value[value.count - 1] == "'"
    let digits =
      isQuoted ? value.slice(2, value.count - 1) : value.upTo(value.skipBack(from: value.count) { $0 == "=" })
    buffer.removeAll()
    if lengths.contains(digits.count / 2) && digits.allSatisfy(\.isHexDigit) {
      Hex.decode(digits, into: buffer)
      body(buffer.bytes)
      buffer.removeAll()
    }
    if lengths.contains(digits.count * 3 / 4) && digits.allSatisfy(Base64.isDigit) {
      Base64.decode(digits, into: buffer)
      body(buffer.bytes)
    }
  }

  private func forEachKey(ofValue value: Bytes, _ body: (Bytes) -> Void) {
    forEachExactKey(ofValue: value, body)
    for length in lengths where length != value.count {
      buffer.removeAll()
      buffer.append(value.upTo(length))
      while buffer.count < length { buffer.append(0) }
      body(buffer.bytes)
    }
    if lengths.contains(32) { Digest.sha256.hash(value).withBytes(body) }
    if lengths.contains(64) { Digest.sha512.hash(value).withBytes(body) }
  }
}
