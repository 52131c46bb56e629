import AtRestModel
import AtRestSupport

extension Cookie {
  private static let shortestValue = 16
  private static let shortestBlandValue = 26
  /// Bot checks, load balancers and the steps of a sign-in set cookies for minutes. A session outlasts them.
  private static let shortestBlandLifetime = 2.0 * 3600
  private static let longestSession = 100.0 * 86400

  /// Cookies for these jobs are guarded as sessions are, and some are named like them.
  private static let otherJobs = [
    "csrf", "xsrf", "forgery", "verification", "nonce", "state", "consent", "captcha", "challenge", "clearance", "waf",
    "__cf", "abck", "bmsc", "incap", "datadome", "affinity", "route", "sticky", "balanc", "awsalb", "awselb", "bigip",
    "visit",
    "track", "analytic", "anon", "guest", "unauth", "device", "rollout", "experiment", "pref",
  ]
  private static let signInWords = ["auth", "login", "logged", "jwt", "remember", "sso", "identity"]

  /// Where the secret is in the cookie's value, and how firmly the cookie says that it is one. Nil if it signs nobody
  /// in, whoever set it.
  func secret(in value: Bytes) -> CompiledDetector.Secret? {
    let inner = value.unwrapped
    let text = inner.upTo(inner.skip(from: 0) { $0 > 0x20 && $0 < 0x7F && $0 != "\"" && $0 != "'" && $0 != "\\" })
    // Structured values come again, decoded.
    let isStructured = text[0] == "{" || text[0] == "[" || text.startsIgnoringCase(with: Bytes("%7B"))
    let isLink = text.starts(with: "http") || text[0] == "/" || text.starts(with: "%2F")
    guard text.count >= Self.shortestValue, !isStructured, !isLink, let claim = claim(holding: text),
      text.looksGenerated,
      let start = value.offset(of: text)
    else { return nil }
    return (start..<start + text.count, claim)
  }

  private func claim(holding value: Bytes) -> Claim? {
    let name = self.name.upTo(128).string.lowercased()
    guard !Self.otherJobs.contains(where: name.contains) else { return nil }
    let words = self.name.upTo(128).string.identifierWords
    let isUserID = name.hasSuffix("uid") && value.startsWithUUID
    let isSignIn = Self.signInWords.contains(where: name.contains) && !isUserID
    if isSignIn || (name.contains("token") && [.firm, .bare].contains(Claim(name: self.name))) { return .firm }
    if name.contains("sess") || words.contains(where: { $0.hasSuffix("sid") }) {
      // Analytics scripts keep "sessions" too. They cannot set HttpOnly, and they like an underscore or a UUID.
      let isScripts =
        (name.hasPrefix("_") && !name.hasPrefix("__") && !name.hasSuffix("_session")) || value.startsWithUUID
      return isHTTPOnly == true || !isScripts ? .firm : nil
    }
    guard isHTTPOnly == true else { return nil }
    if name.hasPrefix("__host-") || words.last == "user" || words.last == "account" { return .firm }
    // What identifies a device is short, or is meant to last for years.
    let isLikeSession = value.count >= 64 && lifetime.map { $0 <= Self.longestSession } ?? false
    let isIdentifier = (name.hasSuffix("id") && !isLikeSession) || value.startsWithUUID
    let isBrief = lifetime.map { $0 <= Self.shortestBlandLifetime } ?? false
    return isIdentifier || isBrief || value.count < Self.shortestBlandValue ? nil : .vague
  }
}
