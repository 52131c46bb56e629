import AtRestModel

/// What sort of thing a finding's value is, in the words of an issue.
package struct ValueContent: Sendable {
  enum Class: Sendable {
    case credential, card, personal, other
  }

  /// For a list: "bearer token".
  package let name: String
  /// For a title: "a bearer token".
  let subject: String
  let `class`: Class
  let impact: String

  private static let signsIn = "Whoever reads it can act as the user until it expires or is revoked."
  private static let opensService = "Whoever reads it can use the service behind it, at its owner's cost."
  private static let opensData = "Whoever reads it can decrypt, sign or unlock whatever it protects."
  private static let identifies = "It identifies the user, and helps a fraudster to pose as them or as the company."
  private static let pays = "It can be used for payment fraud."
  private static let reused = "Whoever reads it can sign in as the user, here and wherever they have used it again."
  private static let unlocks = "Whoever reads it can pass the check that it guards, here and wherever it is used again."
  private static let emptiesWallet = "Whoever reads it can take over the wallet or account, and it cannot be revoked."

  private init(_ article: String, _ name: String, _ class: Class, _ impact: String) {
    self.name = name
    subject = article.isEmpty ? name : "\(article) \(name)"
    self.class = `class`
    self.impact = impact
  }

  fileprivate init(seed: String, kind: Seed.Kind) {
    self =
      switch kind {
      case .password: Self("the", "password", .credential, Self.reused)
      case .pin: Self("the", "PIN", .credential, Self.unlocks)
      case .key: Self("a", "key", .credential, Self.opensData)
      case .token: Self("a", "token", .credential, Self.signsIn)
      case .card: Self("the", "card number", .card, Self.pays)
      case .health: Self("", "health data", .personal, "It discloses the user's health, and cannot be taken back.")
      case .id: Self("an", "account or identity number", .personal, Self.identifies)
      case .email: Self("the", "e-mail address", .personal, Self.identifies)
      case .phone: Self("the", "phone number", .personal, Self.identifies)
      case .name: Self("the", "user's name", .personal, Self.identifies)
      case .address: Self("the", "address", .personal, "It shows where the user lives.")
      case .other: Self("the", "value '\(seed)'", .personal, "It discloses what the user entered into the app.")
      }
  }

  fileprivate init(rule: String) {
    self =
      Self.byRule[rule]
      ?? Self("a", "match of '\(rule)'", .other, "It discloses a value that the audit was set up to look for.")
  }

  fileprivate static let securityCode = Self("a", "card's security code", .card, pays)

  static let byRule: [String: ValueContent] = [
    "private-key": Self("a", "private key", .credential, opensData),
    "jwt": Self("a", "JSON Web Token", .credential, signsIn),
    "aws-access-key": Self("an", "AWS access key", .credential, opensService),
    "azure-storage-key": Self("an", "Azure storage key", .credential, opensService),
    "google-oauth-secret": Self("a", "Google OAuth secret", .credential, opensService),
    "payment-key": Self("a", "payment provider's key", .credential, opensService),
    "service-token": Self("a", "service's token", .credential, opensService),
    "slack-webhook": Self("a", "Slack webhook", .credential, "Whoever reads it can post to that Slack channel."),
    "url-password": Self("a", "password in a URL", .credential, "Whoever reads it can sign in to that server."),
    "authorization-header": Self("an", "authorization token", .credential, signsIn),
    "password-hash": Self(
      "a", "password or PIN", .credential, "Whoever reads the hash can test guesses against it offline."),
    "card-number": Self("a", "card number", .card, pays),
    "iban": Self("a", "bank account number", .personal, pays),
    "firebase-database": Self("a", "Firebase database's address", .other, "Loose rules would open its data to anyone."),
    "password": Self("a", "password", .credential, reused),
    "passphrase": Self("a", "passphrase", .credential, opensData),
    "recovery-phrase": Self("a", "recovery phrase", .credential, emptiesWallet),
    "pin": Self("a", "PIN", .credential, unlocks),
    "session-cookie": Self("a", "session cookie", .credential, signsIn),
    "token": Self("a", "token", .credential, signsIn),
    "uuid-token": Self("a", "token", .credential, signsIn),
    "secret": Self("a", "secret or key", .credential, opensData),
    "email-address": Self("an", "e-mail address", .personal, "It may be the user's, or a contact's."),
    "phone-number": Self("a", "phone number", .personal, "It may be the user's, or a contact's."),
    "location": Self("a", "location", .personal, "It may show where the user has been."),
    "push-token": Self(
      "a", "push token", .other, "It identifies this install, and is of no use without the server's key."),
    Rule.otherToken.id: Self("a", "token that seems harmless", .other, "It seems to sign nobody in."),
    Rule.keyBesideData.id: Self(
      "an", "encryption key", .credential, "Whoever copies the app's files can decrypt the data with it."),
    Rule.keyInBundle.id: Self(
      "an", "encryption key", .credential,
      "Anyone who downloads the app can take it out, and decrypt the files of any user that they get hold of."),
    Rule.keyFromPIN.id: Self(
      "a", "key made from the PIN", .credential,
      "Whoever copies the file can try every PIN offline, and so learns both the data and the PIN."),
    Rule.snapshot.id: Self("a", "snapshot", .other, "It discloses whatever was on the screen."),
    Rule.keychainAlways.id: Self("an", "item", .other, "The phone's passcode does not protect it."),
    Rule.keychainMigrates.id: Self("an", "item", .other, "It also works on a phone that is restored from a backup."),
    Rule.keychainPassword.id: Self("the", "password", .credential, reused),
    Rule.keychainLeftBehind.id: Self(
      "an", "item", .other, "Whoever has the phone next may still get into the account."),
  ]
}

