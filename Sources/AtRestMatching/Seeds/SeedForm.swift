import AtRestModel
import AtRestSupport
import Foundation

/// One way in which a seed can appear in bytes.
package struct SeedForm: Hashable, Sendable {
  package enum Spelling: Hashable, Sendable {
    /// The value as text that a person can read.
    case plain
    /// The value in an encoding, named for the report.
    case encoded(String)
    /// A hash of the value, named for the report.
    case digest(String)
  }

  /// What must hold around the bytes for them to count.
  enum Check: Hashable {
    case nothing
    /// The characters on either side share bits with the value.
    case base64Edges(Base64Edges)
    /// The bytes are the last digits of this number, and the rest must come before them.
    case number(PunctuatedNumber)
  }

  var bytes: [UInt8]
  var ignoresCase = false
  var spelling = Spelling.plain
  var check = Check.nothing
  /// Whether the bytes are too few to be trusted inside a longer word or in binary data.
  var needsWordBoundaries = false

  /// How many of a renewed token's values, from the latest back, get every form.
  private static let mostValuesInFull = 100

  /// The older values of a token are looked for as text and as hashes. Decoding still finds them in any encoding.
  static func all(ofEveryValueOf seed: Seed, deep: Bool) -> [SeedForm] {
    seed.variants.enumerated().flatMap { age, variant in
      guard age >= mostValuesInFull, !variant.isShort else { return all(of: variant) + (deep ? xored(variant) : []) }
      let wide = core(of: ForeignEncoding.utf16LittleEndian.encode(variant.value) ?? [])
      return digests(of: variant.value) + [
        SeedForm(bytes: Array(variant.value.utf8), ignoresCase: true),
        SeedForm(bytes: wide, ignoresCase: true, spelling: .encoded("UTF-16")),
      ]
    }
  }

  /// Every form of a seed. Deeper stacks of encodings are found by decoding, so this set can stay small.
  static func all(of seed: Seed) -> [SeedForm] {
    let number = PunctuatedNumber(seed)
    let forms = SmartPunctuation.spellings(of: seed.value).flatMap {
      Self.forms(of: $0, spelling: seed, number: number)
    }
    var seen = Set<[UInt8]>()
    return (forms + Regrouping.forms(of: seed)).filter { form in
      let bytes = form.ignoresCase ? form.bytes.map(\.lowercased) : form.bytes
      return form.bytes.contains { $0 != 0 } && seen.insert(bytes).inserted
    }
  }

  private static func forms(of value: String, spelling seed: Seed, number: PunctuatedNumber?) -> [SeedForm] {
    var forms = textForms(of: value) + quotedForms(of: value) + (number?.forms ?? [])
    if seed.isShort {
      forms += wholeValueEncodings(of: value)
      for index in forms.indices { forms[index].needsWordBoundaries = true }
    } else {
      forms += encodings(of: Array(value.utf8), named: "")
      let decimals = value.utf8.map(String.init).joined(separator: ", ")
      forms.append(SeedForm(bytes: Array(decimals.utf8), spelling: .encoded("byte list")))
      forms += encodings(of: core(of: ForeignEncoding.utf16LittleEndian.encode(value) ?? []), named: " of UTF-16")
    }
    // Apps normalise an address or a number before they hash it.
    let normalised = seed.kind == .email ? value.lowercased() : number?.digits.withBytes(\.string)
    return forms + [value, normalised].compactMap { $0 }.flatMap(digests)
  }

  /// The seed under each single-byte XOR. A short seed would match by chance under one key or another.
  static func xored(_ seed: Seed) -> [SeedForm] {
    guard !seed.isShort else { return [] }
    let forms = (1...UInt8.max).map { key in
      SeedForm(bytes: seed.value.utf8.map { $0 ^ key }, spelling: .encoded("XOR with 0x\(Hex.encode([key]))"))
    }
    return forms.filter { $0.bytes.contains { $0 != 0 } }
  }

  private static func textForms(of value: String) -> [SeedForm] {
    // Vectorscan folds the case of ASCII only.
    let cases =
      value.utf8.allSatisfy { $0 < 0x80 }
      ? [value] : [value, value.lowercased(), value.uppercased(), value.capitalized]
    let spellings = cases.flatMap {
      [$0, $0.precomposedStringWithCanonicalMapping, $0.decomposedStringWithCanonicalMapping]
    }
    return spellings.flatMap { text in
      var forms = [SeedForm(bytes: Array(text.utf8), ignoresCase: true)]
      forms += ForeignEncoding.allCases.compactMap { encoding in
        let name = encoding == .latin1 ? "Latin-1" : "UTF-\(8 * encoding.unitSize)"
        return encoding.encode(text).map { SeedForm(bytes: core(of: $0), ignoresCase: true, spelling: .encoded(name)) }
      }
      let formEncoded = text.utf8.map { $0 == " " ? UInt8(ascii: "+") : $0 }
      return forms + [SeedForm(bytes: formEncoded, ignoresCase: true, spelling: .encoded("form encoding"))]
    }
  }

  /// CSV and SQL double the quotes in a value.
  private static func quotedForms(of value: String) -> [SeedForm] {
    ["\"", "'"].map { quote in
      let doubled = value.replacing(quote, with: quote + quote)
      return SeedForm(bytes: Array(doubled.utf8), ignoresCase: true, spelling: .encoded("doubled quotes"))
    }
  }

  /// Wide text without the NULs at its ends, which for Latin letters is the same in both byte orders.
  static func core(of wide: [UInt8]) -> [UInt8] {
    Array(wide.drop { $0 == 0 }.reversed().drop { $0 == 0 }.reversed())
  }

  private static func wholeValueEncodings(of value: String) -> [SeedForm] {
    let bytes = Array(value.utf8)
    guard bytes.count >= 3 else { return [] }
    return [
      SeedForm(bytes: Base64.encode(bytes).utf8.filter { $0 != "=" }, spelling: .encoded("base64")),
      SeedForm(bytes: Array(Hex.encode(bytes).utf8), ignoresCase: true, spelling: .encoded("hex")),
    ]
  }

  private static func encodings(of bytes: [UInt8], named suffix: String) -> [SeedForm] {
    let hex = SeedForm(bytes: Array(Hex.encode(bytes).utf8), ignoresCase: true, spelling: .encoded("hex" + suffix))
    return [hex] + (0..<3).flatMap { base64(of: bytes, shift: $0, spelling: .encoded("base64" + suffix)) }
  }

  private static func digests(of value: String) -> [SeedForm] {
    [Digest.md5, .sha1, .sha256, .sha512].flatMap { digest in
      let (hash, name) = (digest.hash(value), "\(digest.rawValue) hash")
      return [
        SeedForm(bytes: hash, spelling: .digest(name)),
        SeedForm(bytes: Array(Hex.encode(hash).utf8), ignoresCase: true, spelling: .digest("\(name) in hex")),
      ] + base64(of: hash, shift: 0, spelling: .digest("\(name) in base64"))
    }
  }

  /// The characters that depend on the bytes alone when `shift` other bytes come first, in both alphabets.
  private static func base64(of bytes: [UInt8], shift: Int, spelling: Spelling) -> [SeedForm] {
    let text = Array(Base64.encode([UInt8](repeating: 0, count: shift) + bytes).utf8)
    let (firstBit, endBit) = (8 * shift, 8 * (shift + bytes.count))
    let (start, end) = ((firstBit + 5) / 6, endBit / 6)
    guard start < end else { return [] }
    let edges = Base64Edges(
      before: firstBit % 6 == 0 ? nil : .init(mask: 0x3F >> (firstBit % 6), character: text[start - 1]),
      after: endBit % 6 == 0 ? nil : .init(mask: 0x3F & ~(0x3F >> (endBit % 6)), character: text[end]))
    let standard = Array(text[start..<end])
    let urlSafe = standard.map { $0 == "+" ? UInt8(ascii: "-") : $0 == "/" ? UInt8(ascii: "_") : $0 }
    return [standard, urlSafe].map { SeedForm(bytes: $0, spelling: spelling, check: .base64Edges(edges)) }
  }
}

/// The bits of a value that fall into the base64 characters next to its own. Without them `user1234` would also
/// match the encoding of `user1235`.
struct Base64Edges: Hashable {
  struct Edge: Hashable {
    let mask: UInt8
    let character: UInt8

    /// A line break may stand between, so only another base64 character can disagree.
    func admits(_ byte: UInt8) -> Bool {
      !Base64.isDigit(byte) || (Base64.value(of: byte) ^ Base64.value(of: character)) & mask == 0
    }
  }

  let before: Edge?
  let after: Edge?

  func admit(_ range: Range<Int>, in bytes: Bytes) -> Bool {
    before?.admits(bytes[range.lowerBound - 1]) != false && after?.admits(bytes[range.upperBound]) != false
  }
}
