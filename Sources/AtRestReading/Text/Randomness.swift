import AtRestSupport

extension Bytes {
  /// Whether all byte values are about equally common. Blank blocks, which are unused pages, do not count.
  package var looksRandom: Bool {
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
    return total >= 256 && 256 * counts.reduce(0) { $0 + $1 * $1 } / total - total <= mostUnevenness
  }
}
