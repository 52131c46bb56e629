import AtRestSupport

/// The bits of lz-string's output, which each of its functions packs into characters in its own way.
struct LZStringBits {
  enum Packing {
    /// `compressToUTF16`, in UTF-8.
    case fifteenBits
    /// `compress`, as WebKit stores it. In UTF-8 its unpaired surrogates are lost.
    case littleEndianUnits
    /// `compressToBase64` and `compressToEncodedURIComponent`.
    case base64
    /// `compressToUint8Array`, and what `compressToBase64` decodes to.
    case bytes
  }

  private let text: Bytes
  private let packing: Packing
  private var offset: Int
  /// The bits that have been unpacked but not taken, the next one lowest.
  private var pending: UInt64 = 0
  private var pendingCount = 0

  init(_ text: Bytes, packing: Packing) {
    self.text = text
    self.packing = packing
    // redux-persist makes a JSON string of it.
    offset = text[0] == "\"" && packing != .bytes ? 1 : 0
  }

  /// Whether only padding is left, with perhaps a closing quote.
  var isAtPadding: Bool {
    let rest = text.from(offset)
    return pending == 0 && rest.count <= 5
      && rest.allSatisfy { $0 == 0 || $0 == " " || $0 == "A" || $0 == "=" || $0 == "\"" }
  }

  /// Nil at the end, and at a character that the packing does not have.
  mutating func take(_ count: Int) -> Int? {
    while pendingCount < count {
      guard let (unit, width) = nextUnit() else { return nil }
      pending |= UInt64(Self.reversed(unit) >> (16 - width)) << pendingCount
      pendingCount += width
    }
    let number = Int(pending & ((1 << count) - 1))
    pending >>= count
    pendingCount -= count
    return number
  }

  private mutating func nextUnit() -> (unit: UInt16, width: Int)? {
    guard offset < text.count else { return nil }
    switch packing {
    case .fifteenBits:
      guard let character = nextCharacter(), character &- 32 < 1 << 15 else { return nil }
      return (character - 32, 15)
    case .littleEndianUnits:
      offset += 2
      return (text.littleEndian(UInt16.self, at: offset - 2), 16)
    case .base64:
      let value = text[offset] == "-" ? 63 : Base64.value(of: text[offset])
      offset += 1
      return value < 64 ? (UInt16(value), 6) : nil
    case .bytes:
      offset += 1
      return (UInt16(text[offset - 1]), 8)
    }
  }

  private mutating func nextCharacter() -> UInt16? {
    let lead = text[offset]
    guard let length = lead < 0x80 ? 1 : text.multibyteSequenceLength(at: offset), length < 4 else { return nil }
    var character = UInt16(length == 1 ? lead : lead & (0x7F >> length))
    for index in 1..<length { character = character << 6 | UInt16(text[offset + index] & 0x3F) }
    offset += length
    return character
  }

  /// Characters are filled from their highest bit, and numbers are written from their lowest.
  private static func reversed(_ unit: UInt16) -> UInt16 {
    var bits = unit.byteSwapped
    bits = (bits & 0x0F0F) << 4 | bits >> 4 & 0x0F0F
    bits = (bits & 0x3333) << 2 | bits >> 2 & 0x3333
    return (bits & 0x5555) << 1 | bits >> 1 & 0x5555
  }
}
