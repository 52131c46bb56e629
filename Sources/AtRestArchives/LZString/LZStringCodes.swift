/// The codes of an lz-string stream. They can be checked without building the dictionary that they refer to.
struct LZStringCodes {
  enum Code {
    /// A UTF-16 unit that has not come before. It takes the next place in the dictionary.
    case character(UInt16)
    /// A place in the dictionary, counted from 0.
    case entry(Int)
    case end
    case cutShort
    case invalid
  }

  /// The numbers below this announce a narrow character, a wide one and the end.
  private static let firstEntry = 3

  private var bits: LZStringBits
  /// The highest number that the next code can have. It sets the code's width.
  private var highest = firstEntry - 1
  /// A bit for each ASCII character that has come.
  private var seen: UInt128 = 0

  init(_ bits: LZStringBits) {
    self.bits = bits
  }

  mutating func next() -> Code {
    guard let number = bits.take(Int.bitWidth - highest.leadingZeroBitCount) else { return .cutShort }
    guard number <= highest else { return .invalid }
    highest += 1
    if number >= Self.firstEntry { return .entry(number - Self.firstEntry) }
    if number == 2 { return bits.isAtPadding ? .end : .invalid }

    highest += 1
    let isWide = number == 1
    guard let unit = bits.take(isWide ? 16 : 8) else { return .cutShort }
    guard isWide == (unit > 0xFF) else { return .invalid }
    if unit < 128 {
      guard seen >> unit & 1 == 0 else { return .invalid }
      seen |= 1 << unit
    }
    return .character(UInt16(unit))
  }
}
