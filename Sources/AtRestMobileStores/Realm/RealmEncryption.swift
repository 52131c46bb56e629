import AtRestReading
import AtRestSupport

/// An encrypted Realm: a page of 64 entries, the 64 encrypted pages that they describe, and so on.
enum RealmEncryption {
  static let pageSize = 4096
  private static let pagesPerGroup = 64
  private static let entrySize = 64
  private static let keySize = 64

  /// There is no magic, but little else starts with a table of counters and digests followed by noise.
  static func hasSigns(_ file: Bytes) -> Bool {
    guard file.count >= 2 * pageSize, file.littleEndian(UInt32.self, at: 0) != 0 else { return false }
    for start in stride(from: 0, to: pageSize, by: entrySize) {
      let entry = file.slice(start, start + entrySize)
      let (counter, previous) = (entry.littleEndian(UInt32.self, at: 0), entry.littleEndian(UInt32.self, at: 32))
      guard counter &- previous <= 4 else { return false }
      let zeros = entry.slice(4, 32).occurrences(of: 0)
      guard counter == 0 ? zeros == 28 : zeros < 8 else { return false }
    }
    // Noise has about 16 zeros to a page. Text has none, and most other data far more.
    return (1..<64).contains(file.slice(pageSize, 2 * pageSize).occurrences(of: 0))
  }

  static func lock(of file: Bytes) -> StoreLock {
    let start = file.upTo(2 * pageSize).array
    return StoreLock(keyLengths: [keySize]) { key in
      guard let keys = Keys(key) else { return false }
      return start.withBytes { Page(0, in: $0).counter(hmacKey: keys.hmac) != nil }
    }
  }

  /// Appends the pages, with zeros for any that fails its check. Returns whether none did.
  static func decrypt(_ file: Bytes, with key: StoreKey, into plain: ByteBuffer) throws -> Bool {
    guard let keys = Keys(key), Page(0, in: file).counter(hmacKey: keys.hmac) != nil,
      let cipher = AES(.cbc, key: keys.aes)
    else { throw ReadError(.encrypted, "the key does not open it") }
    var isSound = file.count % pageSize == 0
    let iv = ByteBuffer()
    for number in 0... {
      let page = Page(number, in: file)
      guard page.ciphertext.count == pageSize else { break }
      plain.append(page.ciphertext)
      let room = plain.mutableBytes.from(number * pageSize)
      guard let counter = page.counter(hmacKey: keys.hmac) else {
        if page.wasWritten { isSound = false }
        room.fill(with: 0)
        continue
      }
      iv.removeAll()
      iv.append(counter)
      for shift in stride(from: 0, to: 64, by: 8) { iv.append(UInt8(truncatingIfNeeded: (number * pageSize) >> shift)) }
      cipher.restart(iv: iv.bytes)
      cipher.transform(room)
    }
    return isSound
  }

  private struct Keys {
    let aes: [UInt8]
    let hmac: [UInt8]

    /// Realm derives nothing, so a passphrase can only be the key itself.
    init?(_ key: StoreKey) {
      switch key {
      case .raw(let bytes), .passphrase(let bytes):
        guard bytes.count == keySize else { return nil }
        (aes, hmac) = (Array(bytes.prefix(32)), Array(bytes.suffix(32)))
      }
    }
  }

  private struct Page {
    /// A write counter and an HMAC, then the same for the write before.
    let entry: Bytes
    let ciphertext: Bytes

    init(_ number: Int, in file: Bytes) {
      let (group, index) = number.quotientAndRemainder(dividingBy: pagesPerGroup)
      let table = file.from(group * (pagesPerGroup + 1) * pageSize)
      entry = table.from(index * entrySize).upTo(entrySize)
      ciphertext = table.from((index + 1) * pageSize).upTo(pageSize)
    }

    var wasWritten: Bool { entry.littleEndian(UInt32.self, at: 0) != 0 && ciphertext.contains { $0 != 0 } }

    /// The counter of the write that this ciphertext comes from: the earlier one if the last was interrupted.
    func counter(hmacKey: [UInt8]) -> Bytes? {
      guard wasWritten else { return nil }
      return Digest.sha224.hmac(ciphertext, key: hmacKey).withBytes { hmac in
        [entry.upTo(32), entry.from(32)].first { $0.from(4) == hmac }?.upTo(4)
      }
    }
  }
}
