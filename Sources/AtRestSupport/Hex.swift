/// Two hexadecimal digits for each byte.
package enum Hex {
  /// Appends the decoded bytes, passing over separators and a last digit that has no partner.
  package static func decode(_ text: Bytes, into output: ByteBuffer) {
    output.append(atMost: text.count / 2) { room in
      var (written, index) = (0, 0)
      while index < text.count &- 1 {
        guard text[index].isHexDigit, text[index &+ 1].isHexDigit else {
          index &+= 1
          continue
        }
        room[written] = text[index].hexValue &<< 4 | text[index &+ 1].hexValue
        written &+= 1
        index &+= 2
      }
      return written
    }
  }

  package static func encode(_ bytes: some Sequence<UInt8>) -> String {
    let digits = Bytes("0123456789abcdef")
    var text: [UInt8] = []
    for byte in bytes {
      text.append(digits[Int(byte >> 4)])
      text.append(digits[Int(byte & 15)])
    }
    return String(decoding: text, as: UTF8.self)
  }
}
