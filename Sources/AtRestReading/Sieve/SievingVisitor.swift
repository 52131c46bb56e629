import AtRestSupport

/// A visitor that wants few values, and can say beforehand which. The others need no trail, and are not handed over.
///
/// Each answer must rest on its argument and the open value alone, and may only ever err on the side of wanting.
package protocol SievingVisitor: ValueVisitor {
  /// Whether a number may be wanted under any name.
  var wantsEveryNumber: Bool { get }
  /// Whether `wants(shapeOf:)` is worth asking.
  var wantsShapes: Bool { get }
  /// It grows with everything that the visitor finds.
  var findCount: Int { get }

  /// Whether a value may be wanted for its name.
  func wants(valuesNamed name: Bytes) -> Bool
  /// Whether a text may be wanted for what it looks like as a whole.
  func wants(shapeOf text: Bytes) -> Bool
  /// Whether the search of the open value has shown that this one holds no match.
  func isKnownClean(_ value: Value) -> Bool
  /// Gives an offset inside each piece of these bytes that could match, whatever lies beside that piece.
  func findCandidates(in bytes: Bytes, found: (_ offset: Int) -> Void)
}
