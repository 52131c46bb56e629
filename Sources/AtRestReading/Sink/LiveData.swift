import AtRestSupport

/// Tells live bytes that are in no one value from bytes that a store has freed.
package struct LiveData {
  let sink: ValueSink

  /// Whether the current value is no longer part of the store's live data.
  package var isInDeletedData: Bool { sink.cursor.isDeleted }

  /// Runs `values`, which hands over a store's live values, so that a match which none of them explains still counts as
  /// live if it lies in bytes that are in use. It may span two values, or be in an index.
  ///
  /// `bytesInUse` calls `include` for those bytes. It runs only if something was found in the store. `file` is
  /// the value being read if the values are slices of it, so that their offsets stay known.
  package func keepingSpans(in file: Bytes = .empty, bytesInUse: () throws -> Void, values: () throws -> Void) throws {
    guard let outer = sink.cursor.openValue, !sink.visitor.isOpenValueClean else { return try values() }
    var hasLiveMatch = false
    try withSpan {
      try bytesInUse()
      hasLiveMatch = !sink.visitor.isOpenValueClean
      guard hasLiveMatch else { return }
      sink.cursor.openValue = outer
      guard !file.isEmpty else { return try values() }
      var again = Value(file, .bytes, isCopyOfSearchedBytes: true)
      again.isRewriteOfEnclosingValue = true
      try sink.visit(again, contents: values)
    }
    if !hasLiveMatch { try values() }
  }

  package func include(_ bytes: Bytes, at origin: Value.Origin) {
    guard let handle = sink.cursor.openValue, !bytes.isEmpty else { return }
    sink.visitor.include(Value(bytes, .bytes, origin: origin), seam: nil, inValue: handle)
  }

  /// Says that every live value has been handed over, so a match anywhere else in the format's bytes was deleted.
  /// That is true only if they were handed over within `keepingSpans`.
  package func valuesAreComplete() {
    if let handle = sink.cursor.openValue { sink.visitor.liveValuesAreComplete(inValue: handle) }
  }

  /// Opens a value whose step is there only when it closes, since it is no part of the way to the values within.
  private func withSpan(_ body: () throws -> Void) rethrows {
    let cursor = sink.cursor
    let outer = cursor.openValue
    let depth = cursor.trail.count
    let handle = sink.visitor.open(Value(.empty, .bytes, isCopyOfSearchedBytes: true), at: cursor)
    cursor.openValue = handle
    defer {
      cursor.openValue = outer
      try? cursor.push(.position("live-span", "across values or in an index"))
      if handle != nil { sink.visitor.close(at: cursor) }
      cursor.unwind(toDepth: depth)
    }
    try body()
  }
}
