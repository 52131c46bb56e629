import AtRestModel
import AtRestSupport

/// Applies the detectors that go by a value's name or shape. It is asked about every value, on one thread.
package final class ValueDetection {
  /// Longer text is prose or a document, which comes again in smaller pieces.
  package static let longestValue = 8192
  private static let cacheSize = 1024

  private let matcher: Matcher
  private let workspace = Expression.Workspace()
  private let byName: [Int]
  private let byAtSign: [Int]
  private let byCountry: [Int]
  private let byWords: [Int]
  private let forCookies: [Int]
  /// Names repeat endlessly, so the verdict on each is kept by its hash.
  @exclusivity(unchecked) private var cachedHashes = [UInt64](repeating: 0, count: cacheSize)
  @exclusivity(unchecked) private var cachedIsKnown = [Bool](repeating: false, count: cacheSize)
  @exclusivity(unchecked) private var evictsPartner = false
  private var cachedDetectors = [[Int]](repeating: [], count: cacheSize)

  package init(_ matcher: Matcher) {
    self.matcher = matcher
    byName = matcher.detectors.indices.filter { matcher.detectors[$0].keys != nil }
    byAtSign = matcher.detectors.indices.filter { matcher.detectors[$0].shape == .holdsAtSign }
    byCountry = matcher.detectors.indices.filter { matcher.detectors[$0].shape == .startsWithCountryAndDigits }
    byWords = matcher.detectors.indices.filter { matcher.detectors[$0].shape == .smallWords }
    forCookies = matcher.detectors.indices.filter { matcher.detectors[$0].kind == .cookie }
  }

  /// The ids of the detectors whose expressions have hit their limit since the last call.
  package func takeExhausted() -> Set<String> { workspace.takeExhausted() }

  /// What a cookie's value is. Its name reaches the detectors as `cookie_name`.
  package func match(_ value: Bytes, of cookie: Cookie) -> Match? {
    match(value, named: cookie.name, isCookie: true) ?? first(of: forCookies) { _ in cookie.secret(in: value) }
  }

  /// What a value is, going by its name.
  package func match(_ value: Bytes, named name: Bytes, isCookie: Bool = false) -> Match? {
    let slot = slot(of: name, isCookie: isCookie)
    guard cachedIsKnown[slot] else { return nil }
    return first(of: cachedDetectors[slot]) { $0.secret(in: value, named: name, using: workspace) }
  }

  /// Whether `match` could find anything under this name.
  package func mayKnow(name: Bytes) -> Bool {
    let slot = slot(of: name, isCookie: false)
    return cachedIsKnown[slot] || cachedHashes[slot] == 0
  }

  /// Whether `match` could find anything in a text without a name.
  package static func mayKnow(shapeOf text: Bytes) -> Bool {
    mayBePhrase(text) || startsWithCountry(text) || mayBeAddress(text)
  }

  @inline(__always) private func slot(of name: Bytes, isCookie: Bool) -> Int {
    let hash = Self.hash(of: name, isCookie: isCookie)
    // A name may be in either slot of a pair, so that two busy ones do not keep pushing each other out.
    var slot = Int(truncatingIfNeeded: hash >> 54) & (Self.cacheSize - 1)
    if cachedHashes[slot] != hash {
      if cachedHashes[slot ^ 1] == hash || cachedHashes[slot] != 0 && evictsPartner { slot ^= 1 }
      if cachedHashes[slot] != hash { remember(name, isCookie: isCookie, hash: hash, in: slot) }
    }
    return slot
  }

  /// What a value is, if it is a run of small words.
  @inline(__always) package func match(words value: Bytes, isList: Bool = false) -> Match? {
    guard Self.mayBePhrase(value) else { return nil }
    // A list of animals or groceries can be all in the word list.
    guard !isList || RecoveryPhrase(startOf: value)?.hasChecksum == true else { return nil }
    return first(of: byWords) { $0.secret(inShaped: value, using: workspace) }
  }

  @inline(__always) private static func startsWithCountry(_ text: Bytes) -> Bool {
    text[0] &- 0x41 < 26 && text[1] &- 0x41 < 26 && text[2].isDigit && text[3].isDigit
  }

  @inline(__always) private static func mayBeAddress(_ text: Bytes) -> Bool {
    text.count >= 6 && text.firstIndex(of: UInt8(ascii: "@")) != nil
  }

  /// Whether it starts with twelve words of three to eight small letters each, which prose seldom keeps up.
  private static func mayBePhrase(_ text: Bytes) -> Bool {
    guard text.count >= 47, text.count <= 256 else { return false }
    var start = text[0] == "\"" ? 1 : 0
    guard mayHaveSmallWords(text.from(start)) else { return false }
    for number in 1...12 {
      let end = text.skip(from: start) { $0 &- 0x61 < 26 }
      guard end &- start >= 3, end &- start <= 8, text[end] == " " || number == 12 else { return false }
      start = end &+ 1
    }
    return true
  }

  /// Looks at the spaces in the first 40 bytes all at once, since the end of each word would be a branch to mispredict.
  @inline(__always) private static func mayHaveSmallWords(_ text: Bytes) -> Bool {
    let lowBits: UInt64 = 0x7F7F_7F7F_7F7F_7F7F
    var spaces: UInt64 = 0
    for offset in stride(from: 0, to: 40, by: 8) {
      let others = text.littleEndian(UInt64.self, at: offset) ^ 0x2020_2020_2020_2020
      let topBits = ~((others & lowBits) &+ lowBits | others | lowBits)
      // The product gathers the top bit of each byte in its highest byte.
      spaces |= ((topBits &* 0x0002_0408_1020_4081) >> 56) &<< UInt64(offset)
    }
    let letters = ~spaces & (1 << 40 - 1)
    let three = letters & letters >> 1 & letters >> 2
    let hasLongWord = three & three >> 3 & three >> 6 != 0
    let hasShortWord = spaces & (spaces >> 1 | spaces >> 2 | spaces >> 3) != 0
    return !hasLongWord && !hasShortWord
  }

  /// What a text is, going by its shape.
  package func match(_ text: Bytes) -> Match? {
    if Self.startsWithCountry(text), let match = first(of: byCountry, { $0.secret(inShaped: text, using: workspace) }) {
      return match
    }
    guard Self.mayBeAddress(text) else { return nil }
    return first(of: byAtSign) { $0.secret(inShaped: text, using: workspace) }
  }

  @inline(__always) private static func hash(of name: Bytes, isCookie: Bool) -> UInt64 {
    var hash: UInt64 = isCookie ? 1 : 0xCBF2_9CE4_8422_2325
    for byte in name { hash = (hash ^ UInt64(byte)) &* 0x9E37_79B9_7F4A_7C15 }
    return hash
  }

  private func remember(_ name: Bytes, isCookie: Bool, hash: UInt64, in slot: Int) {
    evictsPartner.toggle()
    let words = (isCookie ? Array("cookie_".utf8) : []) + name.from(name.count - 128).array.identifierWords
    cachedDetectors[slot] = words.withBytes { words in
      byName.filter { matcher.compiled[$0].knows(name: words, using: workspace) }
    }
    // A verdict that an expression gave up on is not kept, so that each store with this name gets its gap.
    cachedHashes[slot] = workspace.exhausted.isEmpty ? hash : 0
    cachedIsKnown[slot] = !cachedDetectors[slot].isEmpty
  }

  private func first(of detectors: [Int], _ find: (CompiledDetector) -> CompiledDetector.Secret?) -> Match? {
    for index in detectors {
      guard let secret = find(matcher.compiled[index]) else { continue }
      return Match(target: matcher.seeds.count + index, range: secret.range, claim: secret.claim)
    }
    return nil
  }
}

extension Detector {
  /// Runs its examples, and describes each that gives the wrong answer.
  package func failedExamples() throws -> [String] {
    let matcher = try Matcher(seeds: [], detectors: [self])
    let (scanner, detection) = (Matcher.Scanner(matcher), ValueDetection(matcher))
    func matches(_ example: Example) -> Bool {
      example.value.withBytes { value in
        var isFound = detection.match(value) != nil || detection.match(words: value) != nil
        scanner.scan(value) { _ in isFound = true }
        return isFound || example.key?.withBytes { detection.match(value, named: $0) } != nil
      }
    }
    return examples.indices.filter { !matches(examples[$0]) }.map { "example \($0 + 1) does not match" }
      + counterexamples.indices.filter { matches(counterexamples[$0]) }.map { "counterexample \($0 + 1) matches" }
  }
}
