import CCrypto

/// libcrypto's algorithms, each looked up once. A look-up takes a lock, and longer than trying a key does.
enum Algorithms {
  // They are never changed or freed.
  nonisolated(unsafe) static let digests = Dictionary(
    uniqueKeysWithValues: Digest.allCases.map { ($0, EVP_MD_fetch(nil, $0.rawValue, nil)) }
  ).compactMapValues { $0 }

  nonisolated(unsafe) static let chaChaPoly = EVP_CIPHER_fetch(nil, "chacha20-poly1305", nil)

  nonisolated(unsafe) private static let aesByMode = Dictionary(
    uniqueKeysWithValues: ["cbc", "ctr", "cfb", "ecb", "wrap", "gcm"].map { mode in
      (mode, [128, 192, 256].map { EVP_CIPHER_fetch(nil, "aes-\($0)-\(mode)", nil) })
    })

  /// Nil if AES has no keys of that length.
  static func aes(_ mode: String, keyLength: Int) -> OpaquePointer? {
    AES.keyLengths.contains(keyLength) ? aesByMode[mode]?[keyLength / 8 - 2] : nil
  }
}
