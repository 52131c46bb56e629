import AtRestSupport

/// Some bytes, and roughly where in them a match could be.
struct SearchedBytes {
  private let bytes: Bytes
  /// The bytes are taken as up to 64 stretches, whose length is 2 to this power.
  private let stretchBits: Int
  /// A bit for each stretch that has a candidate.
  private var marks: UInt64 = 0

  @inline(__always) init(_ bytes: Bytes) {
    self.bytes = bytes
    stretchBits = Int.bitWidth - (bytes.count >> 6).leadingZeroBitCount
  }

  var hasCandidate: Bool { marks != 0 }

  mutating func mark(_ offset: Int) { marks |= 1 &<< UInt64(offset &>> stretchBits) }

  /// Whether `inner` lies in these bytes, and away from every candidate.
  @inline(__always) func clears(_ inner: Bytes) -> Bool {
    guard let start = bytes.offset(of: inner) else { return false }
    guard marks != 0 else { return true }
    let first = start &>> stretchBits
    let last = (start &+ inner.count &- 1) &>> stretchBits
    return first &+ (marks &>> UInt64(first)).trailingZeroBitCount > last
  }
}
