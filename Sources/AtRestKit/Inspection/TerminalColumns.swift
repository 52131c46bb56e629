extension String {
  /// How wide it is on a terminal.
  var columns: Int { utf8.allSatisfy { $0 < 0x80 } ? utf8.count : reduce(0) { $0 + $1.columns } }

  /// Cut wherever it reaches the width, so that no space is lost or added. Whole without a width.
  func pieces(ofColumns width: Int?) -> [String] {
    guard let width, utf8.count > width else { return [self] }
    var (pieces, used) = ([""], 0)
    for character in self {
      if used + character.columns > width {
        pieces.append("")
        used = 0
      }
      pieces[pieces.count - 1].append(character)
      used += character.columns
    }
    return pieces
  }
}

extension Character {
  /// Chinese, Japanese and Korean, and the full-width forms.
  private static let wideRanges: [ClosedRange<UInt32>] = [
    0x1100...0x115F, 0x2E80...0xA4CF, 0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFE30...0xFE6F, 0xFF00...0xFF60,
    0x2_0000...0x3_FFFD,
  ]

  fileprivate var columns: Int {
    let isWide = unicodeScalars.contains { scalar in
      scalar.value >= 0x1100
        && (scalar.properties.isEmojiPresentation || Self.wideRanges.contains { $0.contains(scalar.value) })
    }
    return isWide ? 2 : 1
  }
}
