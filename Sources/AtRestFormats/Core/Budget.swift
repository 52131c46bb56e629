import AtRestModel

/// The work that is left for one store: a floor plus a multiple of its size.
struct Budget {
  /// Visiting a value costs its length plus this.
  private static let costOfNode = 32
  /// How often each byte may be visited: once for every level that holds it, with room for tiny values.
  private static let visitsPerByte = 64

  private var decodedBytesLeft: Int
  private var visitsLeft: Int

  init(storedSize: Int, limits: Limits) {
    let ceiling = Double(1 << 56)
    let (floor, size) = (Double(limits.decodedBytesFloor), Double(storedSize))
    decodedBytesLeft = Int(min(ceiling, floor + size * Double(limits.expansionRatio)))
    visitsLeft = Int(min(ceiling, floor + size * Double(Self.visitsPerByte)))
  }

  @inline(__always) mutating func visit(byteCount: Int) throws {
    visitsLeft &-= byteCount &+ Self.costOfNode
    if visitsLeft < 0 { throw exhaust("holds more values than its size can explain") }
  }

  mutating func decode(byteCount: Int) throws {
    guard decodedBytesLeft >= byteCount else { throw exhaust("expands to more than its size can explain") }
    decodedBytesLeft -= byteCount
    visitsLeft += byteCount * Self.visitsPerByte
  }

  @inline(never) private mutating func exhaust(_ cause: String) -> BudgetExceeded {
    (decodedBytesLeft, visitsLeft) = (-1, -1)
    return BudgetExceeded(cause: ReadError(.limit, "\(cause); decoding stopped (--max-decoded raises the limit)"))
  }
}
