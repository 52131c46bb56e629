import AtRestReading
import AtRestSupport

/// One value of Fleece, the binary form of JSON that Couchbase Lite stores.
///
/// What a collection holds lies inline in its slots or wholly before it, so no chain of values can loop.
struct Fleece {
  enum Kind {
    case integer, real, special, string, data, array, dictionary
  }

  /// The slots of an array, or of a dictionary, which has one for each key and one for each value.
  struct Slots {
    let count: Int
    fileprivate let owner: Fleece
    fileprivate let start: Int
    fileprivate let width: Int

    /// Nil for a value that is kept in another document.
    func value(at index: Int) throws -> Fleece? {
      let slot = start + index * width
      if owner.document[slot] >= 0x80 {
        return try Fleece(following: slot, width: width, before: owner.offset, in: owner.document)
      }
      return Fleece(document: owner.document.upTo(slot + width), offset: slot)
    }
  }

  private static let longCount = 2047

  private let document: Bytes
  private let offset: Int

  private init(document: Bytes, offset: Int) {
    self.document = document
    self.offset = offset
  }

  /// The root, or nil if the bytes do not end in one.
  init?(root bytes: Bytes) {
    let last = bytes.count - 2
    guard last >= 0, last.isMultiple(of: 2) else { return nil }
    if bytes[last] >= 0x80 {
      guard let root = try? Fleece(following: last, width: 2, before: last, in: bytes) else { return nil }
      self = root
    } else {
      guard last == 0 else { return nil }
      self.init(document: bytes, offset: 0)
    }
  }

  private init?(following pointer: Int, width: Int, before limit: Int, in document: Bytes) throws {
    var (position, width) = (pointer, width)
    // A narrow pointer reaches far by way of a wide one. Writers make no longer chains.
    for _ in 0..<4 {
      guard document[position] & 0x40 == 0 else { return nil }
      let word = Int(document.bigEndian(UInt32.self, at: position) & 0x3FFF_FFFF)
      position -= 2 * (width == 2 ? Int(document.bigEndian(UInt16.self, at: position) & 0x3FFF) : word)
      guard position >= 0, position < limit else { break }
      if document[position] < 0x80 {
        self.init(document: document.upTo(limit), offset: position)
        return
      }
      width = 4
    }
    throw ReadError.damaged("a pointer at offset \(pointer) leads to no value")
  }

  private var header: UInt8 { document[offset] }

  var kind: Kind {
    switch header >> 4 {
    case 0, 1: .integer
    case 2: .real
    case 3: .special
    case 4: .string
    case 5: .data
    case 6: .array
    default: .dictionary
    }
  }

  /// An integer of twelve bits, which is what a shared key is.
  var shortInteger: Int? { header < 0x10 ? Int((document.bigEndian(Int16.self, at: offset) &<< 4) >> 4) : nil }

  func integer() throws -> Int128 {
    if let shortInteger { return Int128(shortInteger) }
    var reader = try ByteReader(document, at: offset + 1)
    let digits = try reader.take(header & 7 + 1)
    let isNegative = header & 8 == 0 && digits[digits.count - 1] >= 0x80
    return (0..<digits.count).reversed().reduce(isNegative ? -1 : 0) { $0 << 8 | Int128(digits[$1]) }
  }

  func real() throws -> Double {
    var reader = try ByteReader(document, at: offset + 2)
    if header & 8 != 0 { return Double(bitPattern: try reader.littleEndian(UInt64.self)) }
    return Double(Float(bitPattern: try reader.littleEndian(UInt32.self)))
  }

  /// The content of a string or of data.
  func bytes() throws -> Bytes {
    var reader = try ByteReader(document, at: offset + 1)
    return try reader.take(header & 15 == 15 ? reader.varint() : UInt64(header & 15))
  }

  func slots() throws -> Slots {
    var reader = try ByteReader(document, at: offset)
    var count = Int(try reader.bigEndian(UInt16.self)) & Self.longCount
    if count == Self.longCount {
      count += Int(UInt32(clamping: try reader.varint()))
      try reader.skip(reader.offset & 1)
    }
    if kind == .dictionary { count *= 2 }
    let (start, width) = (reader.offset, header & 8 == 0 ? 2 : 4)
    _ = try reader.take(count, times: width)
    return Slots(count: count, owner: self, start: start, width: width)
  }
}
