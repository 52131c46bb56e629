import AtRestSupport

/// The line that starts a private key in PEM.
enum KeyArmor {
  static let pkcs8: StaticString = "-----BEGIN PRIVATE KEY-----"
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
}

extension Traversal {
  /// Runs `body`, which decodes the text at `offset`. If that is a PEM key's base64, the key is not handed over again.
  @inline(__always) func mindingKeyArmor(before offset: Int, in text: Bytes, _ body: () throws -> Void) rethrows {
    let before = isInKeyArmor
    if text[offset] == "M" || text[offset] == "P" { noteKeyArmor(before: offset, in: text) }
    defer { isInKeyArmor = before }
    try body()
  }

  @inline(never) private func noteKeyArmor(before offset: Int, in text: Bytes) {
    if KeyArmor.precedesKey(offset, in: text) {
      isInKeyArmor = true
    } else if KeyArmor.precedesEncryptionHeader(offset, in: text) {
      report(ReadError(.encrypted, "a private key is protected by a password"))
    }
  }
}
