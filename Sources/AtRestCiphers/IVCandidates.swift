/// The values and constants of an app that could be an IV of CBC.
package struct IVCandidates: Sendable {
  private static let filterBits = 22

  /// The likeliest first.
  package private(set) var all: [Block] = []
  /// Those among them that the app has stored as they are.
  package private(set) var stored: [Block] = []
  private var members: Set<Block> = []
  /// A bit for each, which turns nearly all other blocks away without hashing them.
  private var filter = [UInt64](repeating: 0, count: 1 << (filterBits - 6))

  package init() {}

  package mutating func add(_ iv: Block, isStored: Bool) {
    guard members.insert(iv).inserted else { return }
    all.append(iv)
    if isStored { stored.append(iv) }
    let slot = Self.slot(of: iv)
    filter[slot >> 6] |= 1 << UInt64(slot & 63)
  }

  @inline(__always) func contains(_ block: Block) -> Bool {
    let slot = Self.slot(of: block)
    return filter[slot >> 6] >> UInt64(slot & 63) & 1 == 1 && members.contains(block)
  }

  @inline(__always) private static func slot(of block: Block) -> Int {
    let folded = UInt64(truncatingIfNeeded: block) ^ UInt64(truncatingIfNeeded: block >> 64) &* 31
    return Int((folded &* 0x9E37_79B9_7F4A_7C15) >> UInt64(64 - filterBits))
  }
}
