import AtRestReading
import AtRestSupport

/// The encryption of a Hive box: each value is an IV and AES-256-CBC, and as a rule the key goes into checksums.
struct HiveCipher {
  static let keyLength = 32

  private let aes: AES
  private let key: [UInt8]

  /// Hive derives nothing, but apps do use the bytes of a text as the key.
  init?(_ key: StoreKey) {
    switch key {
    case .raw(let bytes), .passphrase(let bytes):
      guard bytes.count == Self.keyLength, let aes = AES(.cbc, key: bytes) else { return nil }
      (self.aes, self.key) = (aes, bytes)
    }
  }

  var checksumSeed: UInt32 { key.withBytes(Digest.sha256.hash).withBytes { crc32(of: $0) } }

  /// Replaces the contents of `plain`. Of a value that is cut short, it gives the whole blocks.
  func decrypt(_ value: Bytes, into plain: ByteBuffer) {
    plain.removeAll()
    plain.append(value.slice(AES.blockSize, value.count - value.count % AES.blockSize))
    aes.restart(iv: value)
    aes.transform(plain.mutableBytes)
    plain.truncate(to: plain.count - (plain.bytes.pkcs7PaddingLength ?? 0))
  }

  /// Refuses nearly every wrong key for the price of one block, however long the frame is.
  func paddingLength(of content: Bytes) -> Int? {
    aes.restart(iv: content.from(content.count - 2 * AES.blockSize))
    return aes.transformed(content.from(content.count - AES.blockSize).array).withBytes(\.pkcs7PaddingLength)
  }
}
