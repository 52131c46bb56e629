import AtRestSupport

/// One record of an MMKV log: a key and a value, each after its length.
struct MMKVEntry {
  static let longestKey = 0xFFFF
  static let expirySize = 4

  let key: Bytes
  /// Empty if the entry removes its key. Short of `end` if the bytes run out.
  let value: Bytes
  let valueStart: Int
  /// Where its lengths say that it ends.
  let end: Int

  /// Nil unless the key and both lengths are there. It does not throw, since most of what it is tried on is no entry.
  init?(in data: Bytes, at offset: Int) {
    guard let key = Self.sized(in: data, at: offset), (1...Self.longestKey).contains(key.count),
      let value = Self.sized(in: data, at: key.upperBound)
    else { return nil }
    self.key = data.slice(key.lowerBound, key.upperBound)
    self.value = data.slice(value.lowerBound, value.upperBound)
    (valueStart, end) = (value.lowerBound, value.upperBound)
  }

  /// The range that a 32-bit varint gives the length of. It may lead past the end.
  static func sized(in data: Bytes, at offset: Int) -> Range<Int>? {
    var length = 0
    for index in 0..<5 where offset + index < data.count {
      let byte = data[offset + index]
      length |= Int(byte & 0x7F) << (7 * index)
      if byte < 0x80 { return offset + index + 1..<offset + index + 1 + length }
    }
    return nil
  }

  /// Where the first entry starts, after a number that MMKV itself ignores.
  static func firstOffset(in data: Bytes) -> Int? { sized(in: data, at: 0)?.lowerBound }

  /// Calls `body` with each whole entry, and returns where they stop.
  static func forEach(in data: Bytes, _ body: (MMKVEntry) throws -> Void) rethrows -> Int {
    guard var offset = firstOffset(in: data) else { return 0 }
    while let entry = MMKVEntry(in: data, at: offset), entry.end <= data.count {
      try body(entry)
      offset = entry.end
    }
    return offset
  }

  var hasTextKey: Bool {
    var index = 0
    while index < key.count {
      let byte = key[index]
      guard let length = byte.isPrintable || byte.isWhitespace ? 1 : key.multibyteSequenceLength(at: index) else {
        return false
      }
      index += length
    }
    return true
  }

  /// A string or data, which has its length a second time, if exactly `trailing` bytes of the value come after it.
  func string(trailing: Int) -> Bytes? {
    guard let range = Self.sized(in: value, at: 0), range.upperBound + trailing == end - valueStart else { return nil }
    return value.slice(range.lowerBound, range.upperBound)
  }

  /// The same, where it is not known whether values end in a time.
  var anyString: Bytes? { string(trailing: 0) ?? string(trailing: Self.expirySize) }
}
