import AtRestModel

/// The work that is left for one store: a floor plus a multiple of its size. A cancelled run has none left.
package final class Budget {
  /// Visiting a value costs its length plus this.
  private static let costOfNode = 32
  /// How often each byte may be visited: once for every level that holds it, with room for tiny values.
  private static let visitsPerByte = 64
  /// Visits are granted this many at a time, so that looking for a cancellation costs nothing for most values.
  private static let grantSize = 1 << 20

  package let limits: Limits
  package let cancellation: Cancellation
  @exclusivity(unchecked) private var decodedBytesLeft = 0
  @exclusivity(unchecked) private var visitsGranted = 0
  @exclusivity(unchecked) private var visitsInReserve = 0

  init(limits: Limits, cancellation: Cancellation) {
    self.limits = limits
    self.cancellation = cancellation
    renew(storedSize: 0)
  }

  func renew(storedSize: Int) {
    func allowance(perByte: Int) -> Int {
      Int(min(Double(1 << 56), Double(limits.decodedBytesFloor) + Double(storedSize) * Double(perByte)))
    }
    decodedBytesLeft = allowance(perByte: limits.expansionRatio)
    visitsInReserve = allowance(perByte: Self.visitsPerByte)
    visitsGranted = 0
  }

  /// Pays for looking at some bytes. A reader calls it for work that hands over no value, such as following references.
  package func spend(visited byteCount: Int) throws {
    visitsGranted &-= byteCount &+ Self.costOfNode
    if visitsGranted < 0 { try grantMoreVisits() }
  }

  /// Pays for bytes that a decompressor or a decoder made.
  package func spend(decoded byteCount: Int) throws {
    try cancellation.check()
    guard decodedBytesLeft >= byteCount else { throw exhaust("expands to more than its size can explain") }
    decodedBytesLeft -= byteCount
    visitsInReserve += byteCount * Self.visitsPerByte
  }

  /// The same stream, with all that is read from it paid for as decoded bytes.
  func charging(_ stream: any ByteStream) -> any ByteStream {
    ClosureStream { buffer in
      let count = try stream.read(into: buffer)
      try self.spend(decoded: count)
      return count
    }
  }

  @inline(never) private func grantMoreVisits() throws {
    try cancellation.check()
    let left = visitsGranted &+ visitsInReserve
    guard left >= 0 else { throw exhaust("holds more values than its size can explain") }
    visitsGranted = min(left, Self.grantSize)
    visitsInReserve = left - visitsGranted
  }

  @inline(never) private func exhaust(_ cause: String) -> BudgetExceeded {
    decodedBytesLeft = -1
    visitsGranted = -1
    visitsInReserve = 0
    return BudgetExceeded(cause: ReadError(.limit, "\(cause); decoding stopped (--max-decoded raises the limit)"))
  }
}
