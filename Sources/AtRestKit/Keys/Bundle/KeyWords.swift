import AtRestSupport

/// The words in some text that tell of a key, in any letter case.
struct KeyWords: OptionSet {
  let rawValue: UInt8

  /// It says little by itself, since dictionaries have keys too.
  static let key = KeyWords(rawValue: 1)
  static let secret = KeyWords(rawValue: 2)
  static let cipher = KeyWords(rawValue: 4)
  static let store = KeyWords(rawValue: 8)

  /// Each word as the last bytes that were read would spell it.
  private static let patterns: [(bits: UInt64, mask: UInt64, meaning: KeyWords)] = [
    (["key"], KeyWords.key), (["secret", "passw", "passphr", "passcode", "pwd"], .secret),
    (["crypt", "cipher", "aes"], .cipher), (["realm", "sql", "database", "db", "mmkv", "hive", "master"], .store),
  ].flatMap { (words: [String], meaning: KeyWords) in
    words.map { ($0.utf8.reduce(0) { $0 << 8 | UInt64($1) }, UInt64.max >> (64 - 8 * $0.utf8.count), meaning) }
  }

  /// For each letter, a bit for each one that comes before it at the end of a word.
  private static let endings: [UInt32] = patterns.reduce(into: Array(repeating: 0, count: 32)) {
    $0[Int($1.bits & 31)] |= 1 << ($1.bits >> 8 & 31)
  }

  /// Whether it speaks of a secret, or of the key of a cipher or a store.
  var namesKey: Bool { contains(.secret) || (contains(.key) && self != .key) }
}

extension KeyWords {
  /// Takes `p@ssw0rd` for `password`.
  init(inLeet text: Bytes) {
    let spelt = Bytes("01345@$")
    let meant = Bytes("oieasas")
    self = text.map { byte in spelt.firstIndex(of: byte).map { meant[$0] } ?? byte }.withBytes(KeyWords.init(in:))
  }

  init(in text: Bytes) {
    self = []
    let endings = Self.endings
    var last: UInt64 = 0
    for byte in text {
      last = last << 8 | UInt64(byte.lowercased)
      guard endings[Int(last & 31)] >> UInt32(last >> 8 & 31) & 1 == 1 else { continue }
      for pattern in Self.patterns where last & pattern.mask == pattern.bits { formUnion(pattern.meaning) }
    }
  }
}
