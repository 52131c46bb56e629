import AtRestSupport

/// Rules out most short buffers by their three-byte groups, in less time than it takes to start Vectorscan.
///
/// Decoding ids and URLs gives millions of such buffers. Searching them in batches would need a copy of each one's trail.
struct StartFilter {
  static let longestBuffer = 96

  private let starts: BitTable
  private let shortestLiteral: Int

  init(_ literals: [LiteralSearch.Literal]) {
    shortestLiteral = literals.map(\.bytes.count).min() ?? .max
    // Each buffer asks many times, so the table is sparser than usual.
    starts = BitTable(literals.map { $0.bytes.withBytes { Self.group(in: $0, at: 0) } }, bitsPerWord: 2048)
  }

  /// Setting bit 5 of each byte makes it blind to case.
  @inline(__always) private static func group(in bytes: Bytes, at offset: Int) -> UInt32 {
    UInt32(bytes[offset]) | UInt32(bytes[offset &+ 1]) << 8 | UInt32(bytes[offset &+ 2]) << 16 | 0x20_2020
  }

  @inline(__always) func mayMatch(_ bytes: Bytes) -> Bool {
    guard bytes.count >= shortestLiteral else { return false }
    guard bytes.count <= Self.longestBuffer, shortestLiteral >= 3 else { return true }
    var group = Self.group(in: bytes, at: 0) << 8
    for byte in bytes.slice(2, bytes.count &- shortestLiteral &+ 3) {
      group = (group >> 8 & 0xFFFF) | UInt32(byte | 0x20) << 16
      if starts.mayHold(group) { return true }
    }
    return false
  }
}
