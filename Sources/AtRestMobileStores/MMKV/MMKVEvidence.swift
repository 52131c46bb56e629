import AtRestSupport

/// How strongly some bytes look like MMKV entries. There is no magic number, and the checksum is of the ciphertext, so
/// this is all that tells a plain store from an encrypted one and the right key from a wrong one.
struct MMKVEvidence {
  /// Noise gets this far about once in a billion tries.
  private static let convincingBits = 30.0
  /// Three random bytes in eight are printable.
  private static let bitsPerCharacter = 1.4
  private static let bitsPerMatchingByte = 8.0

  /// How unlikely it is for noise to look like the entries before the first flaw.
  private var bits = 0.0
  /// Whether nothing contradicts the format. With all of the data, that means that entries fill it exactly.
  private(set) var isFlawless = false

  var startsConvincingly: Bool { bits >= Self.convincingBits }
  var isConclusive: Bool { isFlawless && startsConvincingly }

  /// `data` is all or the start of `size` bytes.
  init(_ data: Bytes, of size: Int) {
    guard let placeholder = MMKVEntry.sized(in: data, at: 0) else { return }
    // It has four bytes, except in the first versions, where it is the length of the rest.
    if placeholder.lowerBound == 4 || placeholder.upperBound == size { bits += 4 }
    var offset = placeholder.lowerBound
    while let entry = MMKVEntry(in: data, at: offset) {
      guard entry.end <= size, entry.hasTextKey else { return }
      weigh(entry)
      offset = entry.end
    }
    if offset == size { bits += Self.bitsPerMatchingByte }
    isFlawless = offset == size || (data.count < size && Self.couldStartEntry(data.from(offset), room: size - offset))
  }

  private mutating func weigh(_ entry: MMKVEntry) {
    // Noise passes for a key only where its length is tiny, which is worth nearly a matching byte.
    bits += Self.bitsPerMatchingByte - 1 + Self.bitsPerCharacter * Double(entry.key.count)
    if entry.value.starts(with: "bplist") { bits += 6 * Self.bitsPerMatchingByte }
    guard let string = entry.anyString else { return }
    let characters = string.upTo(32).skip(from: 0, while: { $0.isPrintable })
    let lengthSize = entry.value.offset(of: string) ?? 1
    bits += Self.bitsPerMatchingByte * Double(lengthSize) - 1 + Self.bitsPerCharacter * Double(characters)
  }

  /// Judges an entry that is cut off before its value.
  private static func couldStartEntry(_ start: Bytes, room: Int) -> Bool {
    guard let key = MMKVEntry.sized(in: start, at: 0) else { return start.count < 5 }
    return (1...MMKVEntry.longestKey).contains(key.count) && key.upperBound < room
      && start.count < key.upperBound + 5
      && start.slice(key.lowerBound, key.upperBound).allSatisfy { $0 >= 0x20 || $0.isWhitespace }
  }
}
