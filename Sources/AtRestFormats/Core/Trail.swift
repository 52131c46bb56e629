/// The steps from a file to the current value. It is a fixed block, since an array's checks would cost more than the
/// rest of the work on a short value. Only a traversal makes one, and a copy is valid while that is at the same place.
package struct Trail: RandomAccessCollection {
  /// Bounds recursion in readers. Real documents stay far below it.
  static let capacity = 1000

  private let steps = UnsafeMutablePointer<Step>.allocate(capacity: capacity)
  package private(set) var endIndex = 0
  package var startIndex: Int { 0 }

  package subscript(index: Int) -> Step {
    precondition(index >= 0 && index < endIndex)
    return steps[index]
  }

  /// Returns false if the trail is full.
  @inline(__always) mutating func push(_ step: Step) -> Bool {
    guard endIndex < Self.capacity else { return false }
    (steps + endIndex).initialize(to: step)
    endIndex &+= 1
    return true
  }

  @inline(__always) mutating func truncate(to depth: Int) { endIndex = Swift.max(0, Swift.min(endIndex, depth)) }

  func deallocate() { steps.deallocate() }
}
