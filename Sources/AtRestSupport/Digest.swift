import CCrypto

/// A hash function from libcrypto.
package enum Digest: String, Sendable, CaseIterable {
  case md5 = "MD5"
  case sha1 = "SHA-1"
  case sha224 = "SHA-224"
  case sha256 = "SHA-256"
  case sha512 = "SHA-512"

  private var algorithm: OpaquePointer? { Algorithms.digests[self] }

  package func hash(_ bytes: Bytes) -> [UInt8] {
    let hasher = Hasher(self)
    hasher.update(bytes)
    return hasher.finish()
  }

  package func hash(_ text: String) -> [UInt8] { text.withBytes(hash) }

  package func hmac(_ message: Bytes, key: [UInt8]) -> [UInt8] {
    var output = [UInt8](repeating: 0, count: Int(EVP_MAX_MD_SIZE))
    var length: UInt32 = 0
    HMAC(algorithm, key, Int32(clamping: key.count), message.pointer, message.count, &output, &length)
    return Array(output.prefix(Int(length)))
  }

  /// Derives a key with PBKDF2.
  package func deriveKey(from password: [UInt8], salt: [UInt8], iterations: Int, length: Int = 32) -> [UInt8] {
    var key = [UInt8](repeating: 0, count: length)
    PKCS5_PBKDF2_HMAC(
      password.map { CChar(bitPattern: $0) }, Int32(clamping: password.count), salt, Int32(clamping: salt.count),
      Int32(clamping: iterations), algorithm, Int32(clamping: length), &key)
    return key
  }

  /// Derives a key and an IV for AES-256-CBC as `openssl enc` does, from a salt of eight bytes.
  package func bytesToKey(from password: [UInt8], salt: [UInt8]) -> (key: [UInt8], iv: [UInt8]) {
    precondition(salt.count == 8)
    var key = [UInt8](repeating: 0, count: 32)
    var iv = [UInt8](repeating: 0, count: AES.blockSize)
    let cipher = Algorithms.aes("cbc", keyLength: key.count)
    EVP_BytesToKey(cipher, algorithm, salt, password, Int32(clamping: password.count), 1, &key, &iv)
    return (key, iv)
  }

  /// Hashes data that comes in pieces.
  package final class Hasher {
    private let context = EVP_MD_CTX_new()

    package init(_ digest: Digest) {
      guard EVP_DigestInit_ex(context, digest.algorithm, nil) == 1 else {
        fatalError("libcrypto does not provide \(digest.rawValue)")
      }
    }

    deinit { EVP_MD_CTX_free(context) }

    package func update(_ bytes: Bytes) { EVP_DigestUpdate(context, bytes.pointer, bytes.count) }

    package func finish() -> [UInt8] {
      var output = [UInt8](repeating: 0, count: Int(EVP_MAX_MD_SIZE))
      var length: UInt32 = 0
      EVP_DigestFinal_ex(context, &output, &length)
      return Array(output.prefix(Int(length)))
    }
  }
}
