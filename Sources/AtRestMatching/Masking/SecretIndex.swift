import AtRestModel
import AtRestSupport
import Foundation

/// Finds known secrets in a path or a key, in any case and with any accents or punctuation: `ann_lee` holds `Ann.Lee`.
///
/// It keeps hashes only, so it takes any number of secrets, and a search costs the same however many there are.
package struct SecretIndex: Sendable {
  /// Shorter ones occur inside other words by chance, so they count only where letters or digits do not run on.
  private static let shortestAnywhere = 6
  private static let shortestPart = 12
  private static let lengthOfBlock = 16

  private var byLetters = Needles()
  /// For secrets that are mostly punctuation.
  private var byBytes = Needles()
  package private(set) var names: Set<String> = []

  package init() {}

  /// Of two names for one secret, the one that was added first counts.
  package mutating func add(_ secret: String, as name: String) {
    names.insert(name)
    let letters = secret.withBytes(Spelling.init(lettersOf:)).bytes
    if letters.count < 3 || 2 * letters.count < secret.utf8.count {
      byBytes.add(secret.utf8.map(\.lowercased)[...], name: name)
    } else {
      byLetters.add(letters[...], name: name)
    }
  }

  /// Adds every stretch of a seed that is long enough to give it away. Of an address that is the part before the `@`.
  package mutating func addTellingParts(of seed: Seed) {
    let isAddress = seed.kind == .email && seed.value.contains("@")
    let own = isAddress ? String(seed.value.prefix { $0 != "@" }) : seed.value
    let letters = own.withBytes(Spelling.init(lettersOf:)).bytes
    guard letters.count >= Seed.trustedLength else { return }
    let length = min(letters.count, max(Self.shortestPart, min(letters.count / 2, 20)))
    for start in 0...letters.count - length { byLetters.add(letters[start..<start + length], name: seed.name) }
  }

  /// Adds a secret's digests, and the blocks of a long one, of which a name that is cut from it holds at least one.
  package mutating func addTellingParts(of secret: String, as name: String) {
    let letters = secret.withBytes(Spelling.init(lettersOf:)).bytes
    for digest in [Digest.md5, .sha1, .sha256] { add(Hex.encode(digest.hash(secret)), as: name) }
    guard letters.count > Self.lengthOfBlock else {
      // These encodings are too short for a decoder to try.
      for encoded in [Base64.encode(Array(secret.utf8)), Hex.encode(secret.utf8)] { add(encoded, as: name) }
      return
    }
    let last = letters.count - Self.lengthOfBlock
    for start in Array(stride(from: 0, to: last, by: Self.lengthOfBlock)) + [last] {
      byLetters.add(letters[start..<start + Self.lengthOfBlock], name: name)
    }
  }

  /// `isDecoded` says that the bytes may be noise, in which a short secret counts only if it is all of them.
  package func concealments(in text: Bytes, isDecoded: Bool = false) -> [Concealment] {
    guard !names.isEmpty else { return [] }
    let inLetters =
      byLetters.mayStart(in: text, keeping: \.isAlphanumeric) ? byLetters.find(in: Spelling(lettersOf: text)) : []
    let all = inLetters + (byBytes.mayStart(in: text) { _ in true } ? byBytes.find(in: Spelling(bytesOf: text)) : [])
    return all.filter { found in
      let (start, end) = (found.range.lowerBound, found.range.upperBound)
      if found.range.count >= Self.shortestAnywhere || found.range.count == text.count { return true }
      return !isDecoded && !text[start].runsOn(into: text[start - 1]) && !text[end - 1].runsOn(into: text[end])
    }
  }
}

/// Byte strings in lower case, found by their first eight bytes and then by a hash of the whole.
private struct Needles: Sendable {
  private static let lengthOfHead = 8

  private var lengthsByHead: [UInt64: Set<Int>] = [:]
  private var headLengths: Set<Int> = []
  /// A bit for the first two bytes of each, which turns away most places without a look-up.
  private var starts = [UInt64](repeating: 0, count: 64)
  private var nameByHash: [Int: String] = [:]
  private var shortest = Int.max

