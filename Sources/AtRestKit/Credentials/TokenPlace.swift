import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport

/// What the place of a detected token says about its job. It goes only by what all of a sighting's copies share.
struct TokenPlace {
  private static let signInWords = ["login", "signin", "signup", "auth", "session", "otp"]
  private static let accountWords = ["sign", "token", "regist", "verif", "user", "account", "cred"]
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

  var isInExchange: Bool { !urlParts.isEmpty }
  var isInReply: Bool { isIn("response body") || isIn("response header") }
  var isInRequestBody: Bool { isIn("request body") }

  /// Whether the app proved who it is with it: it is all of a request's header, or follows the header's scheme.
  var isPresented: Bool {
    let isWhole = sighting.trail.last { $0.role != .index }?.role == .key || keys.last?.lowercased() == "authorization"
    return isIn("request header") && isWhole && sighting.cookie == nil
  }

  /// The job that its own name gives it, or for a token without one, the keys above it and the URL.
  var otherJob: String? {
    TokenJob.other(namedIn: sighting.claim == .firm ? ownWords : surroundingWords)
  }

  /// Whether it is in a reply that has nothing to do with the user's account.
  var isInOtherReply: Bool {
    isIn("response body") && !isUnder(Self.signInWords + Self.accountWords) && urlParts.last != "me"
  }

  var isInSignInReply: Bool { isInReply && isUnder(Self.signInWords) }

  var isInSourceCode: Bool {
    let name = (urlParts.last ?? path).lowercased()
    return !isIn("request header") && !isIn("URL")
      && Self.codeEndings.contains(where: name.replacing(".gz", with: "").hasSuffix)
  }

  var standsForThing: Bool { TokenJob.namesThing(isUnder(Self.signInWords) ? ownWords : surroundingWords) }

  /// An SDK that keeps it in its own files or under its own key, or that a header names together with its host.
  /// The answer is never cut from the input, since a piece of a seed could not be masked.
  func sdk(beside maker: Maker) -> String? {
    if let owner = ThirdParty.owning(path: path, trail: sighting.trail), !owner.signsUsersIn { return owner.name }
    let joined = keys.joined().lowercased()
    if let named = ThirdParty.all.first(where: { joined.contains($0.name.lowercased()) && !$0.signsUsersIn }) {
      return named.name
    }
    if let host, maker.isKnown, !maker.owns(host: host), !isPresented || joined.contains(Maker.mainLabel(of: host)) {
      return sighting.claim == .bare ? nil : "another maker's service"
    }
    return (path.pathParts + keys).contains(where: maker.isStranger) ? "another maker's SDK" : nil
  }

  /// Whether its name has the app's in it, as `harbourToken` has.
  func isNamed(after maker: Maker) -> Bool { ownWords.contains(where: maker.owns(label:)) }

  private func isUnder(_ pieces: [String]) -> Bool {
    let words = (keys.dropLast() + urlParts.dropFirst()).flatMap(\.identifierWords)
    return words.contains { word in pieces.contains(where: word.contains) }
  }

  private var ownWords: [String] { keys.last?.identifierWords ?? [] }
  private var surroundingWords: [String] { (keys + urlParts.dropFirst()).flatMap(\.identifierWords) }

  /// The host, and the parts of the path.
  private var urlParts: [String] {
    let url = sighting.trail.first { $0.role == .url }?.name.prefix { $0 != "?" } ?? ""
    return Array(String(url).pathParts.dropFirst())
  }

  private func isIn(_ part: String) -> Bool { sighting.trail.contains { $0.role == .part && $0.name == part } }
}
