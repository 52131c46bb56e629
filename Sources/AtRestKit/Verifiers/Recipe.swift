import AtRestSupport

/// How an app makes a verifier from a value and a salt.
struct Recipe: Hashable {
  enum Method: Hashable {
    case saltFirst(separator: String)
    case saltLast(separator: String)
    case hmac
    case pbkdf2(rounds: Int)

    static let usual: [Method] = [.saltFirst(separator: ""), .saltLast(separator: ""), .hmac]
    static let rarer: [Method] = [.saltFirst(separator: ":"), .saltLast(separator: ":")]
  }

  /// What a location can end in.
  static let stepNames = Set(
    Digest.verifying.flatMap { function in
      (Method.usual + [.pbkdf2(rounds: 1)]).map { Recipe(method: $0, function: function).stepName }
    })

  let method: Method
  let function: Digest

  var stepName: String {
    switch method {
    case .saltFirst, .saltLast: "salted \(function.rawValue)"
    case .hmac: "HMAC-\(function.rawValue)"
    case .pbkdf2: "PBKDF2"
    }
  }

  /// Enough for a tester to do it again by hand.
  var description: String {
    switch method {
    case .saltFirst(let separator): "\(function.rawValue) of salt + \(Self.term(separator))value"
    case .saltLast(let separator): "\(function.rawValue) of value + \(Self.term(separator))salt"
    case .hmac: "\(stepName) with the salt as key"
    case .pbkdf2(let rounds): "PBKDF2 with \(function.rawValue) and \(rounds) \(rounds == 1 ? "round" : "rounds")"
    }
  }

  var isSlow: Bool { if case .pbkdf2 = method { true } else { false } }

  /// In hashes of a short text, or for PBKDF2 in rounds of SHA-256.
  var cost: Int {
    switch method {
    case .saltFirst, .saltLast: 1
    case .hmac: 3
    case .pbkdf2(let rounds): (function == .sha512 ? 2 * rounds : rounds) + 10
    }
  }

  func makes(_ digest: [UInt8], from value: [UInt8], salt: [UInt8]) -> Bool {
    switch method {
    case .saltFirst(let separator): (salt + separator.utf8 + value).withBytes(function.hash) == digest
    case .saltLast(let separator): (value + separator.utf8 + salt).withBytes(function.hash) == digest
    case .hmac: value.withBytes { function.hmac($0, key: salt) } == digest
    case .pbkdf2(let rounds):
      // Each further block would cost as much again, and the first is proof enough.
      digest.starts(
        with: function.deriveKey(
          from: value, salt: salt, iterations: rounds, length: min(digest.count, function.outputLength)))
    }
  }

  private static func term(_ separator: String) -> String { separator.isEmpty ? "" : "\"\(separator)\" + " }
}
