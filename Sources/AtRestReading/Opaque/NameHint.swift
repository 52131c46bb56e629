import AtRestModel
import AtRestSupport

/// What the name of some random bytes says that they are.
package enum NameHint: Sendable {
  case ciphertext
  /// A password or a PIN, which is not random by itself.
  case typed
  case secret
  /// A digest, an id, a signature, a salt: random by nature.
  case random
  case nothing

  // Core Data runs words together, so long words are looked for anywhere in a name.
  private static let plainlyEncrypted: [StaticString] = ["encrypted", "ciphertext", "sealed", "wrapped"]
  private static let randomPieces: [StaticString] = [
    "hash", "digest", "checksum", "signature", "fingerprint", "thumbprint", "uuid", "guid", "identifier", "nonce",
    "salt", "verifier", "publickey", "public_key", "changetoken", "change_token", "csrf", "xsrf", "cursor", "modulus",
  ]
  private static let randomWords: [StaticString] = [
    "id", "ids", "sha", "zsha", "md", "crc", "etag", "iv", "sig", "mac", "hmac", "tag", "br", "fcm", "apns",
  ]
  private static let cipherPieces: [StaticString] = ["crypt", "cipher", "vault"]
  private static let secretPieces: [StaticString] = ["pass", "secret", "token", "card", "credential", "user"]

  package init(_ name: Bytes) {
    self = name.upTo(128).array.identifierWords.withBytes { words in
      func has(word: [StaticString]) -> Bool { words.hasPart { $0.isOne(of: word) } }
      if words.has(anyOf: Self.plainlyEncrypted) { return .ciphertext }
      if words.has(anyOf: Self.randomPieces) || has(word: Self.randomWords) { return .random }
      // The URL cache's name for a URL.
      if words.equals("request_key") { return .nothing }
      // An "encryption key" is no ciphertext.
      if words.has(anyOf: ["key"]) { return .secret }
      if words.has(anyOf: Self.cipherPieces) || has(word: ["enc", "aes"]) { return .ciphertext }
      if words.has(anyOf: ["passw", "passcode"]) || has(word: ["pin", "zpin", "pw", "pwd"]) { return .typed }
      return words.has(anyOf: Self.secretPieces) ? .secret : .nothing
    }
  }
}
