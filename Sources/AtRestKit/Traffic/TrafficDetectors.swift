import AtRestMatching
import AtRestModel

/// The detectors that find credentials in traffic, and the kind of seed that each makes.
enum TrafficDetectors {
  /// The built-in detectors doubt a value that does not look the part, since a store has labels and settings under the
  /// same names. What a request calls a password is one, however it looks.
  private enum Lenient: String, CaseIterable {
    case sentPassword, sentKey, sentAuthorization, sentSession, namedToken, namedCookie, issuedSession

    var detector: Detector {
      let (keys, value) = expressions
      return Detector(id: rawValue, summary: "", severity: .medium, keys: keys, value: value)
    }

    private var expressions: (keys: String, value: String) {
      // Not a link, a path or a document, and not a single word.
      let opaque = #"(?!\w+://|/[a-z]+/|[{\[<])(?=.*\d|.{20})"#
      switch self {
      case .sentPassword:
        let others =
          #"^(?:user_?)?(?:pass|psw|passwort|senha|contrasena|mot_de_passe)$|(?:pass|recovery|backup)_?code$"#
        return (Self.keys(of: "password") + "|" + others, #"^(?!\{"|\d{4}-\d\d-\d\d)[^\r\n]{1,256}$"#)
      case .sentSession:
        // A UUID there is mostly for analytics.
        return (#"^x_session(?:_?id)?$"#, "^\(opaque)(?![0-9A-Fa-f]{8}-[0-9A-Fa-f]{4}-)[!-~]{16,}$")
      case .sentKey:
        return (Self.keys(of: "secret"), "^\(opaque)[!-~]{8,}$")
      case .sentAuthorization:
        return (Self.keys(of: "authorization-header"), #"^(?i:Bearer|Basic|Token) +([^\s",=]{8,}=*)$"#)
      case .namedToken:
        return (
          #"^(?!cookie_).*(?:access|refresh|renew|renewal|mfa|auth|session|bearer|(?<![^_])(?:id|api))_?token$"#,
          "^\(opaque)[!-~]{8,}$"
        )
      case .namedCookie:
        return (
          #"^cookie_(?:secure_|host_)?(?:connect_|php|j|asp_net_)?(?:sid|sess(?:ion)?(?:_?id)?|auth|token)$"#,
          "^\(opaque)[!-~]{10,}$"
        )
      case .issuedSession:
        return (#"^(?:x_)?(?:session(?:_?id)?|sid|token|client_token|access|refresh|ticket)$"#, "^\(opaque)[!-~]{16,}$")
      }
    }

    private static func keys(of id: String) -> String { Detector.builtIn.first { $0.id == id }?.keys ?? "" }
  }

  private static let kinds: [String: Seed.Kind] = [
    "password": .password, "passphrase": .password, "url-password": .password, Lenient.sentPassword.rawValue: .password,
    "pin": .pin,
    "secret": .key, "private-key": .key, "recovery-phrase": .key, "aws-access-key": .key, "azure-storage-key": .key,
    "payment-key": .key, Lenient.sentKey.rawValue: .key,
  ]

  /// Push tokens are looked for so that they are known under other names.
  static let all =
    Detector.builtIn.filter {
      ($0.category == .secret && $0.check != .card && $0.check != .iban && $0.id != Detector.passwordHashID)
        || $0.kind == .pushToken
    }
    + Lenient.allCases.map(\.detector)

  static func kind(foundBy detector: Detector) -> Seed.Kind { kinds[detector.id] ?? .token }

  /// Whether a detector's word counts at a place.
  static func applies(_ detector: Detector, at place: TokenPlace) -> Bool {
    switch Lenient(rawValue: detector.id) {
    case .sentPassword, .sentKey, .sentAuthorization, .sentSession:
      return !place.isInReply
    case .issuedSession:
      // Elsewhere such an id is mostly for analytics, or is a claim inside a token.
      return place.isInSignInReply && !place.sighting.trail.contains { $0.role == .encoding }
    case .namedToken, .namedCookie, nil:
      return true
    }
  }
}
