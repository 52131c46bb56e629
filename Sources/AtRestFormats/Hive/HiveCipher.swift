import AtRestSupport

/// The encryption of a Hive box: each value is an IV and AES-256-CBC, and the key goes into every checksum.
struct HiveCipher {
  private static let keyLength = 32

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

  /// Tests keys on the first and the shortest frame with a value, so that damage to one does not lock the box.
  static func lock(for file: Bytes) -> StoreLock {
    let frames = HiveFrame.all(in: file).lazy.filter { $0.isWhole && !$0.isRemoval }
    let first = frames.first { _ in true }
    let shortest = frames.dropFirst().min { $0.content.count < $1.content.count }
    let samples = [first, shortest].compactMap { $0 }.map { (content: $0.content.array, checksum: $0.checksum) }
    return StoreLock(keyLengths: [keyLength]) { key in
      guard let cipher = HiveCipher(key) else { return false }
      return samples.contains { sample in
        sample.content.withBytes {
          cipher.endsInPadding($0) && crc32(of: $0, continuing: cipher.checksumSeed) == sample.checksum
        }
      }
    }
  }

  /// Replaces the contents of `plain`. Of a value that is cut short, it gives the whole blocks.
  func decrypt(_ value: Bytes, into plain: ByteBuffer) {
    plain.removeAll()
    plain.append(value.slice(AES.blockSize, value.count - value.count % AES.blockSize))
    aes.restart(iv: value)
    aes.transform(plain.mutableBytes)
    plain.truncate(to: plain.count - (plain.bytes.pkcs7PaddingLength ?? 0))
  }

  /// Refuses nearly every wrong key for the price of one block, however long the frame is.
  private func endsInPadding(_ content: Bytes) -> Bool {
    aes.restart(iv: content.from(content.count - 2 * AES.blockSize))
    return aes.transformed(content.from(content.count - AES.blockSize).array).withBytes(\.pkcs7PaddingLength) != nil
  }
}
