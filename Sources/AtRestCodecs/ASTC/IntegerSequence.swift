import AtRestSupport

/// How a run of integers is packed. Each has some plain low bits, and may have a high digit of base 3 or 5.
///
/// Such digits are coded together for a group of integers, and the code is spread between their plain bits.
struct IntegerSequence {
  /// 1 if there is no digit.
  let base: Int
  let plainBits: Int

  /// For an integer that has 2ⁿ, 3 × 2ⁿ or 5 × 2ⁿ possible values.
  init(levels: Int) {
    plainBits = levels.trailingZeroBitCount
    base = levels >> plainBits
  }

  func bitCount(of count: Int) -> Int {
    switch base {
    case 3: count * plainBits + (count * 8 + 4) / 5
    case 5: count * plainBits + (count * 7 + 2) / 3
    default: count * plainBits
    }
  }

  /// Fills `values`. The sequence must lie inside the block.
  func read(_ block: Block, at start: Int, into values: MutableBytes) {
    switch base {
    case 3: readGroups(block, at: start, groupSize: 5, digitsByCode: Self.tritsByCode, into: values)
    case 5: readGroups(block, at: start, groupSize: 3, digitsByCode: Self.quintsByCode, into: values)
    default:
      for index in 0..<values.count {
        values[index] = UInt8(truncatingIfNeeded: block.bits(at: start + index * plainBits, count: plainBits))
      }
    }
  }

  private func readGroups(_ block: Block, at start: Int, groupSize: Int, digitsByCode: [Int], into values: MutableBytes)
  {
    // How many bits of the code follow each member of a group, one hexadecimal digit each from the right.
    let shares = base == 3 ? 0x12122 : 0x223
    var position = start
    var rest = values
    while rest.count > 0 {
      let group = rest.upTo(groupSize)
      var code = 0
      var codeLength = 0
      for member in 0..<group.count {
        let share = shares.bits(at: 4 * member, count: 4)
        let field = block.bits(at: position, count: plainBits + share)
        group[member] = UInt8(truncatingIfNeeded: field.bits(at: 0, count: plainBits))
        code |= (field &>> plainBits) &<< codeLength
        codeLength += share
        position += plainBits + share
      }
      let digits = digitsByCode[code]
      for member in 0..<group.count {
        group[member] |= UInt8(truncatingIfNeeded: digits.bits(at: 4 * member, count: 4) &<< plainBits)
      }
      rest = rest.from(groupSize)
    }
  }

  /// The digits of a group, one hexadecimal digit each from the right.
  private static let tritsByCode = table(count: 256, fiveTrits)
  private static let quintsByCode = table(count: 128, threeQuints)

  private static func fiveTrits(_ code: Int) -> Int {
    if code.bits(at: 2, count: 3) == 7 {
      return 0x22000 | threeTrits((code >> 5) << 2 | code & 3)
    }
    let middle = code.bits(at: 5, count: 2)
    let lastTwo = middle == 3 ? 0x20 | code.bit(7) : code.bit(7) << 4 | middle
    return lastTwo << 12 | threeTrits(code & 31)
  }

  private static func threeTrits(_ code: Int) -> Int {
    let low = code & 3
    let middle = code.bits(at: 2, count: 2)
    if low == 3 { return 0x200 | code.bit(4) << 4 | min(middle, 2) }
    if middle == 3 { return 0x220 | low }
    return code.bit(4) << 8 | middle << 4 | low
  }

  private static func threeQuints(_ code: Int) -> Int {
    let top = code >> 5
    let middle = code.bits(at: 3, count: 2)
    guard code.bits(at: 1, count: 2) == 3 else { return top << 8 | twoQuints(low: code & 7, high: middle) }
    if top == 0 { return code.bit(0) == 1 ? 0x444 : middle << 8 | 0x44 }
    return 0x400 | twoQuints(low: (3 - top) << 1 | code.bit(0), high: middle)
  }

  private static func twoQuints(low: Int, high: Int) -> Int { low == 5 ? 0x40 | high : high << 4 | low }
}

/// The results of a function for 0 and up. One copy of this loop compiles faster than a `map` for each table.
@inline(never) func table(count: Int, _ entry: (Int) -> Int) -> [Int] { (0..<count).map(entry) }
