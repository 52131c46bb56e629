import AtRestModel
import AtRestSupport

extension Detector.Check {
  /// The leading digits and lengths of the large card networks.
  private static let issuers: [(prefixes: ClosedRange<Int>, lengths: ClosedRange<Int>)] = [
    (4000...4999, 16...16), (4000...4999, 19...19), (5100...5599, 16...16), (2221...2720, 16...16),
    (3400...3499, 15...15), (3700...3799, 15...15), (3528...3589, 16...19), (3600...3699, 14...16),
    (6011...6011, 16...19), (6200...6299, 16...19), (6440...6599, 16...19),
  ]

  func accepts(_ secret: Bytes) -> Bool {
    switch self {
    case .card:
      let digits = secret.filter(\.isDigit)
      let prefix = digits.prefix(4).reduce(0) { $0 * 10 + Int($1.hexValue) }
      return Self.issuers.contains { $0.prefixes.contains(prefix) && $0.lengths.contains(digits.count) }
        && secret.passesLuhnCheck
    case .iban:
      let characters = secret.filter(\.isAlphanumeric)
      let remainder = (characters.dropFirst(4) + characters.prefix(4)).reduce(0) { remainder, character in
        (character.isDigit
          ? remainder * 10 + Int(character.hexValue) : remainder * 100 + Int(character.lowercased) - 87) % 97
      }
      return characters.count >= 15 && remainder == 1
    case .jwt:
      return WebToken(secret.string).header.contains("\"alg\"")
    case .random:
      return Set(secret).count >= 8 && secret.mixesCharacters
    }
  }
}

extension Bytes {
  private static let keyLengths: Set = [16, 24, 32, 48, 64]

  fileprivate var mixesCharacters: Bool {
    let capitals = count { $0 != $0.lowercased }
    let smallLetters = count { $0.isLetter } - capitals
    let isMixed = capitals * 4 >= count && smallLetters >= count / 4
    return contains(where: \.isLetter) && (contains(where: \.isDigit) || isMixed)
  }

  /// Whether a program made it up, where a person would have written words: `com.example.accessToken.v2` is a name.
  var looksGenerated: Bool {
    let isLettersOnly = allSatisfy(\.isLetter) && readsAsNoise && (count >= 24 || !contains { $0 != $0.lowercased })
    guard Set(self).count >= Swift.min(8, count / 2), mixesCharacters || isLettersOnly else { return false }
    // A token may have words for a prefix, so one part that is none will do.
    return hasPart { $0.count >= 8 && $0.contains(where: \.isLetter) && !$0.readsAsWords }
      || (count >= 20 && !readsAsWords)
  }

  /// Whether it is as long as a cipher's key, and as varied.
  var looksLikeRawKey: Bool { Self.keyLengths.contains(count) && Set(self).count * 3 >= count * 2 && !looksLikeText }
}
