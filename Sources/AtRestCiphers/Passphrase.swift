import AtRestReading
import AtRestSupport

/// The password of RNCryptor, or of OpenSSL's and CryptoJS's salted form.
package struct Passphrase: CipherKey {
  private static let rnCryptorRounds = 10_000
  private static let rnCryptorHeaderSize = 34
  private static let hmacSize = 32

  private let bytes: [UInt8]
  private let plaintext: Plaintext

  package init(_ bytes: [UInt8], plaintext: Plaintext) {
    self.bytes = bytes
    self.plaintext = plaintext
  }

  package func decrypt(_ start: Bytes, size: Int, into plain: ByteBuffer) -> Decryption? {
    switch CipherHeader(start, size: size) {
    case .rnCryptor: rnCryptor(start, size: size, into: plain)
    case .openSSL: openSSL(start, size: size, into: plain)
    case nil: nil
    }
  }

  /// A version and options, the salts of two keys, an IV, AES-256-CBC, and an HMAC of all that.
  private func rnCryptor(_ start: Bytes, size: Int, into plain: ByteBuffer) -> Decryption? {
    let signed = start.upTo(size - Self.hmacSize)
    func key(saltAt offset: Int) -> [UInt8] {
      Digest.sha1.deriveKey(from: bytes, salt: start.slice(offset, offset + 8).array, iterations: Self.rnCryptorRounds)
    }
    let isWhole = start.count == size
    if isWhole && Digest.sha256.hmac(signed, key: key(saltAt: 10)) != start.from(signed.count).array { return nil }
    let name = CipherHeader.rnCryptor.name
    let message = BlockMessage(
      signed.from(Self.rnCryptorHeaderSize), size: size - Self.rnCryptorHeaderSize - Self.hmacSize, key: key(saltAt: 2))
    let decryption = message?.cbc(iv: start.from(18).block(0), as: name, plaintext: plaintext, into: plain)
    return isWhole && decryption != nil ? Decryption(cipher: name, bits: .infinity) : decryption
  }

  /// `Salted__`, a salt, and AES-256-CBC. CryptoJS derives the key with MD5, and OpenSSL since 1.1 with SHA-256.
  private func openSSL(_ start: Bytes, size: Int, into plain: ByteBuffer) -> Decryption? {
    for digest in [Digest.md5, .sha256] {
      let (key, iv) = digest.bytesToKey(from: bytes, salt: start.slice(8, 16).array)
      let message = BlockMessage(start.from(16), size: size - 16, key: key)
      let decryption = message?.cbc(iv: Block(iv), as: CipherHeader.openSSL.name, plaintext: plaintext, into: plain)
      if decryption?.bits ?? 0 >= Plaintext.proofOfValue { return decryption }
    }
    return nil
  }
}
