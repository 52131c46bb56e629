import AtRestReading
import AtRestSupport

/// Weighs what a key has made of a ciphertext, where there is no tag to tell. Evidence is counted in bits: noise
/// reaches `n` of them once in 2^n trials.
package struct Plaintext: Sendable {
  /// How well a first block goes with the rest. CBC needs its IV for that block alone.
  enum Fit: Comparable {
    case noise, record, text
    /// It starts a known format, or holds a part of a seed.
    case confirmed
  }

  /// For one of billions of trials.
  package static let proofOfKey = 60.0
  /// For a key that is proved already. One block of text reaches it.
  package static let proofOfValue = 26.0

  private static let bitsOfCharacter = 1.3
  private static let longestWeighed = 512
  private static let mostShortSeeds = 12
  private static let signatures: [StaticString] = ["bplist0", "<?xml", "SQLite format", "%PDF-", "PK\u{3}\u{4}"]

  private let seeds: [[UInt8]]
  /// The first few seeds that fit in one block, with their padding.
  let paddedSeeds: [Block]
  /// The same, and the first blocks of some longer ones.
  let startsOfSeeds: [Block]

  package init(seeds: [[UInt8]]) {
    self.seeds = seeds.filter { $0.count >= 4 }
    paddedSeeds = self.seeds.filter { $0.count < AES.blockSize }.prefix(Self.mostShortSeeds).map {
      Block($0, filling: UInt8(AES.blockSize - $0.count))
    }
    startsOfSeeds =
      paddedSeeds + self.seeds.filter { $0.count >= AES.blockSize }.prefix(Self.mostShortSeeds).map { Block($0) }
  }

  /// `padding` is how many bytes of valid padding followed.
  func bits(of plain: Bytes, padding: Int = 0) -> Double {
    if plain.isSurelyDeflated { return .infinity }
    return plain.upTo(Self.longestWeighed).withoutRepeatedBlocks.withBytes { start in
      let text = start.lengthOfText
      // Padding alone proves nothing: it counts in full only at the end of some text.
      let isAllText = text == start.count && text > 0
      var bits = max(Double(text) * Self.bitsOfCharacter, start.bitsOfStructure)
      bits += 8 * Double(isAllText ? padding : min(1, padding))
      guard bits >= 16, bits < Self.proofOfKey, let seed = longestSeed(in: start, startingBefore: .max) else {
        return bits
      }
      // Less what its place and the choice among the seeds could give by chance.
      return max(bits, 8 * Double(seed) - 20)
    }
  }

  func fit(ofStartOf plain: Bytes) -> Fit {
    let first = plain.upTo(AES.blockSize)
    if Self.signatures.contains(where: plain.starts(with:)) || plain.isSurelyDeflated { return .confirmed }
    if MediaFile.name(of: plain) != nil && first.bitsOfStructure >= 8 { return .confirmed }
    guard plain.upTo(AES.blockSize + 4).lengthOfText >= first.count else {
      // An IV of text turns text into small numbers, which would pass for a record.
      let rest = plain.from(AES.blockSize).upTo(64)
      return rest.lengthOfText < rest.count - 3 && first.bitsOfStructure >= 12 ? .record : .noise
    }
    return longestSeed(in: plain, startingBefore: AES.blockSize - 3) != nil || plain.startsJSON ? .confirmed : .text
  }

  /// Whether it starts with the end of a seed, or ends as a document does without having started as one.
  func startsMidway(_ plain: Bytes) -> Bool {
    let isEndOfSeed = seeds.contains { seed in
      (1..<min(AES.blockSize + 1, seed.count - 2)).contains { cut in seed.withBytes { plain.starts(with: $0.from(cut)) }
      }
    }
    let text = plain.trimmed
    let closers: [(opener: Unicode.Scalar, closer: Unicode.Scalar)] = [("{", "}"), ("[", "]"), ("<", ">")]
    let endsAsDocument = closers.contains { text[text.count - 1] == $0.closer && text[0] != $0.opener }
    let endsAsPlist =
      plain.count > 32 && plain.from(plain.count - 32).upTo(6).isAllZeros && !plain.starts(with: "bplist")
    return isEndOfSeed || endsAsPlist || (endsAsDocument && plain.upTo(64).looksLikeText && !text.isBalanced)
  }

  private func longestSeed(in plain: Bytes, startingBefore limit: Int) -> Int? {
    seeds.filter { seed in
      let reach = plain.upTo(min(limit, plain.count) - 1 + seed.count)
      return seed.withBytes { reach.firstIndex(of: $0) } != nil
    }.map(\.count).max()
  }
}

extension Bytes {
  /// How many of the first bytes are UTF-8 without control characters.
  fileprivate var lengthOfText: Int {
    var end = 0
    while true {
      end = skip(from: end) { $0.isPrintable || $0 == "\n" || $0 == "\r" || $0 == "\t" }
      guard let length = multibyteSequenceLength(at: end) else { return end }
      end += length
    }
  }

  /// Whether text that ends in a bracket has opened all that it closes, as a note can.
  fileprivate var isBalanced: Bool {
    let opened = occurrences(of: 0x7B) + occurrences(of: 0x5B) + occurrences(of: 0x3C)
    return opened >= occurrences(of: 0x7D) + occurrences(of: 0x5D) + occurrences(of: 0x3E) && !has(anyOf: ["</"])
  }

  /// Whether these start as a JSON object does, with keys that read as names as far as the first block goes.
  fileprivate var startsJSON: Bool {
    let brace = skip(from: 0) { $0 == "[" || $0.isWhitespace }
    let quote = skip(from: brace + 1, while: \.isWhitespace)
    let end = skip(from: quote + 1) { $0.isAlphanumeric || Bytes("_-$@.").contains($0) }
    guard self[brace] == "{", self[quote] == "\"", self[end] == "\"" else { return false }
    return self[skip(from: end + 1, while: \.isWhitespace)] == ":" && !slice(quote + 1, end).readsAsNoise
  }
}
