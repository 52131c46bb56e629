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
}
