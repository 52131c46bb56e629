import AtRestReading

/// Passes leaves on, and hashes what their comparison can overlook: keys, since some have no values, and texts of several
/// lines. Those go line by line, which leaves out wrapped base64 that decodes to nothing known, such as a certificate.
final class TextHasher: ValueVisitor {
  let wantsNumbers = true
  let wantsLeaves = true
  let longestMatch = 0
  /// The same for any order of the texts.
  var hash: Int { hashes.hashValue }
  private var hashes: Set<Int> = []
  private let picker: LeafPicker

  init(before picker: LeafPicker) {
    self.picker = picker
  }

  func leaf(_ value: Value, at cursor: Cursor) {
    let isOverlooked = value.kind == .key || (value.isText && value.bytes.firstIndex(of: 0x0A) != nil)
    if isOverlooked && !cursor.isDeleted { hashes.insert(value.bytes.hashValue) }
    picker.leaf(value, at: cursor)
  }
}
