import AtRestSupport
import CVectors

/// Finds base64 and hex in text.
enum EncodedRuns {
  typealias Taker = (EncodedRun) throws -> Void

  /// Nine bytes: enough for a short name, a colon and a PIN.
  static var shortestBase64: Int { atrest_shortest_base64 }
  private static var shortestHex: Int { atrest_shortest_hex }
  /// Eight bytes in two groups, as `NSData` prints them.
  private static var shortestSpacedHex: Int { atrest_shortest_spaced_hex }
  /// The base64 of one block of a cipher.
  private static let shortestValue = 22
  /// How far into a run a prefix such as a URL's path may reach.
  private static let longestPrefix = 256

  @inline(__always) static func forEach(in text: Bytes, _ survey: TextSurvey, _ take: Taker) rethrows {
    if survey.isAllHex { return try forEach(ofHex: EncodedRun(text, standing: .known(.whole)), take) }
    var position = 0
    while let range = survey.base64Run(in: text, from: position) {
      let start = range.lowerBound
      let end = range.upperBound
      var run = EncodedRun(text.slice(start, end), standing: .byPlace(in: text))
      if run.digits.starts(with: "eyJ") && (text[start &- 1] == "." || text[end] == ".") {
        run.spelling = .jwt
        run.markAsNoValue()
      }
      if text[start &- 1] == "=" { run.name = text.nameAssigned(before: start) ?? .empty }
      run.sign = VerifierSign(ofRun: range, in: text)
      run.armor = KeyArmor.Body(at: start, in: text)
      try forEach(inBase64: run, survey, take)
      position = end &+ 1
    }
    if survey.hasSpacedHex { try forEach(ofSpacedHexIn: text, take) }
  }

  /// The ways to read a run of base64's characters: as base64, from a later start, and as hex.
  @inline(__always) static func forEach(inBase64 run: EncodedRun, _ survey: TextSurvey, _ take: Taker) rethrows {
    let digits = run.digits
    var hex = survey.hasHexRun ? digits.firstRun(ofAtLeast: shortestHex, from: 0) { $0.hex } : nil
    // Real base64 of this length is all hex digits once in 25 million times, and never has the shape of a UUID.
    if hex?.count != digits.count && !digits.isUUID {
      try take(run)
      if let start = startAfterPrefix(in: digits, survey) { try take(run.part(start..<digits.count)) }
    }
    while let range = hex {
      try forEach(ofHex: run.part(range), take)
      hex = digits.firstRun(ofAtLeast: shortestHex, from: range.upperBound) { $0.hex }
    }
  }

  @inline(__always) private static func forEach(ofHex digits: EncodedRun, _ take: Taker) rethrows {
    var run = digits
    let count = run.digits.count
    run.spelling = .hex
    // The survey misses a digest that happens to decode to something.
    if (count == 40 || count == 64 || count == 128) && run.standing != .none { run.sign = max(run.sign, .digest) }
    if count % 2 == 1 { run.markAsNoValue() }
    try take(run)
    // One digit is a neighbour's, and it may be the first.
    if count % 2 == 1 { try take(run.part(1..<count)) }
  }

  /// Hex in groups of whole bytes: `61 62 63`, `61:62:63`, `<61626364 6566>`, a UUID.
  private static func forEach(ofSpacedHexIn text: Bytes, _ take: Taker) rethrows {
    guard !text.isUUID else { return try take(EncodedRun(text, .hex, standing: .known(.none))) }
    var position = 0
    while position < text.count {
      let start = text.skip(from: position) { !$0.isHexDigit }
      var (end, groups) = (start, 0)
      position = text.skip(from: start, while: { $0.isHexDigit })
      var groupStart = start
      while position > groupStart, (position - groupStart) % 2 == 0 {
        (end, groups) = (position, groups + 1)
        guard text[end] == " " || text[end] == ":" || text[end] == "-" else { break }
        groupStart = text.upTo(end + 2).skip(from: end + 1) { $0 == " " }
        position = text.skip(from: groupStart, while: { $0.isHexDigit })
      }
      if groups > 1 && end - start >= shortestSpacedHex {
        // As `NSData` prints itself. Other groups are ids and addresses.
        let isData = text[start - 1] == "<" && text[end] == ">"
        try take(EncodedRun(text.slice(start, end), .hex, standing: .known(isData ? .doubtful : .none)))
      }
    }
  }

  /// Whether a run could be ciphertext that an app wrote out, and is not a name, a token or a part of a URL.
  static func standing(ofRun range: Range<Int>, in text: Bytes) -> OpaqueSurvey.Standing {
    guard range.count >= shortestValue else { return .none }
    let run = text.slice(range.lowerBound, range.upperBound)
    let end = text.skip(from: range.upperBound) { $0 == "=" }
    guard text[range.lowerBound - 1] != "." || end == text.count else { return .none }
    let isWhole = text.unwrapped.count == end - range.lowerBound
    if run.allSatisfy(\.isHexDigit) { return isWhole ? .whole : .doubtful }
    let isPadded = (end - range.lowerBound) % 4 == 0 || run.contains(where: \.isWhitespace)
    guard isWhole || isPadded, run.upTo(64).readsAsNoise else { return .none }
    // Tokens are mostly written in letters and digits, or in the alphabet for URLs.
    let isStandard = end > range.upperBound || run.contains { $0 == "+" || $0 == "/" }
    return isWhole && isPadded && isStandard ? .whole : .doubtful
  }

  /// Where the real base64 starts, if a word or a path seems to be glued to its front.
  private static func startAfterPrefix(in run: Bytes, _ survey: TextSurvey) -> Int? {
    guard run.count >= 20, !startsKnownFormat(run) else { return nil }
    var start = 1
    // Each known format has such a capital among its first characters. Paths and words seldom have, and ids never.
    while survey.hasCapitalBeyondF && start < min(longestPrefix, run.count - shortestBase64) {
      if startsKnownFormat(run.from(start)) { return start }
      start &+= 1
    }
    // Text is known by its end, which decodes to ASCII at one alignment only.
    for shift in 1..<4 {
      let end = run.from(shift + (run.count - shift) / 4 * 4 - 16)
      if decodesToText(end), decodesToText(end.from(4)), decodesToText(end.from(8)), decodesToText(end.from(12)) {
        return shift
      }
    }
    return nil
  }

  /// Knows JSON, gzip, a binary plist, XML and zip by their first characters in base64.
  @inline(__always) private static func startsKnownFormat(_ run: Bytes) -> Bool {
    // One load and a few comparisons that almost never hold, where a switch on the first byte would be mispredicted.
    let start = run.bigEndian(UInt32.self, at: 0)
    func isStart(of text: StaticString) -> Bool {
      start == Bytes(text).bigEndian(UInt32.self, at: 0) && run.starts(with: text)
    }
    return (start >> 8 == Bytes("eyJ?").bigEndian(UInt32.self, at: 0) >> 8 && run[3].isLetter) || isStart(of: "H4sI")
      || isStart(of: "YnBsaXN0") || isStart(of: "PD94bW") || isStart(of: "UEsDB")
  }

  @inline(__always) private static func decodesToText(_ group: Bytes) -> Bool {
    let (first, second, third) = (Base64.value(of: group[0]), Base64.value(of: group[1]), Base64.value(of: group[2]))
    // One comparison, since three would each be a coin toss for the branch predictor.
    let highest = max(
      (first &<< 2 | second >> 4) &- 0x20, (second &<< 4 | third >> 2) &- 0x20,
      (third &<< 6 | Base64.value(of: group[3])) &- 0x20)
    return highest < 0x5F
  }
}