extension Finding {
  package var content: ValueContent {
    let words = isPIN ? (seed ?? trail.last?.at ?? "").identifierWords : []
    if words.contains(where: ["cvv", "cvc", "cvv2", "cvc2", "csc"].contains) { return .securityCode }
    return seed.map { ValueContent(seed: $0, kind: kind ?? .other) } ?? ValueContent(rule: rule)
  }

  var isPIN: Bool { kind == .pin || rule == "pin" }

  /// What someone who reads it can do with it.
  var impact: String {
    if isProperlyEncrypted { return "None, as long as its key stays secret." }
    if concerns.contains(.appBundle) && rule != Rule.keyInBundle.id {
      return "Anyone who downloads the app can use it."
    }
    if concerns.contains(.saltedHash) && !isPIN { return "Whoever reads the hash can test guesses against it offline." }
    return content.impact
  }

  /// Whether its rule is about a keychain item or a file, rather than about a value in it.
  var isAboutPlace: Bool { Rule.builtIn.contains { $0.id == rule && $0 != .storedValue && $0 != .otherToken } }
}

extension [Finding] {
  /// What is where. The findings are of one issue, worst first.
  var title: String {
    let worst = self[0]
    let telling = filter { $0.severity > .info || worst.severity == .info }
    let isOfOneSort = Set(telling.map(\.content.name)).count == 1
    if isOfOneSort && worst.isAboutPlace { return worst.title }
    let isLeft = worst.concerns.contains(.signedOut) && worst.state == .live
    let (subject, isPlural) = isOfOneSort ? (telling.subjectOfOneSort, false) : telling.subjectOfSeveralSorts
    let isPast = telling.allSatisfy { $0.concerns.contains(.transient) }
    let verb = isPast ? (isPlural ? "were" : "was") + " for a time" : (isPlural ? "are" : "is")
    let sentence = "\(subject) \(verb) \(worst.whereabouts)"
    return isLeft ? "After sign-out, \(sentence)" : sentence.capitalizedFirst
  }

  private var subjectOfOneSort: String {
    let content = self[0].content
    let isCountable = content.subject != content.name && !content.subject.hasPrefix("the ")
    return isCountable && distinctValues > 1 ? "more than one \(content.name)" : content.subject
  }

  private var subjectOfSeveralSorts: (text: String, isPlural: Bool) {
    let classes = Set(map(\.content.class))
    switch (classes.contains(.credential), classes.contains(.personal) || classes.contains(.card)) {
    case (true, true): return ("credentials and personal data", true)
    case (true, false): return ("credentials", true)
    case (false, true): return ("personal data", false)
    case (false, false): return ("several values", true)
    }
  }
}
