import AtRestSupport

/// The words of a BIP-39 phrase at the start of some text.
struct RecoveryPhrase {
  private static let wordCounts: Set = [12, 15, 18, 21, 24]
  private static let bitsOfWord = 11

  private let words: [Substring]

  init?(startOf text: Bytes) {
    words = Array(text.string.split(separator: " ").prefix { RecoveryWords.numbers[$0] != nil })
    guard Self.wordCounts.contains(words.count), Set(words).count * 3 >= words.count * 2 else { return nil }
  }

  /// In bytes.
  var length: Int { words.reduce(words.count - 1) { $0 + $1.utf8.count } }

  /// The last bit of every 33 is from the hash of the others. Some wallets use the same words without it.
  var hasChecksum: Bool {
    let numbers = words.compactMap { RecoveryWords.numbers[$0] }
    let bits = numbers.flatMap { number in (0..<Self.bitsOfWord).reversed().map { UInt8(number >> $0 & 1) } }
    let checked = bits.count / 33
    let entropy = stride(from: 0, to: bits.count - checked, by: 8).map { bits[$0..<$0 + 8].reduce(0) { $0 << 1 | $1 } }
    let hash = entropy.withBytes { Digest.sha256.hash($0) }
    return hash[0] >> (8 - checked) == bits.suffix(checked).reduce(0) { $0 << 1 | $1 }
  }
}
