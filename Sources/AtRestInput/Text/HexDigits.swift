import AtRestSupport

extension Bytes {
  /// The bytes that these hex digits spell, white space aside. Nil if there is anything else, or half a byte.
  package var decodedHexDigits: [UInt8]? {
    let digits = from(starts(with: "0x") ? 2 : 0).filter { !$0.isWhitespace }
    guard digits.count.isMultiple(of: 2), digits.allSatisfy(\.isHexDigit) else { return nil }
    return stride(from: 0, to: digits.count, by: 2).compactMap {
      UInt8(String(decoding: digits[$0...$0 + 1], as: UTF8.self), radix: 16)
    }
  }
}
