// Fingerprints rest on these rules, so a change to any of them needs a new version of the fingerprint.

extension String {
  /// The text with `*` for what differs between installs: UUIDs, hashes, dates, long numbers, e-mail addresses and
  /// random names.
  package var withoutVolatileParts: String {
    starring { $0.lengthOfAddress ?? $0.lengthOfTemporaryName ?? $0.lengthOfUUIDOrDate ?? $0.lengthOfSerialWord }
      .starring(where: \.lengthOfRandomName)
  }

  /// The text with `*` for each stretch that `length` finds at the start of a word.
  package func starring(where length: (Bytes) -> Int?) -> String {
    withBytes { text in
      var result = ""
      var copied = 0
      var position = 0
      while position < text.count {
        let rest = text.from(position)
        guard let volatile = length(rest) else {
          position += Swift.max(1, rest.skip(from: 0, while: \.isAlphanumeric))
          continue
        }
        result += text.slice(copied, position).string + "*"
        position += volatile
        copied = position
      }
      return copied == 0 ? self : result + text.from(copied).string
    }
  }
}

extension Bytes {
  /// A date takes any time after it along.
  package var lengthOfUUIDOrDate: Int? {
    if startsWithUUID { return 36 }
    guard (0..<10).allSatisfy({ $0 == 4 || $0 == 7 ? self[$0] == "-" : self[$0].isDigit }) else { return nil }
    let end = skip(from: 10) { $0.isDigit || Bytes("-_:. T").contains($0) }
    return skipBack(from: end) { !$0.isDigit }
  }

  /// A long number, a hash, or the six characters that mkstemp chooses, as in CFNetworkDownload_Ab3xYz.tmp.
  package var lengthOfSerialWord: Int? {
    let word = upTo(skip(from: 0, while: \.isAlphanumeric))
    if word.count == 6 && from(6).starts(with: ".tmp") { return 6 }
    let isNumber = word.count >= 6 && word.allSatisfy(\.isDigit)
    return isNumber || (word.count >= 16 && word.allSatisfy(\.isHexDigit)) ? word.count : nil
  }

  /// The run of characters that base64url has, of at most 256.
  package var leadingToken: Bytes { upTo(upTo(256).skip(from: 0) { $0.isAlphanumeric || $0 == "-" || $0 == "_" }) }

  /// What Foundation names its temporary files by, and a time with a fraction.
  fileprivate var lengthOfTemporaryName: Int? {
    let digits = skip(from: 0, while: \.isDigit)
    if digits >= 9, self[digits] == ".", self[digits + 1].isDigit { return skip(from: digits + 1, while: \.isDigit) }
    if starts(with: "NSIRD_") { return upTo(256).skip(from: 0) { $0 != "/" } }
    if starts(with: "nosync"), case let dot = skip(from: 6, while: \.isHexDigit), dot > 6, self[dot] == "." {
      return skip(from: dot + 1, while: \.isAlphanumeric)
    }
    // `globallyUniqueString` is a UUID, the number of the process and a time.
    guard startsWithUUID, self[36] == "-", case let dash = skip(from: 37, while: \.isDigit), dash > 37,
      self[dash] == "-", skip(from: dash + 1, while: \.isHexDigit) == dash + 17
    else { return nil }
    return dash + 17
  }

  fileprivate var lengthOfAddress: Int? {
    let near = upTo(64)
    let sign = near.skip(from: 0) { $0.isAlphanumeric || $0 == "." || $0 == "_" || $0 == "+" || $0 == "-" }
    guard sign > 0, self[sign] == "@" || from(sign).starts(with: "%40") else { return nil }
    let start = sign + (self[sign] == "@" ? 1 : 3)
    let domain = slice(start, upTo(start + 256).skip(from: start) { $0.isAlphanumeric || $0 == "." || $0 == "-" })
    // Not logo@2x.png, react@18.2.0 or session@com.example.auth.
    guard !["com.", "org.", "net.", "io."].contains(where: { domain.starts(with: $0.utf8) }) else { return nil }
    let isScale = domain[0].isDigit && (domain[1] == "x" || domain[1] == ".")
    guard !isScale, domain.contains(UInt8(ascii: ".")), domain[domain.count - 1].isLetter else { return nil }
    return start + domain.count
  }

  /// A token, a ULID, a cuid or the like. A word before or after it, as in `session_<token>`, is no part of it.
  fileprivate var lengthOfRandomName: Int? {
    let word = upTo(upTo(256).skip(from: 0, while: \.isAlphanumeric))
    guard !word.readsAsWords else { return nil }
    var token = leadingToken
    while case let start = token.skipBack(from: token.count, while: \.isAlphanumeric), start > 0,
      token.from(start).readsAsWords
    {
      token = token.upTo(start - 1)
    }
    // Only base64url has dashes and underscores inside, and it has both cases.
    if token.count >= 20 && token.hasBothCases && token.readsAsNoise { return token.count }
    return word.count >= 16 && word.readsAsNoise ? word.count : nil
  }
}
