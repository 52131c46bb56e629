import AtRestModel
import AtRestSupport
import Foundation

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
      return Self.segment(0, of: secret.string).contains("\"alg\"")
    case .random:
      let hasDigit = secret.contains { $0.isDigit }
      let capitals = secret.count { $0 != $0.lowercased }
      let isMixed = capitals * 4 >= secret.count && secret.count { $0.isLetter } - capitals >= secret.count / 4
      return Set(secret).count >= 8 && secret.contains { $0.isLetter } && (hasDigit || isMixed)
    }
  }

  /// When a JWT expires, in words, and whether it has.
  package static func expiry(ofJWT token: String, now: Date = Date()) -> (text: String, hasExpired: Bool) {
    let claims = try? JSONSerialization.jsonObject(with: Data(segment(1, of: token).utf8)) as? [String: Any]
    guard let seconds = (claims?["exp"] as? NSNumber)?.doubleValue, (0..<2e11).contains(seconds) else {
      return ("it states no expiry", false)
    }
    let date = Date(timeIntervalSince1970: seconds)
    let day = date.formatted(.iso8601.year().month().day())
    return date < now ? ("expired on \(day)", true) : ("valid until \(day)", false)
  }

  private static func segment(_ index: Int, of token: String) -> String {
    let buffer = ByteBuffer()
    String(token.split(separator: ".").dropFirst(index).first ?? "").withBytes { Base64.decode($0, into: buffer) }
    return withExtendedLifetime(buffer) { buffer.bytes.string }
  }
}
