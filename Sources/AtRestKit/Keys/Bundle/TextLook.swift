import AtRestSupport

/// How much some text looks like a key or a password, from 0 to 100, with nothing else known of it.
struct TextLook {
  /// The score of an identifier. What the compiler wrote, paths and sentences are below it.
  static let name = 10
  /// From here on it looks as if it was chosen to be secret.
  static let plausible = 30

  private static let base64KeyLengths = [22, 24, 32, 43, 44, 64, 86, 88]

  private let text: Bytes
  private var small = 0
  private var capitals = 0
  private var digits = 0
  private var spaces = 0
  /// `_`, `-` and `.`, which names have too.
  private var joiners = 0
  /// What people put in passwords.
  private var symbols = 0
  /// Brackets, quotes and the like, which code has.
  private var syntax = 0
  private var controls = 0
  /// How often it goes from a digit to a letter, as `S3cret` does and `sha256` does not.
  private var innerDigits = 0
  /// How often it goes from one kind of character to another, but for the start of a word.
  private var changes = 0
  /// How many bytes are the one before them again, or the next in order.
  private var steps = 0

  init(_ text: Bytes) {
    self.text = text
    var previous: UInt8 = 0
    for byte in text {
      switch byte {
      case 0x61...0x7A, 0x80...: small += 1
      case 0x41...0x5A: capitals += 1
      case 0x30...0x39: digits += 1
      case " ": spaces += 1
      case "_", "-", ".": joiners += 1
      case "!", "@", "#", "$", "%", "^", "&", "*", "+", "?", "~", "=": symbols += 1
      case ..<0x20, 0x7F: controls += 1
      default: syntax += 1
      }
      if previous.isDigit && byte.isLetter { innerDigits += 1 }
      if previous != 0, Self.isChange(previous, byte) { changes += 1 }
      if byte &- previous <= 1 { steps += 1 }
      previous = byte
    }
  }

  private static func isChange(_ first: UInt8, _ second: UInt8) -> Bool {
    if first.isLetter && second.isLetter { return !first.isCapital && second.isCapital }
    return !(first.isDigit && second.isDigit) && first != "_" && second != "_"
  }

  private var letters: Int { small + capitals }
  private var hasKeyLength: Bool { text.count == 16 || text.count == 24 || text.count == 32 || text.count == 64 }

  var score: Int {
    if controls > 0 { return 0 }
    if spaces > 0 { return scoreOfPhrase }
    if CodeText.isMadeByCompiler(text) || (syntax > 0 && CodeText.isPatternOrURL(text)) { return 1 }
    if let score = scoreOfEncodedKey { return score }
    let asWords = syntax > 0 || CodeText.isFormat(text) ? 3 : scoreOfWords + (hasKeyLength ? 4 : 0)
    return isNoise ? max(scoreOfNoise, asWords) : asWords
  }

  /// As in "my secret key 123", but not "Enter your password." or "invalid key %d".
  private var scoreOfPhrase: Int {
    guard syntax == 0, spaces <= 7, !CodeText.isFormat(text), text[text.count - 1] != ".",
      text.trimmed.count == text.count
    else {
      return 2
    }
    guard KeyWords(in: text).namesKey else { return digits > 0 && symbols > 0 ? 8 : 4 }
    let isBoast = text.has(anyOf: ["ecret"])
    return (isBoast ? 38 : 8) + (digits > 0 ? 10 : 0) + (hasKeyLength ? 8 : 0)
  }

  private var scoreOfEncodedKey: Int? {
    if digits == text.count { return hasKeyLength ? 75 : text.count >= 6 ? 32 : 12 }
    if text.count == 36, text.startsWithUUID { return 50 }
    guard text.count >= 16 else { return nil }
    if digits > 0, text.allSatisfy(\.isHexDigit) {
      if text.distinctCount < 7 || (text.count == 16 && steps >= 12) { return 45 }
      // Forty digits are a commit or a certificate's fingerprint.
      return hasKeyLength || [48, 96, 128].contains(text.count) ? 80 : 40
    }
    let end = text.skip(from: 0, while: Base64.isDigit)
    let isPadded = end < text.count && text.count % 4 == 0 && end >= text.count - 2 && text[end] == "="
    guard isPadded, text[text.count - 1] == "=" else { return nil }
    return Self.base64KeyLengths.contains(text.count) ? 85 : 42
  }

  /// Random characters change their kind all the time, and do not repeat much.
  private var isNoise: Bool {
    guard text.count >= 8, letters * 3 >= text.count, joiners * 5 <= text.count, steps * 3 <= text.count,
      isRestless || text.readsAsNoise
    else { return false }
    return text.distinctCount * 5 >= min(text.count, 32) * 2
  }

  private var isRestless: Bool { small > 0 && capitals > 0 && changes * 10 >= text.count * 3 + 10 }

