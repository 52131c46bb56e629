import CCrypto

/// CryptoKit's combined form, from libcrypto: a nonce, the ciphertext and a tag. One instance serves one thread.
package final class SealedBox {
  package enum Cipher: Sendable, CaseIterable {
    case aesGCM, chaChaPoly

    package var name: StaticString { self == .aesGCM ? "AES-GCM" : "ChaChaPoly" }
  }

  package static let nonceSize = 12
  package static let tagSize = 16

  private let context = EVP_CIPHER_CTX_new()
  private let keyLength: Int

  /// Nil if the cipher has no keys of that length.
  package init?(_ cipher: Cipher, keyLength: Int) {
    self.keyLength = keyLength
    let algorithm = cipher == .aesGCM ? Algorithms.aes("gcm", keyLength: keyLength) : Algorithms.chaChaPoly
    guard cipher == .aesGCM || keyLength == 32, let algorithm,
      EVP_CipherInit_ex(context, algorithm, nil, nil, nil, 0) == 1
    else { return nil }
  }

  deinit { EVP_CIPHER_CTX_free(context) }

  /// Replaces the contents of `plain`, and returns whether the tag proves them.
  package func open(_ box: Bytes, key: Bytes, into plain: ByteBuffer) -> Bool {
    let tagStart = box.count - Self.tagSize
    guard tagStart >= Self.nonceSize else { return false }
    transform(box.slice(Self.nonceSize, tagStart), nonce: box, key: key, encrypting: false, into: plain)
    var tag = box.from(tagStart).array
    EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(Self.tagSize), &tag)
    return finish()
  }

  /// Decrypts the start of a box, which proves nothing.
  package func peek(at start: Bytes, key: Bytes, into plain: ByteBuffer) {
    transform(start.from(Self.nonceSize), nonce: start, key: key, encrypting: false, into: plain)
  }

  /// For building test files.
  package func seal(_ plain: Bytes, key: Bytes, nonce: Bytes) -> [UInt8] {
    let ciphertext = ByteBuffer()
    transform(plain, nonce: nonce, key: key, encrypting: true, into: ciphertext)
    _ = finish()
    var tag = [UInt8](repeating: 0, count: Self.tagSize)
    EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, Int32(Self.tagSize), &tag)
    return withExtendedLifetime(ciphertext) { nonce.array + ciphertext.bytes.array + tag }
  }

  private func transform(_ input: Bytes, nonce: Bytes, key: Bytes, encrypting: Bool, into output: ByteBuffer) {
    precondition(key.count == keyLength && nonce.count >= Self.nonceSize)
    EVP_CipherInit_ex(context, nil, nil, key.pointer, nonce.pointer, encrypting ? 1 : 0)
    output.removeAll()
    var rest = input
    while !rest.isEmpty {
      let piece = rest.upTo(1 << 30)
      output.append(atMost: piece.count) { room in
        var written: Int32 = 0
        EVP_CipherUpdate(context, room.pointer, &written, piece.pointer, Int32(piece.count))
        return Int(written)
      }
      rest = rest.from(piece.count)
    }
  }

  private func finish() -> Bool {
    var nothing: UInt8 = 0
    var written: Int32 = 0
    return EVP_CipherFinal_ex(context, &nothing, &written) == 1
  }
}
