import AtRestSupport

/// Finds base64 and hex in text, and hands over what they decode to.
struct EncodedRuns {
  /// Nine bytes: enough for a short name, a colon and a PIN.
  static let shortestBase64 = 12
  static let shortestHex = 16
  /// Eight bytes in two groups, as `NSData` prints them.
  static let shortestSpacedHex = 17
  /// How far into a run a prefix such as a URL's path may reach.
  private static let longestPrefix = 256

  unowned(unsafe) let traversal: Traversal

  static func isHexSeparator(_ byte: UInt8) -> Bool { byte == " " || byte == ":" || byte == "-" }

  func readRuns(in text: Bytes) throws {
    var start = 0
    while start + Self.shortestBase64 <= text.count {
      // Looking back from where the shortest run would end passes over most words.
      let window = text.slice(start, start + Self.shortestBase64)
      let runStart = window.skipBack(from: window.count, while: Base64.isDigit)
      guard runStart == 0 else {
        start += runStart
        continue
      }
      let end = text.skip(from: start + Self.shortestBase64, while: Base64.isDigit)
      let isJWT = text.from(start).starts(with: "eyJ") && (text[start - 1] == "." || text[end] == ".")
      let name = text[start - 1] == "=" ? text.nameAssigned(before: start) : nil
      try readRun(text.slice(start, end), as: isJWT ? "JWT" : "base64", name: name ?? .empty)
      start = end + 1
    }
  }

  func readWrapped(_ run: Bytes) throws {
    try traversal.withBuffer { joined in
      for byte in run where !byte.isWhitespace { joined.append(byte) }
      try readRun(joined.bytes, as: "base64", name: .empty)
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
        try decode(text.slice(start, end), as: "hex", name: .empty, Hex.decode)
      }
    }
  }

  private func readRun(_ run: Bytes, as label: StaticString, name: Bytes) throws {
    // Real base64 of this length is all hex digits once in 25 million times.
    if run.count >= Self.shortestHex, run.skip(from: 0, while: { $0.isHexDigit }) == run.count {
      return try readHex(run, name: name)
    }
    try decode(run, as: label, name: name, Base64.decode)
    if let start = Self.startAfterPrefix(in: run) { try decode(run.from(start), as: label, name: name, Base64.decode) }
    var position = 0
    while position + Self.shortestHex <= run.count {
      let last = run.slice(position, position + Self.shortestHex).skipBack(
        from: Self.shortestHex, while: { $0.isHexDigit })
      guard last == 0 else {
        position += last
        continue
      }
      let end = run.skip(from: position, while: { $0.isHexDigit })
      try readHex(run.slice(position, end), name: name)
      position = end + 1
    }
  }

  private func readHex(_ run: Bytes, name: Bytes) throws {
    try decode(run, as: "hex", name: name, Hex.decode)
    // One digit is a neighbour's, and it may be the first.
    if run.count % 2 == 1 { try decode(run.from(1), as: "hex", name: name, Hex.decode) }
  }

  /// Where the real base64 starts, if a word or a path seems to be glued to its front.
  private static func startAfterPrefix(in run: Bytes) -> Int? {
    guard run.count >= 20, !startsKnownFormat(run) else { return nil }
    for start in 1..<min(longestPrefix, run.count - shortestBase64) where startsKnownFormat(run.from(start)) {
      return start
    }
    // Text is known by its end, which decodes to ASCII at one alignment only.
    return (1...3).first { shift in
      let end = shift + (run.count - shift) / 4 * 4
      return stride(from: end - 16, to: end, by: 4).allSatisfy { decodesToText(run.from($0)) }
    }
  }

  /// Knows JSON, gzip, a binary plist, XML and zip by their first characters in base64.
  private static func startsKnownFormat(_ run: Bytes) -> Bool {
    switch run[0] {
    case "e": run.starts(with: "eyJ") && run[3].isLetter
    case "H": run.starts(with: "H4sI")
    case "Y": run.starts(with: "YnBsaXN0")
    case "P": run.starts(with: "PD94bW")
    case "U": run.starts(with: "UEsDB")
    default: false
    }
  }

  private static func decodesToText(_ group: Bytes) -> Bool {
    let bits = (0..<4).reduce(UInt32(0)) { $0 << 6 | UInt32(Base64.value(of: group[$1])) }
    return (0..<3).allSatisfy { UInt8(truncatingIfNeeded: bits >> (8 * $0)).isPrintable }
  }

  @inline(__always)
  private func decode(_ run: Bytes, as label: StaticString, name: Bytes, _ decoder: (Bytes, ByteBuffer) -> Void) throws
  {
    try traversal.at(.encoding(label, note: name)) {
      try traversal.guessing {
        try traversal.nested { try traversal.decoded { decoder(run, $0) } }
      }
    }
  }
}
