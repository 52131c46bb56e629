import AtRestReading

/// Something that the tester handed over and that could be a key. Nothing is ever guessed.
struct KeyCandidate: Sendable {
  enum Shape {
    /// A whole value or a literal, which an app may use as it is, or pad, decode or hash.
    case value
    /// A stretch of a program's constants, in which a key may start at any multiple of `step`.
    case stretch
  }

  static let alignment = 8
  /// A key with its IV, and the neighbours that were taken for a part of it.
  static let longestLoneArray = 128

  let bytes: [UInt8]
  var shape = Shape.value
  /// Of the file that holds it.
  var path = ""
  /// Where its bytes, or the instructions that make them, start in that file.
  var offset: Int?
  /// Its place in a file that has a structure.
  var trail: [OwnedStep] = []
  var isDeleted = false

  /// A C compiler gives an array of bytes no alignment, but trying every start is too costly in a long table.
  var step: Int { bytes.count <= Self.longestLoneArray + 2 * Self.alignment ? 1 : Self.alignment }
}
