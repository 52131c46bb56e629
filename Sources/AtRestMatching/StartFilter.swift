import AtRestSupport

/// Rules out most short buffers by their three-byte groups, in less time than it takes to start Vectorscan.
///
/// Decoding ids and URLs gives millions of such buffers. Searching them in batches would need a copy of each one's trail.
struct StartFilter {
  static let longestBuffer = 96
  private static let bitCount = 1 << 18

  private var bits = [UInt64](repeating: 0, count: bitCount / 64)
  private let shortestLiteral: Int

  init(_ literals: [LiteralSearch.Literal]) {
    shortestLiteral = literals.map(\.bytes.count).min() ?? .max
    for literal in literals {
      let slot = Self.slot(literal.bytes.withBytes { UInt32($0[0]) | UInt32($0[1]) << 8 | UInt32($0[2]) << 16 })
      bits[slot >> 6] |= 1 << UInt64(slot & 63)
    }
  }

  /// The same filter in memory of its own, so that threads do not contend for its reference count.
  var unshared: StartFilter {
    var copy = self
    copy.bits = bits.map { $0 }
    return copy
  }

  /// Setting bit 5 of each byte makes it blind to case.
  @inline(__always) private static func slot(_ group: UInt32) -> Int {
    Int(((group | 0x20_2020) &* 0x9E37_79B1) >> 14)
  }

  @inline(__always) func mayMatch(_ bytes: Bytes) -> Bool {
    guard bytes.count >= shortestLiteral else { return false }
    guard bytes.count <= Self.longestBuffer, shortestLiteral >= 3 else { return true }
    precondition(bits.count == Self.bitCount / 64, "spares the loop its bounds check")
    var (group, found) = (UInt32(bytes[0]) << 8 | UInt32(bytes[1]) << 16, UInt64(0))
    for byte in bytes.slice(2, bytes.count &- shortestLiteral &+ 3) {
      group = group >> 8 | UInt32(byte) << 16
      let slot = Self.slot(group)
      found |= bits[slot >> 6] &>> UInt64(slot & 63)
    }
    return found & 1 != 0
  }
}
