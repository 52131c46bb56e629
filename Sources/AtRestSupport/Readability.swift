// Telling words from random text. Fingerprints rest on it, so it must not change without a new version of those.

extension UInt8 {
  fileprivate var isCapital: Bool { self &- 0x41 < 26 }
  fileprivate var isSmall: Bool { self &- 0x61 < 26 }
}

extension Bytes {
  private static let scoreOfUsualPair = 15

  /// For each letter from a to z, those that often follow it in English and in identifiers. A third of all pairs.
  private static let followers: [UInt32] = [
    "bcdgilmnprstuvy", "aeilorsuy", "acehiklortu", "abdeiorsu", "acdeflmnprstvwxy", "aefilortu", "aehilnorsu",
    "aeiot", "abcdefglmnoprstvz", "aeosu", "aeis", "adeilostuy", "abeimopsu", "acdefgiknostuvy",
    "abcdfgiklmnoprstuvw", "aehiloprtu", "u", "acdegiklmnorstuvy", "acehiopstuwy", "aehiorstuy", "abceilmnprst",
    "aeio", "aehio", "pt", "enops", "ae",
  ].map { (letters: String) in letters.utf8.reduce(0) { $0 | 1 << UInt32($1 - 0x61) } }

  private static func isUsualPair(_ first: UInt8, _ second: UInt8) -> Bool {
    followers[Int(first.lowercased - 0x61)] >> UInt32(second.lowercased - 0x61) & 1 == 1
  }

  /// Whether it is a word, or several, beyond the doubt that a piece of a random token would leave.
  package var readsAsWords: Bool {
    let (score, pairs) = readability
    let isShortWord = pairs >= 3 && score == Self.scoreOfUsualPair * pairs && !contains(where: \.isCapital)
    return isShortWord || (score >= 60 && score >= 6 * pairs)
  }

  /// Whether it is more likely random than words run together, as in `myKeyForAutoFillLogIn2`.
  package var readsAsNoise: Bool {
    let (score, pairs) = readability
    // Random text seldom lacks digits, and a name that is full of acronyms often does.
    let mayBeAcronyms = hasBothCases && !contains(where: \.isDigit)
    return pairs >= 8 && score < (mayBeAcronyms ? -pairs : 2 * pairs)
  }

  var hasBothCases: Bool { contains(where: \.isCapital) && contains(where: \.isSmall) }

  /// Each pair of neighbours scores about ten times the logarithm of how much more often names have it than noise does.
  private var readability: (score: Int, pairs: Int) {
    let hasSmallLetters = contains(where: \.isSmall)
    var score = 0
    var pairs = 0
    for index in 1..<Swift.max(1, count) {
      let (first, second) = (self[index - 1], self[index])
      guard first.isAlphanumeric, second.isAlphanumeric, first.isLetter || second.isLetter else { continue }
      pairs += 1
      if first.isDigit || second.isDigit {
        score -= 20
      } else if second.isCapital && hasSmallLetters {
        score -= first.isCapital ? 8 : 0
      } else {
        score += Self.isUsualPair(first, second) ? Self.scoreOfUsualPair : -20
      }
    }
    return (score, pairs)
  }
}
