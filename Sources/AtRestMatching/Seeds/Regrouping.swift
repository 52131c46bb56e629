import AtRestModel
import AtRestSupport

/// A code or a phrase that the app has cut into other groups than the tester typed.
package enum Regrouping {
  /// What a location calls it.
  package static let name = "regrouped"
  private static let separators = ["", " ", "-", ",", ", ", "\n"]
  private static let longestCode = 64

  static func forms(of seed: Seed) -> [SeedForm] {
    // A long number is found with any punctuation already.
    guard PunctuatedNumber(seed) == nil else { return [] }
    return spellings(of: seed.value).map { text in
      let isShort = text.count { $0.isLetter || $0.isNumber } < Seed.trustedLength
      return SeedForm(
        bytes: Array(text.utf8), ignoresCase: true, spelling: .encoded(name), needsWordBoundaries: isShort)
    }
  }

  private static func spellings(of value: String) -> [String] {
    let groups = value.split { $0 == " " || $0 == "-" }
    guard groups.joined().allSatisfy({ $0.isLetter || $0.isNumber }) else { return [] }
    // Two words are as likely a name, whose halves may meet by chance.
    if groups.count >= 3 || (groups.count == 2 && isCode(groups.joined())) {
      return separators.map(groups.joined(separator:))
    }
    guard groups.count == 1, isCode(value) else { return [] }
    let sizes = [3, 4, 5].filter { value.count >= 2 * $0 && (value.count.isMultiple(of: $0) || $0 == 4) }
    return sizes.flatMap { size in
      let cut = stride(from: 0, to: value.count, by: size).map { value.dropFirst($0).prefix(size) }
      return [" ", "-"].map(cut.joined(separator:))
    }
  }

  /// Codes that people read out are in one case.
  private static func isCode(_ text: String) -> Bool {
    let isCapitals = text == text.uppercased()
    let isSmallWithDigits = text == text.lowercased() && text.contains(where: \.isNumber)
    return (6...longestCode).contains(text.count) && text.allSatisfy(\.isASCII) && (isCapitals || isSmallWithDigits)
  }
}
