/// A description of a kind of secret that nobody seeded. It can look in three ways: near an anchor, under a key's name,
/// or at every value of some shape. Expressions are PCRE2's.
public struct Detector: Sendable, Hashable {
  public enum Category: String, Sendable, CaseIterable {
    case secret
    /// Counted per place, and never above `info`.
    case personal
    /// Not secret, so reports show it: something for the tester to follow up.
    case lead
  }

  /// A test that an expression cannot make.
  public enum Check: String, Sendable, CaseIterable {
    case card, iban, jwt
    /// It has the variety of characters that a generated token has.
    case random
  }

  /// A quick test of any short text, for what has no anchor and no telling name.
  package enum Shape: Sendable {
    case holdsAtSign
    case startsWithCountryAndDigits
    case smallWords
  }

  /// What a built-in detector looks for, where that takes more than its expressions to decide.
  package enum Kind: Sendable {
    /// A token that may or may not sign anybody in.
    case token
    /// A token, or the raw bytes of a key.
    case key
    case cookie
    case password
    case recoveryPhrase
    case pushToken
    case address
  }

  /// A value, and the name that it is stored under.
  public struct Example: Sendable, Hashable, ExpressibleByStringInterpolation {
    public var key: String?
    public var value: String

    public init(_ key: String?, _ value: String) {
      self.key = key
      self.value = value
    }

    public init(stringLiteral value: String) { self.init(nil, value) }
  }

  /// The rule of its findings.
  public var id: String
  public var summary: String
  public var severity: Severity
  public var category: Category
  /// Literal text, in any case, that every match of `pattern` holds. Without a pattern they are words of `keys`, and
  /// find `name=value` in free text.
  public var anchors: [String]
  /// What to look for near an anchor. Its first group, if it has one, is the secret.
  public var pattern: String?
  /// What a value's name must match, as lowercase words joined by `_`: `userPIN` is `user_pin`.
  public var keys: String?
  /// What a value under such a name must match.
  public var value: String?
  public var check: Check?
  package var shape: Shape?
  package var kind: Kind?
  public var examples: [Example]
  public var counterexamples: [Example]

  public init(
    id: String, summary: String, severity: Severity, category: Category = .secret, anchors: [String] = [],
    pattern: String? = nil, keys: String? = nil, value: String? = nil, check: Check? = nil, examples: [Example] = [],
    counterexamples: [Example] = []
  ) {
    self.id = id
    self.summary = summary
    self.severity = category == .secret ? severity : .info
    self.category = category
    self.anchors = anchors
    self.pattern = pattern
    self.keys = keys
    self.value = value
    self.check = check
    self.examples = examples
    self.counterexamples = counterexamples
  }

  public var rule: Rule { Rule(id: id, severity: severity, summary: summary) }

  package func with(_ shape: Shape) -> Detector {
    var detector = self
    detector.shape = shape
    return detector
  }

  package func finding(_ kind: Kind) -> Detector {
    var detector = self
    detector.kind = kind
    return detector
  }
}
