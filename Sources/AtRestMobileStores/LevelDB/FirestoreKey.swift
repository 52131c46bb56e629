import AtRestSupport

/// A key of Firestore's offline cache: labelled strings and numbers in an order-preserving code.
struct FirestoreKey {
  /// A label is one byte, 0x80 more than its number. The table's name comes first.
  static let firstByte: UInt8 = 0x85
  private static let terminator: UInt8 = 0x80

  let table: Bytes
  /// The table and the strings after it, with slashes between: `remote_document/users/alice`.
  let path: Bytes
  /// The ids and times in the key, which change between installs.
  let numbers: Bytes

  /// The key's parts are views of `text`, which must be empty.
  init?(_ key: Bytes, describingIn text: ByteBuffer) {
    // The strings and the numbers each take a pass, so that each kind lies in one piece.
    guard key[0] == Self.firstByte, Self.describe(key, numbers: false, in: text) else { return nil }
    let pathLength = text.count
    _ = Self.describe(key, numbers: true, in: text)
    path = text.bytes.upTo(pathLength)
    numbers = text.bytes.from(pathLength + 2)
    table = path.upTo(path.firstIndex(of: UInt8(ascii: "/")) ?? pathLength)
  }

  private static func describe(_ key: Bytes, numbers wantsNumbers: Bool, in text: ByteBuffer) -> Bool {
    var position = 0
    while position < key.count, key[position] > terminator, key[position] < 0xC0 {
      let label = key[position] - terminator
      position += 1
      if let (name, count) = numeric(label) {
        for index in 0..<count {
          guard let number = number(in: key, at: &position) else { return false }
          if wantsNumbers, index == 0 { text.append(", \(name) \(number)") }
        }
      } else {
        if !wantsNumbers, position > 1 { text.append(UInt8(ascii: "/")) }
        guard let string = string(in: key, at: &position) else { return false }
        if !wantsNumbers { text.appendReadable(string) }
      }
    }
    // Keys of the index tables end without a terminator.
    return position > 0 && (position == key.count || (position == key.count - 1 && key[position] == terminator))
  }

  private static func numeric(_ label: UInt8) -> (name: StaticString, count: Int)? {
    switch label {
    case 10: ("batch", 1)
    case 12: ("target", 1)
    case 16: ("time", 2)
    case 19: ("index", 1)
    case 23: ("sequence", 1)
    default: nil
    }
  }

  /// A string ends with 00 01. Its escapes, 00 FF and FF 00, are left in, since no text has them.
  private static func string(in key: Bytes, at position: inout Int) -> Bytes? {
    var end = position
    while end < key.count - 1 {
      if key[end] == 0, key[end + 1] == 1 {
        defer { position = end + 2 }
        return key.slice(position, end)
      }
      end += key[end] == 0 || key[end] == 0xFF ? 2 : 1
    }
    return nil
  }

  /// A number starts with as many one bits as it has bytes. A negative one is the complement of all that.
  private static func number(in key: Bytes, at position: inout Int) -> Int64? {
    let flip: UInt8 = key[position] < 0x80 ? 0xFF : 0
    let length = (~(key[position] ^ flip)).leadingZeroBitCount
    guard length <= 7, length <= key.count - position else { return nil }
    defer { position += length }
    let bits = key.slice(position, position + length).reduce(Int64(0)) { $0 << 8 | Int64($1 ^ flip) }
    let magnitude = bits & (1 << (7 * length) - 1)
    return flip == 0 ? magnitude : ~magnitude
  }
}
