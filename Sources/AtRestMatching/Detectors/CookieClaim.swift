import AtRestModel
import AtRestSupport

extension Cookie {
  private static let shortestValue = 16
  private static let shortestBlandValue = 26
  private static let longValue = 64
  /// Bot checks, load balancers and the steps of a sign-in set cookies for minutes. A session outlasts them.
  private static let shortestBlandLifetime = 2.0 * 3600
  private static let longestSession = 100.0 * 86400

  /// Cookies for these jobs are guarded as sessions are. No ordinary word holds one of these pieces.
  private static let otherJobs = [
    "csrf", "xsrf", "forgery", "requestverification", "consent", "captcha", "clearance", "_cf", "abck", "bmsc",
    "incap_",
    "datadome", "affinity", "awsalb", "awselb", "bigip",
  ]
  private static let otherWords: Set = [
    "state", "nonce", "challenge", "waf", "route", "sticky", "visit", "visitor", "tracking", "analytics", "anon",
    "anonymous", "guest", "unauth", "rollout", "experiment", "pref", "prefs", "preferences", "redirect",
  ]
  /// These say so only of an HttpOnly cookie, since scripts note when and how someone signed in.
  private static let signInWords: Set = ["login", "logged", "remember", "sso", "identity", "user", "account"]

  /// Where the secret is in the cookie's value, and how firmly the cookie says that it is one. Nil if nothing suggests a
  /// session, whoever set it.
  func secret(in value: Bytes) -> CompiledDetector.Secret? {
    let inner = value.unwrapped
    // In a log, the line goes on after the last cookie.
    let word = inner.upTo(inner.skip(from: 0) { $0 > 0x20 && $0 < 0x7F })
    let text = word.upTo(word.skipBack(from: word.count, while: Bytes("\"',)]").contains))
    let isDate = !text.startsWithUUID && text.lengthOfUUIDOrDate != nil
    guard text.count >= Self.shortestValue, !isDate, !text.starts(with: "http"), let claim = claim(holding: text),
      text.looksGenerated, let start = value.offset(of: text)
    else { return nil }
    return (start..<start + text.count, claim)
  }

  private func claim(holding value: Bytes) -> Claim? {
    let name = self.name.upTo(128).string.lowercased()
    guard !Self.otherJobs.contains(where: name.contains) else { return nil }
    let words = self.name.upTo(128).string.identifierWords
    let hasOtherJob = words.contains(where: Self.otherWords.contains)
    let isAuth = words.contains {
      $0 == "jwt" || ($0.contains("auth") && (!$0.contains("author") || $0.contains("authoriz")))
    }
    if isAuth || (name.contains("token") && [.firm, .bare].contains(Claim(name: self.name))) {
      return hasOtherJob ? .unlikelySession : .firm
    }
    if words.contains(where: { $0.hasSuffix("sid") || $0.hasPrefix("sess") || $0.hasSuffix("sess") })
      || name.contains("session") || name.contains("sessid")
    {
      return hasOtherJob || isLikeScripts(name: name, words: words, value: value) ? .unlikelySession : .firm
    }
    return hasOtherJob ? nil : claim(ofBlandName: name, words: words, holding: value)
  }

  /// Analytics scripts keep "sessions" too. They cannot set HttpOnly, and they like an underscore, a long name or a UUID.
  private func isLikeScripts(name: String, words: [String], value: Bytes) -> Bool {
    guard isHTTPOnly != true else { return false }
    let hasTheirPrefix = name.hasPrefix("_") && !name.hasPrefix("__") && !name.hasSuffix("_session")
    guard isHTTPOnly == false else { return hasTheirPrefix || words.count > 4 }
    let plainWords = ["secure", "host", "session", "id"]
    let isPlainlyNamed = words.count == 1 || words.allSatisfy { plainWords.contains($0) || $0.hasSuffix("sid") }
    return hasTheirPrefix || !isPlainlyNamed || value.startsWithUUID
  }

  private func claim(ofBlandName name: String, words: [String], holding value: Bytes) -> Claim? {
    let isUserID = name.hasSuffix("id") && value.startsWithUUID
    let isSignIn = words.contains(where: Self.signInWords.contains) && !isUserID
    guard isHTTPOnly != false, !words.contains("device") else { return nil }
    if name.hasPrefix("__host-") || (isSignIn && (isHTTPOnly == true || words.first == "remember")) { return .firm }
    // A request shows no flags, so the value alone has to stand out.
    guard isHTTPOnly == true || (value.count >= Self.longValue && !name.hasPrefix("_")) else { return nil }
    // Structured values come again, decoded.
    guard value[0] != "{", !value.startsIgnoringCase(with: Bytes("%7B")) else { return nil }
    // What identifies a device is short, or is meant to last for years.
    let isLikeSession = value.count >= Self.longValue && lifetime ?? 0 <= Self.longestSession
    let isIdentifier = (name.hasSuffix("id") && !isLikeSession) || value.startsWithUUID
    let isBrief = lifetime.map { $0 <= Self.shortestBlandLifetime } ?? false
    return isIdentifier || isBrief || value.count < Self.shortestBlandValue ? nil : .vague
  }
}
