import AtRestMatching
import AtRestModel
import AtRestReading

/// What the place of a detected token says about its job. It goes only by what all of a sighting's copies share.
struct TokenPlace {
  /// Jobs that tokens do besides signing in, with the words that give each away.
  private static let otherJobs: [(job: String, words: Set<String>)] = [
    ("guarding forms", ["csrf", "xsrf"]),
    ("push notifications", ["push", "apns", "fcm", "gcm", "voip", "notification", "notifications"]),
    (
      "telling people from bots",
      [
        "captcha", "recaptcha", "hcaptcha", "turnstile", "arkose", "px", "waf", "attest", "attestation", "appcheck",
        "integrity",
      ]
    ),
    (
      "analytics or advertising",
      ["ad", "ads", "analytics", "attribution", "tracking", "telemetry", "metrics", "collector", "impression"]
    ),
  ]
  /// Around a token that has no name of its own, these say that it stands for a thing.
  private static let things: Set = [
    "device", "devices", "page", "paging", "pagination", "cursor", "sync", "upload", "share", "invite", "image",
    "photo",
    "video", "media", "url", "link", "href", "src", "receipt", "config", "configuration", "experiment",
  ]

  private static let signInWords = [
    "login", "sign", "auth", "session", "token", "regist", "verif", "user", "account", "cred",
  ]
  private static let codeEndings = [".js", ".mjs", ".jsbundle", ".hbc", ".map", ".ts", ".css"]

  let sighting: Sighting
  let path: String
  /// The SDK whose server it was sent to or came from.
  let server: ThirdParty?
  private let keys: [String]

  init(of sighting: Sighting, at path: String) {
    self.sighting = sighting
    self.path = path
    server = sighting.trail.host.flatMap(ThirdParty.serving).flatMap { $0.signsUsersIn ? nil : $0 }
    keys = sighting.trail.filter { $0.role == .key }.flatMap { [$0.name] + ($0.noteIdentifiesPlace ? [$0.note] : []) }
  }

  /// The host that it was sent to or that set it.
  var host: String? {
    guard let domain = sighting.cookie?.domain, !domain.isEmpty else { return sighting.trail.host }
    return String(domain.lowercased().trimmingPrefix("."))
  }

  var isInRequestBody: Bool { isIn("request body") }

  /// Whether the app proved who it is with it: it is all of a request's header, or follows the header's scheme.
  var isPresented: Bool {
    let isWhole = sighting.trail.last { $0.role != .index }?.role == .key || keys.last?.lowercased() == "authorization"
    return isIn("request header") && isWhole && sighting.cookie == nil
  }

  /// The job that its own name gives it, or for a token without one, the keys above it and the URL.
  var otherJob: String? {
    let words = sighting.claim == .firm ? Set(keys.last?.identifierWords ?? []) : surroundingWords
    return Self.otherJobs.first { !$0.words.isDisjoint(with: words) }?.job
  }

  /// Whether it is in a reply that has nothing to do with signing in.
  var isInOtherReply: Bool {
    let words = (keys.dropLast() + urlParts.dropFirst()).flatMap(\.identifierWords)
    return isIn("response body")
      && !words.contains { word in word == "me" || Self.signInWords.contains(where: word.contains) }
  }

  var isInSourceCode: Bool {
    let name = (urlParts.last ?? path).lowercased()
    return !isIn("request header") && !isIn("URL")
      && Self.codeEndings.contains(where: name.replacing(".gz", with: "").hasSuffix)
  }

  var standsForThing: Bool { !Self.things.isDisjoint(with: surroundingWords) }

  /// An SDK that keeps it in its own files or under its own key, or that a header names together with its host.
  func sdk(beside maker: Maker) -> String? {
    if let owner = ThirdParty.owning(path: path, trail: sighting.trail), !owner.signsUsersIn { return owner.name }
    let joined = keys.joined().lowercased()
    if let named = ThirdParty.all.first(where: { joined.contains($0.name.lowercased()) && !$0.signsUsersIn }) {
      return named.name
    }
    if let host, maker.isKnown, !maker.owns(host: host), !isPresented || joined.contains(Maker.mainLabel(of: host)) {
      return sighting.claim == .bare ? nil : Maker.mainLabel(of: host)
    }
    return maker.stranger(in: path.pathParts + keys)
  }

  /// Whether its name has the app's in it, as `harbourToken` has.
  func isNamed(after maker: Maker) -> Bool { keys.last?.identifierWords.contains(where: maker.owns(label:)) ?? false }

  private var surroundingWords: Set<String> { Set((keys + urlParts.dropFirst()).flatMap(\.identifierWords)) }

  /// The host, and the parts of the path.
  private var urlParts: [String] {
    let url = sighting.trail.first { $0.role == .url }?.name.prefix { $0 != "?" } ?? ""
    return Array(String(url).pathParts.dropFirst())
  }

  private func isIn(_ part: String) -> Bool { sighting.trail.contains { $0.role == .part && $0.name == part } }
}
