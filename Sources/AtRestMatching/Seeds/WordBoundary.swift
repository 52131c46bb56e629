import AtRestSupport

extension Bytes {
  /// Whether the range is a word of this text by itself, rather than a piece of a word, a decimal or a UUID.
  package func isWholeWord(_ range: Range<Int>) -> Bool {
    let (start, end) = (range.lowerBound, range.upperBound)
    func continues(inner: UInt8, next: UInt8, afterNext: UInt8) -> Bool {
      (inner.isAlphanumeric && next.isAlphanumeric) || (inner.isDigit && next == "." && afterNext.isDigit)
    }
    return !continues(inner: self[start], next: self[start - 1], afterNext: self[start - 2])
      && !continues(inner: self[end - 1], next: self[end], afterNext: self[end + 1])
      && !(range.count == 4 && [9, 14, 19].contains { start >= $0 && from(start - $0).startsWithUUID })
  }

  /// Whether the range is a whole string of some binary record: between NULs, or after its length.
  package func isWholeField(_ range: Range<Int>) -> Bool {
    let (start, end) = (range.lowerBound, range.upperBound)
    // Wide text has a NUL on either side of every letter.
    guard range.count >= 3, start > 0, !slice(start, end).contains(0), !self[end].isAlphanumeric else { return false }
    let isTerminated = end < count && self[end] == 0
    let lengths = isTerminated ? range.count...range.count + 1 : range.count...range.count
    if start >= 4 && lengths.contains(Int(littleEndian(UInt32.self, at: start - 4))) { return true }
    // A record is mostly text, small numbers and padding. Half of compressed or encrypted bytes have their top bit set.
    guard slice(start - 64, start).count(where: { $0 >= 0x80 }) <= 16 else { return false }
    if self[start - 1] == 0 && isTerminated { return true }
    if start >= 2 && lengths.contains(Int(littleEndian(UInt16.self, at: start - 2))) { return true }
    // One byte and three characters come by chance in every few gigabytes.
    return lengths.contains(Int(self[start - 1])) && (range.count > 3 || isTerminated)
  }
}
