import AtRestSupport

extension Bytes {
  /// Whether the digits, whatever stands between them, end in a correct Luhn check digit.
  package var passesLuhnCheck: Bool {
    let terms = filter(\.isDigit).reversed().enumerated().map { place, digit in
      let term = Int(digit.hexValue) * (1 + place % 2)
      return term / 10 + term % 10
    }
    return terms.reduce(0, +) % 10 == 0
  }
}
