import AtRestSupport

/// Telling live bytes that are in no one value from bytes that a store has freed.
extension Traversal {
  /// Runs `values`, which hands over a store's live values, so that a match which none of them explains still counts as
  /// live if it lies in bytes that are in use. It may span two values, or be in an index.
  ///
  /// `bytesInUse` calls `includeLive` for those bytes. It runs only if something was found in the store. `file` is
  /// the value being read if the values are slices of it, so that their offsets stay known.
  func keepingSpansLive(in file: Bytes = .empty, bytesInUse: () throws -> Void, values: () throws -> Void) throws {
    guard let outer = currentHandle, !visitor.isOpenValueClean else { return try values() }
    var hasLiveMatch = false
    try withLiveSpan {
      try bytesInUse()
      hasLiveMatch = !visitor.isOpenValueClean
      guard hasLiveMatch else { return }
      currentHandle = outer
      guard !file.isEmpty else { return try values() }
      var again = Value(file, .bytes, isCopyOfSearchedBytes: true)
      again.isRewriteOfEnclosingValue = true
      try visit(again, contents: values)
    }
    if !hasLiveMatch { try values() }
  }

  func includeLive(_ bytes: Bytes, at origin: Value.Origin) {
    guard let currentHandle, !bytes.isEmpty else { return }
    visitor.include(Value(bytes, .bytes, origin: origin), seam: nil, inValue: currentHandle)
  }

  /// Opens a value whose step is there only when it closes, since it is no part of the way to the values within.
  private func withLiveSpan(_ body: () throws -> Void) rethrows {
    let outer = currentHandle
    let depth = trail.count
    let handle = visitor.open(Value(.empty, .bytes, isCopyOfSearchedBytes: true), in: self)
    currentHandle = handle
    defer {
      currentHandle = outer
      try? push(.position("live-span", "across values or in an index"))
      if handle != nil { closeValue() }
      unwind(toDepth: depth)
    }
    try body()
  }
}
