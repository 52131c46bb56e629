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

  /// Runs `body`, which decodes the text at `offset`. If that is a PEM key's base64, the key is not handed over again.
  @inline(__always)
  static func minding(before offset: Int, in text: Bytes, with sink: ValueSink, _ body: () throws -> Void) rethrows {
    let before = sink.cursor.marks.isInKeyArmor
    if text[offset] == "M" || text[offset] == "P" { note(before: offset, in: text, with: sink) }
    defer { sink.cursor.marks.isInKeyArmor = before }
    try body()
  }

  /// Whether the current value was decoded from the base64 of a PEM key.
  package static func enclosesValue(of sink: ValueSink) -> Bool { sink.cursor.marks.isInKeyArmor }

  @inline(never) private static func note(before offset: Int, in text: Bytes, with sink: ValueSink) {
    if precedesKey(offset, in: text) {
      sink.cursor.marks.isInKeyArmor = true
    } else if precedesEncryptionHeader(offset, in: text) {
      sink.report(ReadError(.encrypted, "a private key is protected by a password"))
    }
  }
}
