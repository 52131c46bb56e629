import AtRestReading

/// Something that the tester handed over and that could be a key. Nothing is ever guessed.
struct KeyCandidate: Sendable {
  enum Shape {
    /// A whole value or a literal, which an app may use as it is, or pad, decode or hash.
    case value
    /// A stretch of a program's constants, in which a key may start at any multiple of `alignment`.
    case stretch
  }

  static let alignment = 8

  let bytes: [UInt8]
  var shape = Shape.value
  /// Of the file that holds it.
  var path = ""
  /// Where its bytes, or the instructions that make them, start in that file.
  var offset: Int?
  /// Its place in a file that has a structure.
  var trail: [OwnedStep] = []
  var isDeleted = false
}
