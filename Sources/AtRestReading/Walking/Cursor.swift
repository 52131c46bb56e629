import AtRestSupport

/// Where a walk is in its store. It changes with every value, so a visitor copies what it wants to keep.
package final class Cursor {
  struct Marks: Sendable {
    var layers = 0
    var isDeleted = false
    var isGuess = false
    /// Whether the value comes from the base64 of a private key in PEM.
    var isInKeyArmor = false
  }

  // These are touched for every value, where run-time exclusivity checks would cost more than the work.
  @exclusivity(unchecked) package private(set) var trail = Trail()
  @exclusivity(unchecked) var marks = Marks()
  /// The visitor's handle for the innermost value that a reader is at work on.
  @exclusivity(unchecked) package internal(set) var openValue: Int?
  /// The cookie that the value is, or is inside.
  @exclusivity(unchecked) package internal(set) var cookie: Cookie?
  /// What the app calls the whole store.
  @exclusivity(unchecked) var nameOfStore: Bytes?

  deinit { trail.steps.deallocate() }

  /// Whether the value is no longer part of the store's live data.
  package var isDeleted: Bool { marks.isDeleted }
  /// Whether the value comes from a decoding that may be a coincidence.
  package var isGuess: Bool { marks.isGuess }
  /// Whether no reader has started on the store yet.
  var isAtStart: Bool { marks.layers == 0 && trail.isEmpty }

  /// What the app calls the value: the key that it or its array is under, the key of its row, or the name of its file.
  package var nameOfValue: Bytes? {
    var index = trail.endIndex &- 1
    while index >= 0 && trail[index].keepsName { index &-= 1 }
    if index < 0 { return nameOfStore }
    if index > 0 && trail[index].role == .index { index &-= 1 }
    if trail[index].noteIsName { return trail[index].note }
    guard trail[index].role == .key else { return nil }
    // As in `accessToken: {value: …, expires: …}`.
    let isWrapped = index > 0 && Siblings.isValue(trail[index].name) && trail[index &- 1].role == .key
    return trail[isWrapped ? index &- 1 : index].name
  }

  @inline(__always) func push(_ step: Step) throws {
    guard trail.endIndex < Trail.capacity else { throw Self.tooDeep() }
    (trail.steps + trail.endIndex).initialize(to: step)
    trail.endIndex &+= 1
  }

  @inline(__always) func unwind(toDepth depth: Int) { trail.endIndex = min(trail.endIndex, depth) }

  @inline(never) private static func tooDeep() -> ReadError {
    ReadError(.limit, "nested more than \(Trail.capacity) levels deep")
  }
}

/// The steps from a file to the current value. It is a fixed block, since an array's checks would cost more than the
/// rest of the work on a short value. A copy is valid while its cursor is at the same place.
package struct Trail: RandomAccessCollection {
  /// Bounds recursion in readers. Real documents stay far below it.
  package static let capacity = 1000

  fileprivate let steps = UnsafeMutablePointer<Step>.allocate(capacity: capacity)
  package fileprivate(set) var endIndex = 0
  package var startIndex: Int { 0 }

  package subscript(index: Int) -> Step {
    precondition(index >= 0 && index < endIndex)
    return steps[index]
  }
}
