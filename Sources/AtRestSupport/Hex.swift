/// Two hexadecimal digits for each byte.
@usableFromInline package enum Hex {
  /// Appends the decoded bytes, passing over separators and a last digit that has no partner.
  package static func decode(_ text: Bytes, into output: ByteBuffer) {
    output.append(atMost: text.count / 2) { decode(text, into: $0) }
  }

  /// Returns how many bytes there are. `room` should have half as many as the text.
  package static func decode(_ text: Bytes, into room: MutableBytes) -> Int {
    var (written, index) = (0, 0)
    while index < text.count &- 1 {
      // Eight digits at a time, where no separator is among them.
      if let four = fourBytes(ofDigits: text.littleEndian(UInt64.self, at: index)) {
        room.store(littleEndian: four, at: written)
        (written, index) = (written &+ 4, index &+ 8)
      } else if text[index].isHexDigit, text[index &+ 1].isHexDigit {
        room[written] = text[index].hexValue &<< 4 | text[index &+ 1].hexValue
        (written, index) = (written &+ 1, index &+ 2)
      } else {
        index &+= 1
      }
    }
    return written
  }

  package static func decode(_ text: String) -> [UInt8] {
    let buffer = ByteBuffer()
    text.withBytes { decode($0, into: buffer) }
    return buffer.array
  }

  @inline(__always) private static func fourBytes(ofDigits word: UInt64) -> UInt32? {
    let ones: UInt64 = 0x0101_0101_0101_0101
    let values = (word & (0x0F * ones)) &+ (word >> 6 & ones) &* 9
    // The digits that those values would be written as must be the ones given, in either case.
    let isLetter = (values &+ 6 * ones) >> 4 & ones
    guard values & (0xF0 * ones) == 0, values &+ 0x30 * ones &+ isLetter &* 0x27 == word | isLetter << 5 else {
      return nil
    }
    let pairs = (values &<< 4 | values >> 8) & 0x00FF_00FF_00FF_00FF
    let quads = (pairs | pairs >> 8) & 0x0000_FFFF_0000_FFFF
    return UInt32(truncatingIfNeeded: quads | quads >> 16)
  }

  @inlinable package static func encode(_ bytes: some Sequence<UInt8>) -> String {
    let digits = Bytes("0123456789abcdef")
    var text: [UInt8] = []
    text.reserveCapacity(2 * bytes.underestimatedCount)
    for byte in bytes {
      text.append(digits[Int(byte >> 4)])
      text.append(digits[Int(byte & 15)])
    }
    return String(decoding: text, as: UTF8.self)
  }
}
