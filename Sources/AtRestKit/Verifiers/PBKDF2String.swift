import AtRestSupport

/// A derived key that states its own salt and rounds.
///
/// Django writes `pbkdf2_sha256$rounds$salt$base64`, passlib `$pbkdf2-sha256$rounds$salt$base64` with `.` for `+`,
/// PHC the same with `i=rounds,l=length`, and Werkzeug `pbkdf2:sha256:rounds$salt$hex`.
package struct PBKDF2String {
  private static let longest = 512
  /// Shorter keys could match by chance.
  private static let shortestKey = 16
  private static let functions: [Substring: Digest] = ["sha1": .sha1, "sha256": .sha256, "sha512": .sha512]

  let text: String
  let function: Digest
  let rounds: Int
  let salt: [UInt8]
  let key: [UInt8]

  /// Those that are anywhere in some text.
  package static func all(in text: Bytes) -> [PBKDF2String] {
    var found: [PBKDF2String] = []
    var position = 0
    while let start = text.firstIndex(of: Bytes("pbkdf2"), from: position) {
      position = start + 1
      if let string = PBKDF2String(text.slice(start, start + longest), hasLeadingSign: text[start - 1] == "$") {
        found.append(string)
      }
    }
    return found
  }

  private init?(_ bytes: Bytes, hasLeadingSign: Bool) {
    let headEnd = bytes.skip(from: 0) { $0.isAlphanumeric || Bytes("_-:").contains($0) }
    var head = bytes.upTo(headEnd).string.split { "_-:".contains($0) }.dropFirst()
    guard bytes[headEnd] == "$", let function = Self.functions[head.popFirst() ?? "sha1"] else { return nil }
    var saltStart = headEnd + 1
    var rounds = head.first
    if rounds == nil {
      let start = bytes.from(saltStart).starts(with: "i=") ? saltStart + 2 : saltStart
      rounds = bytes.slice(start, bytes.skip(from: start, while: \.isDigit)).string[...]
      saltStart = bytes.skip(from: start) { $0 != "$" } + 1
    }
    let saltEnd = bytes.skip(from: saltStart) { $0 != "$" }
    let keyEnd = bytes.skip(from: saltEnd + 1) { Base64.isDigit($0) || (hasLeadingSign && $0 == ".") }
    let end = bytes.skip(from: keyEnd) { $0 == "=" }
    func field(_ start: Int, _ end: Int) -> [UInt8] {
      bytes.slice(start, end).map { hasLeadingSign && $0 == "." ? UInt8(ascii: "+") : $0 }
    }
    guard let rounds = rounds.flatMap({ Int32($0) }), rounds > 0,
      let key = field(saltEnd + 1, keyEnd).withBytes(\.decodedFromHexOrBase64), key.count >= Self.shortestKey
    else { return nil }
    text = (hasLeadingSign ? "$" : "") + bytes.upTo(end).string
    self.function = function
    self.rounds = Int(rounds)
    self.key = key
    salt = field(saltStart, saltEnd)
  }
}

extension Bytes {
  /// Nil unless it is all in one of them.
  var decodedFromHexOrBase64: [UInt8]? {
    let digits = upTo(skipBack(from: count) { $0 == "=" })
    guard !digits.isEmpty, digits.allSatisfy(Base64.isDigit) else { return nil }
    let buffer = ByteBuffer()
    if count.isMultiple(of: 2) && allSatisfy(\.isHexDigit) {
      Hex.decode(digits, into: buffer)
    } else {
      Base64.decode(digits, into: buffer)
    }
    return buffer.array
  }
}
