import AtRestModel
import AtRestSupport

/// A card, phone or similar number, which apps store with any punctuation or none.
///
/// The search looks for its last four digits, and this type checks the ones before them.
struct PunctuatedNumber: Hashable {
  /// Bytes of punctuation allowed between two digits: `) ` in UTF-16 takes five.
  static let widestGap = 7
  /// A phone number is often stored without its country code or trunk prefix.
  private static let significantPhoneDigits = 9

  let digits: [UInt8]
  private let required: Int

  init?(_ seed: Seed) {
    let bytes = Array(seed.value.utf8)
    digits = bytes.filter(\.isDigit)
    let isNumberByKind = seed.kind == .card || seed.kind == .phone
    guard !seed.isShort, digits.count >= 7, isNumberByKind || digits.count < bytes.count,
      seed.value.allSatisfy({ $0.isNumber || $0.isWhitespace || "+-.()/–‑".contains($0) })
    else { return nil }
    let isPhone = seed.kind == .phone || bytes.first == UInt8(ascii: "+")
    required = isPhone ? min(digits.count, Self.significantPhoneDigits) : digits.count
  }

  var forms: [SeedForm] {
    let tail = digits.suffix(4).map { String(Unicode.Scalar($0)) }
    let groupings = [" ", "-", ".", "/", "\u{A0}"].flatMap { separator in
      // Together, in pairs, ending in one or three, and one by one.
      [[], [1], [0], [2], [0, 1, 2]].map { (gaps: [Int]) in
        tail.enumerated().map { gaps.contains($0.offset) ? $0.element + separator : $0.element }.joined()
      }
    }
    return groupings.map { SeedForm(bytes: Array($0.utf8), check: .number(self)) }
      + [groupings[0], groupings[1]].compactMap(ForeignEncoding.utf16LittleEndian.encode).map {
        SeedForm(bytes: SeedForm.core(of: $0), spelling: .encoded("UTF-16"), check: .number(self))
      }
  }

  /// Where the number starts, if it ends at `end`.
  func start(endingAt end: Int, in bytes: Bytes) -> Int? {
    var (start, matched) = (end, 0)
    for digit in digits.reversed() {
      let near = bytes.slice(start - Self.widestGap - 1, start)
      let gap = near.count - near.skipBack(from: near.count, while: Self.isPunctuation)
      guard bytes[start - gap - 1] == digit else { break }
      (start, matched) = (start - gap - 1, matched + 1)
    }
    return matched >= required ? start : nil
  }

  /// Takes in NUL for wide text, and the bytes of typographic spaces and dashes. Commas would join separate numbers.
  private static func isPunctuation(_ byte: UInt8) -> Bool {
    switch byte {
    case 0, " ", "-", ".", "(", ")", "/", "+", "_": true
    case 0xC2, 0xA0, 0xE2, 0x80, 0x89, 0x90...0x95, 0xAF: true
    default: false
    }
  }
}
