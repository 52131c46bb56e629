import AtRestSupport

/// The line that starts a private key in PEM.
package enum KeyArmor {
  package static let pkcs8: StaticString = "-----BEGIN PRIVATE KEY-----"
  private static let all: [StaticString] = [
    pkcs8, "-----BEGIN RSA PRIVATE KEY-----", "-----BEGIN EC PRIVATE KEY-----", "-----BEGIN DSA PRIVATE KEY-----",
  ]
  /// Detectors pass over a key that is wrapped more narrowly.
  private static let shortestFirstLine = 40

  /// Whether only white space lies between such a line and `offset`.
  static func precedes(_ offset: Int, in text: Bytes) -> Bool {
    let end = text.skipBack(from: offset) { $0.isWhitespace }
    return text[end - 1] == "-" && all.contains { text.slice(end - $0.utf8CodeUnitCount, end).equals($0) }
  }

  static func precedesKey(_ offset: Int, in text: Bytes) -> Bool {
    // DER starts with this in base64.
    guard text[offset] == "M", precedes(offset, in: text) else { return false }
    return text.from(offset).upTo(shortestFirstLine).skip(from: 0, while: Base64.isDigit) == shortestFirstLine
  }

  /// OpenSSL's older way to protect a key puts headers before a body that is all ciphertext.
  static func precedesEncryptionHeader(_ offset: Int, in text: Bytes) -> Bool {
    text.from(offset).starts(with: "Proc-Type: 4,ENCRYPTED") && precedes(offset, in: text)
  }

  /// Whether the current value was decoded from the base64 of a PEM key.
  package static func enclosesValue(of sink: ValueSink) -> Bool { sink.cursor.marks.isInKeyArmor }
}

extension KeyArmor {
  /// What starts at some place in a text, if that follows such a line.
  enum Body {
    case none, key, encryptedKey

    @inline(__always) init(at offset: Int, in text: Bytes) {
      if text[offset] == "M" && precedesKey(offset, in: text) {
        self = .key
      } else if text[offset] == "P" && precedesEncryptionHeader(offset, in: text) {
        self = .encryptedKey
      } else {
        self = .none
      }
    }

    /// Runs `decode` on it. If it is a key's base64, the key is not handed over again.
    @inline(__always) func minding(with sink: ValueSink, _ decode: () throws -> Void) rethrows {
      let before = sink.cursor.marks.isInKeyArmor
      defer { sink.cursor.marks.isInKeyArmor = before }
      if self == .key { sink.cursor.marks.isInKeyArmor = true }
      if self == .encryptedKey { sink.report(ReadError(.encrypted, "a private key is protected by a password")) }
      try decode()
    }
  }
}
