import AtRestSupport

/// Finds base64 and hex in text, and hands over what they decode to.
struct EncodedRuns {
  /// Nine bytes: enough for a short name, a colon and a PIN.
  static let shortestBase64 = 12
  static let shortestHex = 16
  /// Eight bytes in two groups, as `NSData` prints them.
  static let shortestSpacedHex = 17
  /// Runs up to this long are first decoded on trial. Longer ones are seldom noise.
  private static let longestTrial = 128
  /// How far into a run a prefix such as a URL's path may reach.
  private static let longestPrefix = 256

  let sink: ValueSink

  static func isHexSeparator(_ byte: UInt8) -> Bool { byte == " " || byte == ":" || byte == "-" }

  func readRuns(in text: Bytes) throws {
    var position = 0
    while let run = text.firstRun(ofAtLeast: Self.shortestBase64, from: position, in: { $0.base64 }) {
      let (start, end) = (run.lowerBound, run.upperBound)
      if case let sign = VerifierSign(ofRun: run, in: text), sign != .none { sink.store.summary.note(sign) }
      let isJWT = text.from(start).starts(with: "eyJ") && (text[start - 1] == "." || text[end] == ".")
      let name = text[start - 1] == "=" ? text.nameAssigned(before: start) : nil
      try KeyArmor.minding(before: start, in: text, with: sink) {
        let standing = isJWT ? .none : Self.standing(ofRun: run, in: text)
        try readRun(text.slice(start, end), as: isJWT ? "JWT" : "base64", name: name ?? .empty, standing: standing)
      }
      position = end + 1
    }
  }

  func readWrapped(_ run: Bytes, standing: OpaqueSurvey.Standing) throws {
    try sink.memory.withBuffer { joined in
      for byte in run where !byte.isWhitespace { joined.append(byte) }
      try readRun(joined.bytes, as: "base64", name: .empty, standing: standing)
    }
  }

  /// Reads hex in groups of whole bytes: `61 62 63`, `61:62:63`, `<61626364 6566>`, a UUID.
  func readSpacedHex(in text: Bytes) throws {
    var position = 0
    while position < text.count {
      let start = text.skip(from: position) { !$0.isHexDigit }
      var (end, groups) = (start, 0)
      position = text.skip(from: start, while: { $0.isHexDigit })
      var groupStart = start
      while position > groupStart, (position - groupStart) % 2 == 0 {
        (end, groups) = (position, groups + 1)
        guard Self.isHexSeparator(text[end]) else { break }
        groupStart = text.upTo(end + 2).skip(from: end + 1) { $0 == " " }
        position = text.skip(from: groupStart, while: { $0.isHexDigit })
      }
      if groups > 1 && end - start >= Self.shortestSpacedHex {
        // As `NSData` prints itself. Other groups are ids and addresses.
        let standing: OpaqueSurvey.Standing = text[start - 1] == "<" && text[end] == ">" ? .doubtful : .none
        try decode(text.slice(start, end), as: "hex", name: .empty, isHex: true, standing: standing)
      }
    }
  }

  private func readRun(_ run: Bytes, as label: StaticString, name: Bytes, standing: OpaqueSurvey.Standing) throws {
    var hex = run.firstRun(ofAtLeast: Self.shortestHex, from: 0) { $0.hex }
    // Real base64 of this length is all hex digits once in 25 million times.
    if hex?.count != run.count {
      try decode(run, as: label, name: name, isHex: false, standing: standing)
      if let start = Self.startAfterPrefix(in: run) { try decode(run.from(start), as: label, name: name, isHex: false) }
    }
    while let digits = hex {
      let isAll = digits.count == run.count
      try readHex(run.slice(digits.lowerBound, digits.upperBound), name: name, standing: isAll ? standing : .none)
      hex = run.firstRun(ofAtLeast: Self.shortestHex, from: digits.upperBound) { $0.hex }
    }
  }

  func readHex(_ run: Bytes, name: Bytes, standing: OpaqueSurvey.Standing) throws {
    // The survey misses a digest that happens to decode to something.
    if standing != .none && (run.count == 40 || run.count == 64 || run.count == 128) {
      sink.store.summary.note(.digest)
    }
    try decode(run, as: "hex", name: name, isHex: true, standing: run.count % 2 == 0 ? standing : .none)
    // One digit is a neighbour's, and it may be the first.
    if run.count % 2 == 1 { try decode(run.from(1), as: "hex", name: name, isHex: true) }
  }

  /// Whether a run could be ciphertext that an app wrote out, and is not a name, a token or a part of a URL.
  static func standing(ofRun range: Range<Int>, in text: Bytes) -> OpaqueSurvey.Standing {
    guard range.count >= 22 else { return .none }
    let run = text.slice(range.lowerBound, range.upperBound)
    let end = text.skip(from: range.upperBound) { $0 == "=" }
    let isWhole = text.unwrapped.count == end - range.lowerBound
    guard isWhole || text[range.lowerBound - 1] != "." || end == text.count else { return .none }
    if run.allSatisfy(\.isHexDigit) { return isWhole ? .whole : .doubtful }
    let isPadded = (end - range.lowerBound) % 4 == 0 || run.contains(where: \.isWhitespace)
    guard isWhole || isPadded, run.upTo(64).readsAsNoise else { return .none }
    // Tokens are mostly written in letters and digits, or in the alphabet for URLs.
    let isStandard = end > range.upperBound || run.contains { $0 == "+" || $0 == "/" }
    return isWhole && isPadded && isStandard ? .whole : .doubtful
  }

  /// Where the real base64 starts, if a word or a path seems to be glued to its front.
  private static func startAfterPrefix(in run: Bytes) -> Int? {
    guard run.count >= 20, !startsKnownFormat(run) else { return nil }
    var start = 1
    while start < min(longestPrefix, run.count - shortestBase64) {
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
    // Each has a capital among its first three characters, which paths and words seldom have.
    guard start & 0x2020_2000 != 0x2020_2000 else { return false }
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

  private func decode(
    _ run: Bytes, as label: StaticString, name: Bytes, isHex: Bool, standing: OpaqueSurvey.Standing = .none
  ) throws {
    func fill(_ buffer: ByteBuffer) { isHex ? Hex.decode(run, into: buffer) : Base64.decode(run, into: buffer) }
    let step = Step.encoding(label, note: name)
    if run.count <= Self.longestTrial {
      let trial = sink.memory.trialBuffer
      trial.removeAll()
      fill(trial)
      let opaque = Opaque(sink: sink)
      if ValueDecoder(sink: sink).isNoise(trial.bytes) && !opaque.mayOpen(trial.bytes) {
        guard standing != .none else { return }
        return try sink.at(step) { opaque.note(trial.bytes, size: trial.count, standing: standing) }
      }
    }
    try sink.at(step) {
      try sink.within(.guess) {
        sink.cursor.marks.standingOfRun = standing
        try sink.within(.layer) { try sink.decoded(fill) }
      }
    }
  }
}
