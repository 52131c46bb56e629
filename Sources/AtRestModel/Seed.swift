/// A known value that the tester typed into the app.
public struct Seed: Sendable, Hashable {
  /// What reports call the value.
  public var name: String
  public var value: String
  public var kind: Kind
  /// What a token was before it was renewed, and other readings of it. These are looked for too, under the same name.
  public package(set) var earlierValues: [String] = []
  /// Whether it was read from a capture, and so perhaps never typed.
  package var isFromTraffic = false

  /// Makes a seed. Without a kind, one is guessed from the name.
  public init(name: String, value: String, kind: Kind? = nil) {
    self.name = name
    self.value = value
    self.kind = kind ?? Kind(guessedFrom: name)
  }

  /// Seeds with fewer characters than this match only a whole value or a whole word.
  package static let trustedLength = 8

  package var isShort: Bool { value.count < Self.trustedLength }

  /// A seed for each of its values, the latest first.
  package var variants: [Seed] {
    ([value] + earlierValues.reversed()).map { value in
      var variant = Seed(name: name, value: value, kind: kind)
      variant.isFromTraffic = isFromTraffic
      return variant
    }
  }
}

extension Seed {
  /// What sort of data a seed stands for. It sets the severity that a finding starts at.
  public enum Kind: String, Sendable, Codable, CaseIterable {
    case password, pin, key, card, health, token, id, email, phone, name, address, other

    package var baseSeverity: Severity {
      switch self {
      case .password, .pin, .key, .card, .health: .high
      case .token, .id, .other: .medium
      case .email, .phone, .name, .address: .low
      }
    }

    /// In order of precedence: `emailPassword` is a password, and `cardholderName` a name.
    private static let telltaleWords: [(Kind, Set<String>)] = [
      (.pin, ["pin", "passcode", "otp", "cvv", "cvc", "mpin"]),
      (.password, ["password", "passwd", "pass", "pwd", "pw", "passphrase", "secret"]),
      (.key, ["key", "apikey", "mnemonic"]),
      (.token, ["token", "jwt", "session", "cookie", "bearer"]),
      (.email, ["email", "mail"]),
      (.phone, ["phone", "telephone", "tel", "mobile", "msisdn", "cell"]),
      (.name, ["name", "username", "surname", "firstname", "lastname", "fullname", "nickname"]),
      (.card, ["card", "pan", "creditcard", "cardnumber", "cc"]),
      (.health, ["health", "diagnosis", "medication", "medical", "allergy"]),
      (.address, ["address", "street", "postcode", "zip", "city"]),
      (.id, ["id", "userid", "ssn", "iban", "account", "passport", "licence", "license"]),
    ]

    package init(guessedFrom name: String) {
      let words = Set(name.identifierWords)
      let lowercased = name.lowercased()
      // Covers names that run their words together, such as `newpassword`.
      let suffixes: [Kind] = [.password, .token, .email, .phone]
      self =
        Self.telltaleWords.first { !$1.isDisjoint(with: words) }?.0
        ?? suffixes.first { lowercased.hasSuffix($0.rawValue) } ?? .other
    }
  }
}
