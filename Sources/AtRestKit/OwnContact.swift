import AtRestModel

/// Where a sign-up code can reach the tester.
public struct OwnContact: Sendable {
  /// What an unquoted address may have before its `@`, besides letters and digits.
  private static let marksInAddress = ".!#$%&'*+/=?^_`{|}~-"
  private static let longestMailbox = 64

  /// An address that gets a fresh tag after a `+`, or `@domain` for a fresh name at a domain that takes them all.
  public var email: String?
  /// False to use `email` as it is, for an app or a mail service that refuses a `+`.
  public var tagsEmail: Bool
  public var phone: String?

  public init(email: String? = nil, tagsEmail: Bool = true, phone: String? = nil) {
    self.email = email
    self.tagsEmail = tagsEmail
    self.phone = phone
  }

  /// Nil without an `email`.
  func address(tag: String, mailboxAtDomain: String) throws -> String? {
    guard let email else { return nil }
    let halves = Self.retyped(email).split(separator: "@", omittingEmptySubsequences: false)
    guard halves.count == 2, Self.isDomain(halves[1]), halves[0].isEmpty || Self.isMailbox(halves[0]) else {
      throw AuditError(
        "the e-mail address is not valid; write it as me@corp.example, or @corp.example for a whole domain")
    }
    if halves[0].isEmpty { return "\(mailboxAtDomain)@\(halves[1])" }
    var mailbox = String(halves[0])
    // An old tag may sort the mail, so it stays. Not every service takes a second plus.
    if tagsEmail { mailbox += mailbox.hasSuffix("+") ? tag : (mailbox.contains("+") ? "-" : "+") + tag }
    guard mailbox.utf8.count <= Self.longestMailbox else {
      throw AuditError(
        "the e-mail address would have over \(Self.longestMailbox) characters before its @; give a shorter one")
    }
    return "\(mailbox)@\(halves[1])"
  }

  /// Nil without a `phone`.
  func number() throws -> String? {
    guard let number = phone.map(Self.retyped) else { return nil }
    let isNumber = number.wholeMatch(of: /\(?\+?[0-9 ().\/-]*[0-9]/) != nil
    guard isNumber, (7...15).contains(number.count(where: \.isNumber)) else {
      throw AuditError("the phone number is not valid; write its 7 to 15 digits as in +44 7700 900123")
    }
    return number
  }

  /// An address book's copy has invisible marks, and spaces and hyphens that no keyboard types.
  private static func retyped(_ text: String) -> String {
    let scalars = text.unicodeScalars.filter { $0.properties.generalCategory != .format }
    let plain = String(scalars).split(whereSeparator: \.isWhitespace).joined(separator: " ")
    return plain.replacing(/[\u{2010}-\u{2013}]/, with: "-")
  }

  private static func isMailbox(_ text: Substring) -> Bool {
    let hasBadDot = text.split(separator: ".", omittingEmptySubsequences: false).contains("")
    return !hasBadDot && !text.hasPrefix("'") && !text.hasPrefix("+")
      && text.allSatisfy { $0.isLetter || $0.isNumber || marksInAddress.contains($0) }
  }

  private static func isDomain(_ text: Substring) -> Bool {
    let labels = text.split(separator: ".", omittingEmptySubsequences: false)
    return labels.count >= 2
      && labels.allSatisfy { !$0.isEmpty && $0.allSatisfy { $0.isLetter || $0.isNumber || $0 == "-" } }
  }
}
