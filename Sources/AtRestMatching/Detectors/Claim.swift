import AtRestModel
import AtRestSupport

/// How firmly a match says by itself, through its form, its name and the text around it, that it is a credential.
/// Where it lies decides the rest.
package enum Claim: Sendable {
  /// Its form or its name says that it signs someone in: a JWT, `refresh_token`, a cookie called `session`.
  case firm
  /// It is only called `token` or `secret`.
  case bare
  /// It is called an API key, which may be the user's or one that every copy of the app has.
  case apiKey
  /// Its name says neither, as `dockToken` does, or it is a guarded cookie with a bland name.
  case vague
  /// Its name in free text is that of another job, or is vague and in a query.
  case otherJob
  /// A cookie that is named like a session, but looks like a script's or a visitor's.
  case unlikelySession
  case inSourceCode
  /// It opens one file, as in the link to a picture.
  case inFileLink

  private static let grants: Set = [
    "access", "refresh", "auth", "oauth", "authentication", "authorization", "session", "bearer", "id", "identity",
    "login", "signin", "sso", "jwt", "user", "account", "member", "customer", "security", "remember", "me", "master",
    "private", "personal", "secret", "renewal",
  ]
  /// Words that programmers put before a name without changing its meaning.
  private static let padding: Set = [
    "k", "x", "z", "m", "my", "the", "current", "saved", "stored", "cached", "last", "new", "key", "pref", "prefs",
    "secure", "server",
  ]
  /// Pieces of JavaScript that no log or sentence has.
  private static let codeMarks: [StaticString] = [
    "function(", "function (", ")=>", "=>{", ":!0", ":!1", "void 0", "return{", "module.exports", "&&(",
  ]
  private static let reachOfCode = 120
  private static let signedMarks: [StaticString] = [
    "-Signature=", "&Signature=", "AWSAccessKeyId=", "alt=media&token=",
  ]
  private static let pages: [StaticString] = ["json", "xml", "php", "asp", "aspx", "jsp", "do", "html"]
  private static let reachOfLink = 1024

  /// For the name that a token or a key is stored under.
  init(name: Bytes) {
    // What comes before the last dot or colon only says whose setting it is.
    let own = name.from(name.skipBack(from: name.count) { !Bytes(".:/@ ").contains($0) })
    // Core Data's columns have no breaks, and neither have some headers.
    let words = own.string.identifierWords.flatMap(Self.split)
    guard let noun = words.lastIndex(where: { $0 == "token" || $0 == "secret" || $0 == "api" }) else {
      let joined = words.joined()
      self = joined.hasSuffix("accesskey") || joined.hasSuffix("subscriptionkey") ? .vague : .firm
      return
    }
    let qualifier = words[..<noun].last { !Self.padding.contains($0) }
    switch (qualifier, words[noun]) {
    case (nil, "api"): self = .apiKey
    case (nil, "secret"): self = words.last == "key" ? .firm : .bare
    case (_, "secret"): self = .firm
    case (nil, _), ("api", _): self = .bare
    case (let qualifier?, _):
      self = Self.grants.contains { $0 == qualifier || ($0.count >= 4 && qualifier.hasSuffix($0)) } ? .firm : .vague
    }
  }

  private static func split(_ word: String) -> [String] {
    guard let noun = ["token", "secret", "apikey"].first(where: word.hasSuffix) else { return [word] }
    let start = String(word.dropLast(noun.count))
    let qualifier = start.hasPrefix("z") && start.count > 1 ? String(start.dropFirst()) : start
    return (qualifier.isEmpty ? [] : [qualifier]) + (noun == "apikey" ? ["api", "key"] : [noun])
  }

  /// For a token that is known by its form.
  init(ofFormAt secret: Range<Int>, in text: Bytes) {
    let name = text[secret.lowerBound - 1] == "=" ? text.nameAssigned(before: secret.lowerBound) : nil
    let isNamed = name.map { $0.endsIgnoringCase(with: "token") && Claim(name: $0) == .firm } ?? true
    let isLink = !isNamed && Self.opensOneFile(secret, in: text, isNamed: false)
    self = isLink && !WebToken(text.slice(secret.lowerBound, secret.upperBound).string).namesUser ? .inFileLink : .firm
  }

  /// What the free text around `name=value` makes of the claim.
  func inText(_ text: Bytes, at secret: Range<Int>, named name: Bytes, isKey: Bool) -> Claim {
    // A secret that is built into the app is still a secret.
    if isKey && self == .firm { return self }
    let before = text.slice(secret.lowerBound - Self.reachOfCode, secret.lowerBound)
    let after = text.slice(secret.upperBound, secret.upperBound + Self.reachOfCode)
    let lineBefore = before.from(before.skipBack(from: before.count) { $0 != "\n" })
    let lineAfter = after.upTo(after.firstIndex(of: 0x0A) ?? after.count)
    if lineBefore.declaresObject || lineBefore.has(anyOf: Self.codeMarks) || lineAfter.has(anyOf: Self.codeMarks) {
      return .inSourceCode
    }
    if Self.opensOneFile(secret, in: text, isNamed: self == .firm) { return .inFileLink }
    guard self == .vague else { return self }
    // All such names in one text are one place, so they cannot be told apart later.
    let words = name.string.identifierWords
    let isInQuery = Bytes("?&").contains(text[secret.lowerBound - name.count - 2])
    return isInQuery || TokenJob.other(namedIn: words) != nil || TokenJob.namesThing(words) ? .otherJob : .vague
  }

  /// Whether the secret is in the query of a link that a storage service has signed, or, if it is not named as a user's,
  /// of any link to a file.
  private static func opensOneFile(_ secret: Range<Int>, in text: Bytes, isNamed: Bool) -> Bool {
    let isInURL = { (byte: UInt8) in byte > 0x20 && byte != "\"" && byte != "'" }
    let before = text.slice(secret.lowerBound - reachOfLink, secret.lowerBound)
    let after = text.slice(secret.upperBound, secret.upperBound + reachOfLink)
    let start = before.from(before.skipBack(from: before.count, while: isInURL))
    guard let query = start.firstIndex(of: UInt8(ascii: "?")) else { return false }
    if start.has(anyOf: signedMarks) || after.upTo(after.skip(from: 0, while: isInURL)).has(anyOf: signedMarks) {
      return true
    }
    let path = start.upTo(query)
    let ending = path.skipBack(from: path.count, while: \.isAlphanumeric)
    let isFile = path[ending - 1] == "." && (2...4).contains(path.count - ending) && !path.from(ending).isOne(of: pages)
    return !isNamed && isFile && path.occurrences(of: UInt8(ascii: "/")) > 2
  }
}

extension Bytes {
  /// Whether it has the like of `var a = {`.
  fileprivate var declaresObject: Bool {
    [Bytes("var "), Bytes("const "), Bytes("let ")].contains { keyword in
      guard let start = firstIndex(of: keyword) else { return false }
      let endOfName = skip(from: start + keyword.count) { $0.isAlphanumeric || $0 == "_" || $0 == "$" }
      let sign = skip(from: endOfName) { $0 == " " }
      return self[sign] == "=" && self[skip(from: sign + 1) { $0 == " " }] == "{"
    }
  }
}
