import AtRestSupport

/// The matches that were printed from copies of a value's bytes, such as its rows, kept as hashes.
///
/// In the raw bytes a match may run on into its neighbours, so these are looked for anywhere inside one.
struct PrintedTexts: Sendable {
  private static let mostHashes = 1_500_000
  /// A long text is also known by its start, at each multiple of this. So a search can tell early that it is in none.
  private static let stride = 64
  /// Of FNV-1a, which can be carried on a byte at a time.
  private static let basis: UInt64 = 0xCBF2_9CE4_8422_2325
  private static let prime: UInt64 = 0x100_0000_01B3

  private var hashes: Set<UInt64> = []
  /// A bit for each length and each first byte that occurs, modulo 64, which spares most look-ups.
  private var lengths: UInt64 = 0
  private var firstBytes: UInt64 = 0

  var isEmpty: Bool { hashes.isEmpty }
  /// Whether some may have been left out.
  var isFull: Bool { hashes.count >= Self.mostHashes }

  private static func bit(_ number: Int) -> UInt64 { 1 &<< UInt64(truncatingIfNeeded: number) }

  mutating func insert(_ text: Bytes) {
    guard !isFull else { return }
    lengths |= Self.bit(text.count)
    firstBytes |= Self.bit(Int(text[0]))
    var hash = Self.basis
    for length in 1...text.count {
      hash = (hash ^ UInt64(text[length - 1])) &* Self.prime
      if length == text.count || length.isMultiple(of: Self.stride) { hashes.insert(hash) }
    }
  }

  mutating func insert(contentsOf other: PrintedTexts) {
    guard !isFull else { return }
    hashes.formUnion(other.hashes)
    lengths |= other.lengths
    firstBytes |= other.firstBytes
  }

  /// Where these texts lie in a range of some bytes, in order.
  func ranges(in range: Range<Int>, of bytes: Bytes) -> [Range<Int>] {
    var found: [Range<Int>] = []
    var position = range.lowerBound
    while position < range.upperBound {
      let length = longest(starting: bytes.slice(position, range.upperBound))
      if length > 0 { found.append(position..<position + length) }
      position += max(1, length)
    }
    return found
  }

  private func longest(starting bytes: Bytes) -> Int {
    guard firstBytes & Self.bit(Int(bytes[0])) != 0 else { return 0 }
    var hash = Self.basis
    var longest = 0
    for length in 1...bytes.count {
      hash = (hash ^ UInt64(bytes[length - 1])) &* Self.prime
      let isAtStride = length.isMultiple(of: Self.stride)
      guard isAtStride || lengths & Self.bit(length) != 0 else { continue }
      if hashes.contains(hash) {
        longest = length
      } else if isAtStride {
        break
      }
    }
    return longest
  }
}