  private var scoreOfNoise: Int {
    let isMixed = small > 0 && capitals > 0 && (innerDigits > 0 || symbols > 0 || isRestless)
    var score = isMixed ? 68 : 45
    if text.count < 14 { score -= 5 * (14 - text.count) }
    if text.count > 128 { score -= 30 }
    if hasKeyLength { score += 14 }
    // Names that are full of numbers and acronyms, as `asInt32x4List` is.
    if text.lettersInWords * 4 >= text.count { score -= 40 }
    if joiners > 1 || (!isMixed && joiners > 0) { score -= 18 }
    // The alphabet of base64 has a slash.
    if syntax > text.occurrences(of: UInt8(ascii: "/")) { score -= syntax * 5 > text.count ? 35 : 15 }
    return max(Self.name, score)
  }

  /// Words, as a programmer joins them in a name or a person in a password.
  private var scoreOfWords: Int {
    guard letters >= 3, text.count >= 6 else { return Self.name - 4 }
    // Alphabets, and keys such as `abcdefghijklmnop`.
    if steps * 3 > text.count * 2 { return hasKeyLength && text.count < 64 ? 55 : 20 }
    let words = KeyWords(in: text)
    let isDotted = text.occurrences(of: UInt8(ascii: ".")) > 0
    var score = Self.name
    if symbols > 0, symbols * 3 <= text.count, hasSymbolOfPassword { score += digits > 0 && joiners < 3 ? 48 : 30 }
    if isLeet { score += joiners > 1 ? 8 : 24 }
    if endsInNumberOfPassword { score += 30 } else if digits > 0 { score += 6 }
    if words.contains(.secret) || (digits + symbols > 0 && KeyWords(inLeet: text).contains(.secret)) {
      // A name is in camel case or in capitals, and goes on after the word.
      score += endsInKeyWord || score >= Self.plausible ? 32 : 8
      if joiners > 0 && small > 0 && text.firstIndex(of: UInt8(ascii: "_")) == nil { score += 20 }
    } else if words.namesKey {
      score += endsInKeyWord ? 22 : 6
    } else if words.contains(.key), score >= Self.plausible {
      score += 10
    }
    if text.count > 12 && text.startsIgnoringCase(with: Bytes("my")) { score += 12 }
    if isDotted || text[0] == "_" || text.count > 40 { score = score * 3 / 5 }
    return min(max(score, Self.name - 2), 90)
  }

  private var endsInKeyWord: Bool {
    let endings: [StaticString] = ["key", "secret", "password", "phrase", "pwd"]
    return text.count <= 32 && endings.contains(where: text.endsIgnoringCase)
  }

  /// Not one that only marks a name, as in `@media`, `$scope`, `&amp` or `width=`.
  private var hasSymbolOfPassword: Bool {
    let inner = text.slice(1, text[text.count - 1] == "$" ? text.count - 1 : text.count)
    guard digits > 0 || text[0].isLetter else { return false }
    return inner.contains { $0 == "!" || $0 == "@" || $0 == "#" || $0 == "$" || $0 == "&" || $0 == "%" || $0 == "*" }
      && !text.has(anyOf: ["$$", "**", "="])
  }

  /// Digits that stand for letters, as in `s3cr3t`.
  private var isLeet: Bool {
    innerDigits > 0
      && (1..<text.count - 1).contains { index in
        Bytes("01345").firstIndex(of: text[index]) != nil && text[index - 1].isLetter && text[index + 1] >= 0x61
          && text[index + 1].isLetter
      }
  }

  /// A count or a year, but no size in bits.
  private var endsInNumberOfPassword: Bool {
    let end = text.skipBack(from: text.count) { !$0.isAlphanumeric }
    let number = text.slice(text.skipBack(from: end, while: \.isDigit), end)
    return number.starts(with: "123")
      || (number.count == 4 && (number.starts(with: "201") || number.starts(with: "202")))
  }
}

extension Bytes {
  var distinctCount: Int {
    var seen = SIMD4<UInt64>.zero
    for byte in self { seen[Int(byte >> 6)] |= 1 << (byte & 63) }
    return Int(seen.nonzeroBitCount.wrappedSum())
  }

  /// In runs of four or more that are spelt as `word`, `Word` or `WORD`.
  fileprivate var lettersInWords: Int {
    var total = 0
    var start = 0
    while start < count {
      let isCapitals = self[start].isCapital && self[start + 1].isCapital
      let end = self[start].isLetter ? skip(from: start + 1) { $0.isLetter && $0.isCapital == isCapitals } : start + 1
      if end - start >= 4, slice(start, end).map(\.lowercased).withBytes(\.readsAsWords) { total += end - start }
      start = end
    }
    return total
  }
}

extension UInt8 {
  fileprivate var isCapital: Bool { isLetter && self != lowercased }
}
