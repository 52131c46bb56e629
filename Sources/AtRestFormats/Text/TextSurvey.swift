import AtRestSupport

/// Which decodable things some text may hold, learnt in one pass without a branch.
///
/// It is the shift-and method: each thing is a short sequence of byte classes with a range of bits to itself.
struct TextSurvey {
  private struct Pattern {
    let firstBit: Int
    let length: Int

    var lastBit: UInt64 { 1 &<< UInt64(firstBit + length - 1) }
  }

  private static var base64Run: Pattern { Pattern(firstBit: 0, length: EncodedRuns.shortestBase64) }
  private static var spacedHex: Pattern { Pattern(firstBit: 16, length: EncodedRuns.shortestSpacedHex) }
  private static var percent: Pattern { Pattern(firstBit: 40, length: 3) }
  private static var entity: Pattern { Pattern(firstBit: 43, length: 3) }
  private static var backslash: Pattern { Pattern(firstBit: 46, length: 1) }
  private static var newline: Pattern { Pattern(firstBit: 47, length: 1) }
  private static var jsonObject: Pattern { Pattern(firstBit: 48, length: 2) }
  private static var quotedPrintable: Pattern { Pattern(firstBit: 50, length: 4) }

  private static let classes: [(Pattern, @Sendable (Int, UInt8) -> Bool)] = [
    (base64Run, { Base64.isDigit($1) }),
    (spacedHex, { $1.isHexDigit || EncodedRuns.isHexSeparator($1) }),
    (percent, { $0 == 0 ? $1 == "%" : $1.isHexDigit }),
    (entity, { $0 == 0 ? $1 == "&" : $1 == "#" || $1.isAlphanumeric }),
    (backslash, { $1 == "\\" }),
    (newline, { $1 == "\n" }),
    (jsonObject, { $0 == 0 ? $1 == "{" : $1 == "\"" || $1 == " " }),
    (quotedPrintable, { $0 % 3 == 0 ? $1 == "=" : $1.isHexDigit }),
  ]

  private static let firstBits = classes.reduce(UInt64(0)) { $0 | 1 << $1.0.firstBit }

  /// For each byte, the positions of the patterns at which it is allowed.
  private static let allowed: [UInt64] = (0...255).map { byte in
    classes.reduce(0) { bits, entry in
      (0..<entry.0.length).reduce(bits) { entry.1($1, byte) ? $0 | 1 << (entry.0.firstBit + $1) : $0 }
    }
  }

  private let reached: UInt64

  init(_ text: Bytes) {
    let (allowed, firstBits) = (Self.allowed, Self.firstBits)
    var (state, reached) = (UInt64(0), UInt64(0))
    precondition(allowed.count == 256, "spares the loop its bounds check")
    for byte in text {
      state = (state &<< 1 | firstBits) & allowed[Int(byte)]
      reached |= state
    }
    self.reached = reached
  }

  private func has(_ pattern: Pattern) -> Bool { reached & pattern.lastBit != 0 }

  var hasBase64Run: Bool { has(Self.base64Run) }
  var hasSpacedHex: Bool { has(Self.spacedHex) }
  var hasNewline: Bool { has(Self.newline) }
  var hasJSONObject: Bool { has(Self.jsonObject) }
  var hasEscapes: Bool { has(Self.backslash) || has(Self.entity) || has(Self.percent) || has(Self.quotedPrintable) }

  func mayHold(_ escaping: Escaping) -> Bool {
    switch escaping {
    case .backslash: has(Self.backslash)
    case .entities: has(Self.entity)
    case .percent: has(Self.percent)
    case .quotedPrintable: has(Self.quotedPrintable)
    }
  }
}
