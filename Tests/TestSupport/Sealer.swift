import AtRestSupport

/// Encrypts single values the ways in which apps do.
package struct Sealer {
  package var random = SeededRandom(seed: 13)

  package init() {}

  package mutating func box(_ plain: [UInt8], key: [UInt8], cipher: SealedBox.Cipher = .aesGCM) -> [UInt8] {
    let nonce = random.bytes(SealedBox.nonceSize)
    let box = SealedBox(cipher, keyLength: key.count)
    return plain.withBytes { plain in
      key.withBytes { key in nonce.withBytes { box?.seal(plain, key: key, nonce: $0) } }
    } ?? []
  }

  package func ecb(_ plain: [UInt8], key: [UInt8]) -> [UInt8] { encrypt(plain, .ecb, key: key, iv: []) }

  package func cbc(_ plain: [UInt8], key: [UInt8], iv: [UInt8] = []) -> [UInt8] {
    encrypt(plain, .cbc, key: key, iv: iv)
  }

  package mutating func cbcAfterIV(_ plain: [UInt8], key: [UInt8]) -> [UInt8] {
    let iv = random.bytes(AES.blockSize)
    return iv + cbc(plain, key: key, iv: iv)
  }

  package mutating func rnCryptor(_ plain: [UInt8], password: String) -> [UInt8] {
    let salts = [random.bytes(8), random.bytes(8)]
    let keys = salts.map { Digest.sha1.deriveKey(from: password.bytes, salt: $0, iterations: 10_000) }
    let message = [3, 1] + salts.joined() + cbcAfterIV(plain, key: keys[0])
    return FuzzCorpus.add(message + message.withBytes { Digest.sha256.hmac($0, key: keys[1]) }, as: "ciphertext")
  }

  package mutating func cryptoJS(_ plain: [UInt8], password: String) -> [UInt8] {
    let salt = random.bytes(8)
    let (key, iv) = Digest.md5.bytesToKey(from: password.bytes, salt: salt)
    return FuzzCorpus.add("Salted__".bytes + salt + cbc(plain, key: key, iv: iv), as: "ciphertext")
  }

  private func encrypt(_ plain: [UInt8], _ mode: AES.Mode, key: [UInt8], iv: [UInt8]) -> [UInt8] {
    let padding = AES.blockSize - plain.count % AES.blockSize
    let padded = plain + repeatElement(UInt8(padding), count: padding)
    return FuzzCorpus.add(AES(mode, key: key, iv: iv, encrypting: true)?.transformed(padded) ?? [], as: "ciphertext")
  }
}