  mutating func add(_ needle: ArraySlice<UInt8>, name: String) {
    guard !needle.isEmpty, nameByHash[Self.hash(needle)] == nil else { return }
    nameByHash[Self.hash(needle)] = name
    let head = needle.prefix(Self.lengthOfHead)
    headLengths.insert(head.count)
    shortest = min(shortest, needle.count)
    let first = needle[needle.startIndex]
    starts[Int(first & 63)] |= needle.count == 1 ? .max : 1 &<< UInt64(needle[needle.startIndex + 1] & 63)
    lengthsByHead[Self.packed(head), default: []].insert(needle.count)
  }

  /// A quick test that spares most text its spelling out.
  func mayStart(in text: Bytes, keeping isKept: (UInt8) -> Bool) -> Bool {
    guard !nameByHash.isEmpty else { return false }
    var previous: UInt8?
    for (index, byte) in text.enumerated() {
      // A character beyond ASCII may fold to any letters. A byte that starts none stays as it is.
      if byte >= 0x80 && text.multibyteSequenceLength(at: index) != nil { return true }
      guard byte >= 0x80 || isKept(byte) else { continue }
      if let previous, mayStart(with: previous, byte.lowercased) { return true }
      previous = byte.lowercased
    }
    return previous.map { mayStart(with: $0, 0) } ?? false
  }

  private func mayStart(with first: UInt8, _ second: UInt8) -> Bool {
    starts[Int(first & 63)] &>> UInt64(second & 63) & 1 == 1
  }

  func find(in spelling: Spelling) -> [Concealment] {
    let kept = spelling.bytes
    var found: [Concealment] = []
    for start in 0..<max(0, kept.count - shortest + 1) {
      let next = start + 1 < kept.count ? kept[start + 1] : 0
      guard mayStart(with: kept[start], next) else { continue }
      for headLength in headLengths where start + headLength <= kept.count {
        for length in lengthsByHead[Self.packed(kept[start..<start + headLength])] ?? [] {
          guard start + length <= kept.count, let name = nameByHash[Self.hash(kept[start..<start + length])] else {
            continue
          }
          let range = spelling.origins[start].lowerBound..<spelling.origins[start + length - 1].upperBound
          found.append(Concealment(range: range, name: name))
        }
      }
    }
    return found
  }

  private static func packed(_ head: ArraySlice<UInt8>) -> UInt64 { head.reduce(0) { $0 << 8 | UInt64($1) } }

  private static func hash(_ bytes: ArraySlice<UInt8>) -> Int {
    var hasher = Hasher()
    bytes.withUnsafeBytes { hasher.combine(bytes: $0) }
    return hasher.finalize()
  }
}

/// A text in lower case, with where each byte came from.
private struct Spelling {
  /// Folding a character is slow, and what an id decodes to is full of them.
  private static let recentLetters = Locked(Memo<[UInt8]>())

  private(set) var bytes: [UInt8] = []
  private(set) var origins: [Range<Int>] = []

  init(bytesOf text: Bytes) {
    bytes = text.map(\.lowercased)
    origins = (0..<text.count).map { $0..<$0 + 1 }
  }

  /// Only the letters and digits, without their accents.
  init(lettersOf text: Bytes) {
    bytes.reserveCapacity(text.count)
    origins.reserveCapacity(text.count)
    var start = 0
    while start < text.count {
      let length = text[start] < 0x80 ? 1 : text.multibyteSequenceLength(at: start) ?? 1
      if length > 1 {
        for byte in Self.letters(of: text.slice(start, start + length).string) {
          append(byte, from: start..<start + length)
        }
      } else if text[start].isAlphanumeric || text[start] >= 0x80 {
        append(text[start], from: start..<start + 1)
      }
      start += length
    }
  }

  private static func letters(of character: String) -> [UInt8] {
    recentLetters.withLock {
      $0.value(for: character) {
        let letters = character.uppercased().lowercased().decomposedStringWithCompatibilityMapping.unicodeScalars
        return Array(String(letters.filter { $0.properties.isAlphabetic || $0.properties.numericType != nil }).utf8)
      }
    }
  }

  private mutating func append(_ byte: UInt8, from origin: Range<Int>) {
    bytes.append(byte.lowercased)
    origins.append(origin)
  }
}

extension UInt8 {
  fileprivate func runsOn(into neighbour: UInt8) -> Bool {
    (isDigit && neighbour.isDigit) || (isLetter && neighbour.isLetter)
  }
}
