import AtRestSupport

/// The four bytes that start each of a zip's records.
enum ZipSignature: UInt32 {
  case localHeader = 0x0403_4B50
  case dataDescriptor = 0x0807_4B50
  case centralHeader = 0x0201_4B50
  case end = 0x0605_4B50
  case zip64End = 0x0606_4B50
  case zip64Locator = 0x0706_4B50

  init?(_ bytes: Bytes) {
    self.init(rawValue: bytes.littleEndian(UInt32.self, at: 0))
  }
}

/// The fields that local and central headers share. Any of them may be false.
struct ZipHeader: Sendable {
  static let localSize = 30
  static let centralSize = 46
  /// No file is this large, and sums of a few such numbers cannot overflow.
  static let largestSize = 1 << 52

  let flags: UInt16
  let method: UInt16
  /// The date above the time, as MS-DOS wrote them.
  let dosTime: UInt32
  /// Nil if it was lost with the end of the archive, as was the size.
  var checksum: UInt32?
  var compressedSize: Int
  var size: Int
  /// Where the local header is.
  var offset: Int

  /// `fields` starts at the flags.
  init(fields: Bytes, offset: Int) {
    flags = fields.littleEndian(UInt16.self, at: 0)
    method = fields.littleEndian(UInt16.self, at: 2)
    dosTime = fields.littleEndian(UInt32.self, at: 4)
    checksum = fields.littleEndian(UInt32.self, at: 8)
    compressedSize = Int(fields.littleEndian(UInt32.self, at: 12))
    size = Int(fields.littleEndian(UInt32.self, at: 16))
    self.offset = offset
  }

  var isEncrypted: Bool { flags & 1 != 0 }
  var hasDataDescriptor: Bool { flags & 8 != 0 }

  /// Takes the numbers that did not fit in 32 bits from the Zip64 field, which holds only those.
  mutating func widen(from extraFields: Bytes) {
    guard var field = extraFields.zipExtraField(1) else { return }
    func widened(_ number: Int) -> Int {
      guard number == UInt32.max, field.count >= 8 else { return number }
      defer { field = field.from(8) }
      return field.zip64Number(at: 0)
    }
    size = widened(size)
    compressedSize = widened(compressedSize)
    offset = widened(offset)
  }
}

extension Bytes {
  func zip16Number(at offset: Int) -> Int { Int(littleEndian(UInt16.self, at: offset)) }
  func zip32Number(at offset: Int) -> Int { Int(littleEndian(UInt32.self, at: offset)) }

  func zip64Number(at offset: Int) -> Int {
    Swift.min(Int(clamping: littleEndian(UInt64.self, at: offset)), ZipHeader.largestSize)
  }

  /// The data of the first extra field with this id.
  func zipExtraField(_ id: UInt16) -> Bytes? {
    var rest = self
    while rest.count >= 4 {
      let end = 4 + rest.zip16Number(at: 2)
      if rest.zip16Number(at: 0) == id { return rest.slice(4, end) }
      rest = rest.from(end)
    }
    return nil
  }
}
