import AtRestSupport

/// What the other members of a small dictionary say about one member whose own key says nothing: the value of a
/// name/value pair, of a cookie, or of a JSON web key.
package struct Siblings {
  /// A larger dictionary is a record of its own. The bound also keeps repeated keys from costing quadratic time.
  package static let mostMembers = 16
  private static let longestName = 128
  private static let nameKeys: [StaticString] = ["name", "key"]
  private static let httpOnlyKeys: [StaticString] = ["httpOnly", "isHTTPOnly", "http_only"]
  private static let truths: [StaticString] = ["true", "yes", "1"]

  private var name = Bytes.empty
  private var domain = Bytes.empty
  private var isHTTPOnly: Bool?
  private var keyType = Bytes.empty

  package init() {}

  @inline(__always) static func isValue(_ key: Bytes) -> Bool {
    key.count == 5 && key[0] | 0x20 == UInt8(ascii: "v") && key.equalsIgnoringCase(Bytes("value"))
  }

  /// Whether a member with this key is worth a look at its siblings.
  @inline(__always) package static func mayExplain(_ key: Bytes) -> Bool {
    isValue(key) || (key.count == 1 && (key[0] == "k" || key[0] == "d"))
  }

  /// Takes note of a member that is a string or a flag.
  package mutating func add(_ key: Bytes, _ text: Bytes) {
    if key.isOne(of: Self.nameKeys), name.isEmpty || (key.equalsIgnoringCase(Bytes("key")) && Self.isName(text)) {
      name = text
    } else if key.equalsIgnoringCase(Bytes("domain")) {
      domain = text
    } else if key.isOne(of: Self.httpOnlyKeys) {
      isHTTPOnly = text.isOne(of: Self.truths)
    } else if key.equals("kty") {
      keyType = text
    }
  }

  /// Hands over the key in `step`, and runs `body` for its value under the name that the siblings give it.
  /// `body` is told whether the name was in hex. Crashlytics writes both halves of a pair so.
  package func entry(_ step: Step, with sink: ValueSink, _ body: (_ isHex: Bool) throws -> Void) throws {
    guard Self.isValue(step.name) else {
      let isSecret = keyType.equals("oct") ? step.name[0] == "k" : !keyType.isEmpty && step.name[0] == "d"
      return try sink.entry(isSecret ? Self.naming(step, Bytes("private key"), isPlace: false) : step) {
        try body(false)
      }
    }
    guard name.count <= 2 * Self.longestName, name.count.isMultiple(of: 2), name.allSatisfy(\.isHexDigit) else {
      return try pair(at: step, named: name, with: sink) { try body(false) }
    }
    try sink.memory.withBuffer { decoded in
      Hex.decode(name, into: decoded)
      let isHex = Self.isName(decoded.bytes)
      try pair(at: step, named: isHex ? decoded.bytes : name, with: sink) { try body(isHex) }
    }
  }

  private func pair(at step: Step, named name: Bytes, with sink: ValueSink, _ body: () throws -> Void) throws {
    guard Self.isName(name) else { return try sink.entry(step, body) }
    try sink.entry(Self.naming(step, name, isPlace: true)) {
      guard !domain.isEmpty || isHTTPOnly != nil else { return try body() }
      var cookie = Cookie(name: name)
      cookie.domain = domain
      // Foundation leaves the flag out where it is not set.
      cookie.isHTTPOnly = isHTTPOnly ?? false
      try sink.within(cookie, body)
    }
  }

  private static func naming(_ step: Step, _ name: Bytes, isPlace: Bool) -> Step {
    var step = step
    step.note = name
    step.noteIsName = true
    step.noteIdentifiesPlace = isPlace
    return step
  }

  private static func hasRandomPart(_ text: Bytes) -> Bool {
    text.hasPart { $0.count >= 12 && !$0.readsAsWords } || (text.readsAsNoise && text.count >= 16)
  }

  /// A programmer's name. One with spaces may be a person's, and a random one a secret, which no location should show.
  private static func isName(_ text: Bytes) -> Bool {
    (2...longestName).contains(text.count) && !text[0].isDigit && text.contains(where: \.isLetter)
      && text.allSatisfy { $0.isAlphanumeric || Bytes("_-.:@$").contains($0) } && !hasRandomPart(text)
  }
}
