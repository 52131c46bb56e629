import AtRestSupport

/// What the sieve has made of recent names. A store has few, and repeats them endlessly.
final class NameCache {
  /// All the bytes of a name, in words that may overlap.
  private struct Key: Equatable {
    var count = -1
    var first: UInt64 = 0
    var second: UInt64 = 0
    var third: UInt64 = 0
    var last: UInt64 = 0
  }

  private static let longestName = 32
  private static let slotBits: UInt64 = 9

  @exclusivity(unchecked) private var slots = [(key: Key, name: Sieve.Name)](
    repeating: (Key(), .none), count: 1 << slotBits)

  @inline(__always) func name(_ text: Bytes, make: () -> Sieve.Name) -> Sieve.Name {
    guard text.count <= Self.longestName else { return make() }
    let key = Self.key(of: text)
    let slot = Int(((key.first &+ key.last &* 31) &* 0x9E37_79B9_7F4A_7C15) >> (64 - Self.slotBits))
    if slots[slot].key != key { slots[slot] = (key, make()) }
    return slots[slot].name
  }

  @inline(__always) private static func key(of text: Bytes) -> Key {
    let count = text.count
    guard count >= 8 else {
      let start = count >= 4 ? text.littleEndian(UInt32.self, at: 0) : UInt32(text[0]) | UInt32(text[1]) << 8
      let end = count >= 4 ? text.littleEndian(UInt32.self, at: count &- 4) : UInt32(text[2])
      return Key(count: count, first: UInt64(start), last: UInt64(end))
    }
    // A word that does not fit is 0, and then the others cover the name.
    return Key(
      count: count, first: text.littleEndian(UInt64.self, at: 0), second: text.littleEndian(UInt64.self, at: 8),
      third: text.littleEndian(UInt64.self, at: 16), last: text.littleEndian(UInt64.self, at: count &- 8))
  }
}
