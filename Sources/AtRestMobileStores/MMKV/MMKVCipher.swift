import AtRestReading
import AtRestSupport

/// The encryption of one MMKV store: AES-CFB over all its entries as one stream.
struct MMKVCipher: Sendable {
  private static let keyLengths = [16, 32]
  /// Enough to refuse nearly every wrong key.
  private static let glanceSize = 48
  /// A lock outlives the file's bytes, so it keeps no more of them than this.
  private static let sampleSize = 64 << 10

  private let sample: [UInt8]
  private let size: Int
  private let iv: [UInt8]?

  /// `ciphertext` is all or the start of `size` bytes.
  init(_ ciphertext: Bytes, of size: Int, iv: [UInt8]?) {
    sample = ciphertext.upTo(Self.sampleSize).array
    self.size = size
    self.iv = iv
  }

  var lock: StoreLock { StoreLock(keyLengths: Set(Self.keyLengths)) { decryptor(for: $0) != nil } }

  /// A decryptor at the start of the stream, or nil if the key is wrong. The file does not say how long its key is.
  func decryptor(for key: StoreKey) -> AES? {
    let secret =
      switch key {
      case .raw(let bytes), .passphrase(let bytes): bytes
      }
    for length in Self.keyLengths {
      let fitted = Array(secret.prefix(length)) + repeatElement(0, count: max(0, length - secret.count))
      guard let aes = AES(.cfb, key: fitted) else { continue }
      func restart() { (iv ?? fitted).withBytes(aes.restart) }
      func evidence(inFirst count: Int) -> MMKVEvidence {
        restart()
        return aes.transformed(Array(sample.prefix(count))).withBytes { MMKVEvidence($0, of: size) }
      }
      if evidence(inFirst: Self.glanceSize).isFlawless, evidence(inFirst: Self.sampleSize).isConclusive {
        restart()
        return aes
      }
    }
    return nil
  }
}
