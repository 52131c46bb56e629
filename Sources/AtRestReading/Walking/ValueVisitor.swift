import AtRestSupport

/// Receives the values of a store. Values nest: all that is decoded from one comes between its `open` and `close`.
///
/// The visitor alone knows which bytes it has searched. It hears of every value, and passes over those that it can.
package protocol ValueVisitor: AnyObject {
  /// Whether numbers are worth writing out.
  var wantsNumbers: Bool { get }
  /// Whether `leaf` is worth calling.
  var wantsLeaves: Bool { get }
  /// Whether nothing was found in the value that was opened last.
  var isOpenValueClean: Bool { get }
  /// The most bytes that one match can span.
  var longestMatch: Int { get }

  /// A quick test of bytes that can be decoded no further. If it fails, they are not handed over.
  func mayWant(_ bytes: Bytes) -> Bool
  /// Starts a value, and returns a handle for it unless it needs no `close`.
  func open(_ value: Value, at cursor: Cursor) -> Int?
  /// Adds more raw bytes to an open value: a sidecar, or the next piece of a large file.
  /// With a `seam`, only a match that crosses that offset is new.
  func include(_ raw: Value, seam: Int?, inValue handle: Int)
  /// Says that no reader knows the open value's format, before it is searched for encoded runs.
  func leaf(_ value: Value, at cursor: Cursor)
  /// Says that the reader has handed over all that is live, so whatever else the value holds was deleted.
  func liveValuesAreComplete(inValue handle: Int)
  func close(at cursor: Cursor)
}

/// A visitor that lets the parts of a large value be read side by side.
package protocol ForkingVisitor: ValueVisitor {
  /// How many parts may be read before any is joined, for a visitor whose forks keep much.
  var mostPartsAtOnce: Int { get }

  /// Makes a visitor for one part of the open value, on the part's thread. Handle 0 stands for that value in it.
  func forks() -> @Sendable () -> any ForkingVisitor
  /// What this fork saw, for `join`.
  func finishPart() -> any Sendable
  /// Parts are joined in order.
  func join(_ part: any Sendable)
}

/// A visitor that only looks at leaves needs none of these.
extension ValueVisitor {
  package var isOpenValueClean: Bool { false }
  package func mayWant(_ bytes: Bytes) -> Bool { true }
  package func open(_ value: Value, at cursor: Cursor) -> Int? { nil }
  package func include(_ raw: Value, seam: Int?, inValue handle: Int) {}
  package func liveValuesAreComplete(inValue handle: Int) {}
  package func close(at cursor: Cursor) {}
}

extension ForkingVisitor {
  package var mostPartsAtOnce: Int { .max }
}
