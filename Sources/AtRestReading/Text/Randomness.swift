import AtRestSupport

extension Bytes {
  /// Whether there are enough bytes to tell that all byte values are about equally common.
  package var looksRandom: Bool {
    let (total, isEven) = spread
    return total >= 256 && isEven
  }

  /// The same test, which short text and short records can pass too.
  var isEvenlySpread: Bool { spread.isEven }

  /// Blank blocks, which are unused pages, do not count.
  private var spread: (total: Int, isEven: Bool) {
    // Chi-squared over 256 byte values, which random bytes exceed about once in a hundred million files.
    let (mostUnevenness, blockSize) = (400, 512)
    var counts = [Int](repeating: 0, count: 256)
    var total = 0
    for start in stride(from: 0, to: count, by: blockSize) {
      let block = slice(start, start + blockSize)
      guard !block.isAllZeros else { continue }
      for byte in block { counts[Int(byte)] += 1 }
      total += block.count
    }
    return (total, total > 0 && 256 * counts.reduce(0) { $0 + $1 * $1 } / total - total <= mostUnevenness)
  }

  /// A quick test of the first 16 or 32 bytes, which random ones fail less than once in ten thousand times.
  package var startsLikeNoise: Bool {
    let start = upTo(32)
    var seen = SIMD4<UInt64>.zero
    for byte in start { seen[Int(byte >> 6)] |= 1 &<< UInt64(byte & 63) }
    let (low, high) = (
      seen[0].nonzeroBitCount + seen[1].nonzeroBitCount, seen[2].nonzeroBitCount + seen[3].nonzeroBitCount
    )
    return count >= 16 && low > 0 && high > 0 && 10 * (low + high) >= 7 * start.count - 2
  }

  /// ECB turns equal blocks into equal blocks, which say nothing new.
  package var withoutRepeatedBlocks: [UInt8] {
    var seen = Set<Bytes>()
    var kept: [UInt8] = []
    for start in stride(from: 0, to: count, by: AES.blockSize) {
      let block = slice(start, start + AES.blockSize)
      if seen.insert(block).inserted { kept += block }
    }
    return kept
  }

  /// How much likelier some start of these bytes is as a record than as noise, in bits. Noise reaches `n` once in 2^n.
  package var bitsOfStructure: Double {
    // Taking a record to be 20% zeros, 15% small numbers and 50% printable. It may go on with random bytes.
    var bits = 0.0
    var best = 0.0
    for byte in self {
      switch byte {
      case 0: bits += 5.6
      case 1..<0x10: bits += 1.3
      case 0x20..<0x7F: bits += 0.4
      default: bits -= 2
      }
      best = Swift.max(best, bits)
    }
    return best
  }
}
