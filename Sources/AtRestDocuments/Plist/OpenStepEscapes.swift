import AtRestSupport

/// The escapes of OpenStep strings. Unlike C's, an octal one names a character of the NeXTSTEP encoding.
enum OpenStepEscapes {
  /// The characters from 0x80 up.
  private static let nextStep = Array(
    """
    \u{A0}ÀÁÂÃÄÅÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖÙÚÛÜÝÞµ×÷©¡¢£⁄¥ƒ§¤’“«‹›ﬁﬂ®–†‡·¦¶•‚„”»…‰¬¿\
    ¹ˋ´ˆ˜¯˘˙¨²˚¸³˝˛ˇ—±¼½¾àáâãäåçèéêëìÆíªîïðñŁØŒºòóôõöæùúûıüýłøœßþÿ\u{FFFD}\u{FFFD}
    """.unicodeScalars)

  static func decode(_ text: Bytes, into output: ByteBuffer) {
    var start = 0
    while let backslash = text.firstIndex(of: UInt8(ascii: "\\"), from: start) {
      output.append(text.slice(start, backslash))
      start = backslash + decodeOne(text.from(backslash), into: output)
    }
    output.append(text.from(start))
  }

  /// Decodes the escape that `text` starts with, and returns its length.
  private static func decodeOne(_ text: Bytes, into output: ByteBuffer) -> Int {
    if let (unit, length) = codeUnit(text) {
      if let (low, lowLength) = codeUnit(text.from(length)), let pair = Unicode.Scalar(high: unit, low: low) {
        output.append(pair)
        return length + lowLength
      }
      output.append(Unicode.Scalar(unit) ?? "\u{FFFD}")
      return length
    }
    let octal = text.slice(1, text.upTo(4).skip(from: 1) { $0 &- 0x30 < 8 })
    if !octal.isEmpty {
      let code = octal.reduce(UInt8(0)) { $0 &<< 3 | $1.hexValue }
      output.append(code < 0x80 ? Unicode.Scalar(code) : nextStep[Int(code - 0x80)])
      return 1 + octal.count
    }
    // The control characters from 7 on.
    output.append(Bytes("abtnvfr").firstIndex(of: text[1]).map { UInt8(7 + $0) } ?? text[1])
    return 2
  }

  /// `\U` and up to four hex digits.
  private static func codeUnit(_ text: Bytes) -> (unit: UInt32, length: Int)? {
    guard text[0] == "\\", text[1].lowercased == "u", text[2].isHexDigit else { return nil }
    let end = text.upTo(6).skip(from: 2, while: { $0.isHexDigit })
    return (text.slice(2, end).reduce(0) { $0 << 4 | UInt32($1.hexValue) }, end)
  }
}
