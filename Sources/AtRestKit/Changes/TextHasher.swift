import AtRestReading

/// Passes leaves on, and hashes the live texts of several lines. Those are compared line by line, which leaves out
/// wrapped base64 that decodes to nothing known, such as a certificate.
final class TextHasher: ValueVisitor {
  let wantsNumbers = true
  let wantsLeaves = true
  let longestMatch = 0
  /// The same for any order of the texts.
  private(set) var hash = 0
  private let picker: LeafPicker

  init(before picker: LeafPicker) {
    self.picker = picker
  }

  func leaf(_ value: Value, at cursor: Cursor) {
    if !cursor.isDeleted, value.isText, value.bytes.firstIndex(of: 0x0A) != nil { hash &+= value.bytes.hashValue }
    picker.leaf(value, at: cursor)
  }
}
