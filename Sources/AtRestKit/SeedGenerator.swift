import AtRestMatching
import AtRestModel
import AtRestSupport

extension Seed {
  /// Fresh test values that an app will accept, that are easy to type, and that nothing else holds by chance.
  public static func makeSet() -> [Seed] {
    while true {
      // Now and then a draw has a PIN such as 123456.
      let seeds = draw()
      if SeedWarnings.all(for: seeds).isEmpty { return seeds }
    }
  }

  /// The same, with an address and a number at which a sign-up code arrives.
  ///
  /// - Throws: `AuditError` if either is not valid.
  public static func makeSet(reaching contact: OwnContact) throws -> [Seed] {
    let own: [Kind: String?] = [
      .email: try contact.address(tag: word(5), mailboxAtDomain: mailbox()), .phone: try contact.number(),
    ]
    return makeSet().map { Seed(name: $0.name, value: own[$0.kind, default: nil] ?? $0.value, kind: $0.kind) }
  }

  private static func draw() -> [Seed] {
    [
      Seed(name: "password", value: "\(word(3).capitalizedFirst)-\(word(3))-\(digits(4))", kind: .password),
      Seed(name: "pin", value: digits(6), kind: .pin),
      Seed(name: "username", value: word(4) + digits(3), kind: .name),
      Seed(name: "email", value: "\(mailbox())@example.com", kind: .email),
      // One alphabetic word, because that is what a keyboard learns.
      Seed(name: "surname", value: word(5).capitalizedFirst, kind: .name),
      // Ofcom keeps 07700 900000 to 900999 for fiction, so no one is called.
      Seed(name: "phone", value: "+44 7700 900\(digits(3))", kind: .phone),
      Seed(name: "address", value: "\(digits(2)) \(word(4).capitalizedFirst) Street", kind: .address),
      Seed(name: "card", value: withCheckDigit("411111" + digits(9)), kind: .card),
      Seed(name: "note", value: word(6), kind: .other),
    ]
  }

  private static func mailbox() -> String { "\(word(3)).\(word(3))" }

  private static func word(_ syllables: Int) -> String {
    String(
      (0..<syllables).flatMap { _ in ["bdfgkmnprstvz".randomElement(), "aeiou".randomElement()].compactMap { $0 } })
  }

  /// Without a leading zero, which a spreadsheet or an integer column would drop.
  private static func digits(_ count: Int) -> String {
    (0..<count).map { String(Int.random(in: ($0 == 0 ? 1 : 0)...9)) }.joined()
  }

  private static func withCheckDigit(_ body: String) -> String {
    (0...9).map { body + String($0) }.first { $0.withBytes(\.passesLuhnCheck) } ?? body
  }
}
