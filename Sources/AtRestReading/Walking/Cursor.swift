import AtRestSupport

/// Where a walk is in its store. It changes with every value, so a visitor copies what it wants to keep.
package final class Cursor {
  struct Marks: Sendable {
    var layers = 0
    var isDeleted = false
    var isGuess = false
    /// Whether the value is a field of a record that was pieced together and fits nothing known.
    var isCarved = false
    /// Whether the value comes from the base64 of a private key in PEM.
    var isInKeyArmor = false
    /// Whether the value is decoded from a dictionary's key or a file's name.
    var isInName = false
    /// Of the innermost run of hex or base64.
    var standingOfRun = OpaqueSurvey.Standing.none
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
  package var nameOfValue: Bytes? { name(passingEncodings: false) }

  /// The same, for bytes that are stored in hex or base64 too. Empty if there is no name.
  package var nameOfEncodedValue: Bytes { name(passingEncodings: true) ?? .empty }

  var standingOfValue: OpaqueSurvey.Standing { trail.last?.role == .encoding ? marks.standingOfRun : .whole }

  @inline(__always) private func name(passingEncodings: Bool) -> Bytes? {
    var index = trail.endIndex &- 1
    var passesEncodings = passingEncodings
    while index >= 0 && (trail[index].keepsName || (passesEncodings && trail[index].role == .encoding)) {
      // What a cipher gives is the value that its ciphertext stood for, however that was written.
      if trail[index].role == .layer { passesEncodings = true }
      index &-= 1
    }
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

  /// Tells places apart without making text of their trails.
  package func hashPlace(into hasher: inout Hasher) {
    for step in self where step.role.identifiesPlace {
      step.owner.hash(into: &hasher)
      step.name.hash(into: &hasher)
      if step.noteIdentifiesPlace { step.note.hash(into: &hasher) }
      hasher.combine(step.role)
    }
  }
}
