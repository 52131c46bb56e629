import AtRestReading
import AtRestSupport

/// The first page of a SQLCipher database, which tests a key and shows the settings that the file does not state.
struct EncryptedFirstPage: Sendable {
  static let largestSize = 65536

  private static let keySize = 32
  private static let saltSize = 16
  private static let plainHeaderSize = 32
  /// How versions 4, 3, and 2 and 1 derive a key from a passphrase.
  private static let derivations: [(digest: Digest, iterations: Int)] = [
    (.sha512, 256_000), (.sha1, 64000), (.sha1, 4000),
  ]
  /// The HMACs that each size of tail has room for, the usual one first.
  private static let tails: [(size: Int, digests: [Digest])] = [(80, [.sha512]), (48, [.sha1, .sha256]), (16, [])]

  /// The page, and perhaps more, since its size is not known.
  private let bytes: [UInt8]
  private let hasPlainHeader: Bool

  init(_ source: any ByteSource, at offset: Int = 0) throws {
    let buffer = ByteBuffer()
    defer { withExtendedLifetime(buffer) {} }
    try source.read(at: offset, count: Self.largestSize, appendingTo: buffer)
    bytes = buffer.bytes.array
    hasPlainHeader = buffer.bytes.starts(with: SQLiteImage.magic)
  }

  /// The cipher for the sink's key. Without one it lists a gap, offers a lock and returns nil.
  func unlock(as knownAppearance: String? = nil, isDoubtful: Bool = false, with sink: ValueSink) -> PageCipher? {
    var lock = StoreLock(keyLengths: [Self.keySize, Self.keySize + Self.saltSize], hasSlowPassphrase: !hasPlainHeader) {
      cipher(for: $0) != nil
    }
    lock.isDoubtful = isDoubtful
    let usualAppearance =
      hasPlainHeader ? "an encrypted database, probably SQLCipher with a plaintext header" : "a SQLCipher database"
    let appearance = knownAppearance ?? usualAppearance
    guard let key = sink.files.key(for: lock, appearance: appearance) else { return nil }
    if let cipher = cipher(for: key) { return cipher }
    sink.report(ReadError(.encrypted, "appears to be \(appearance), which the key does not open"))
    return nil
  }

  /// Nil for a plaintext header, where the app keeps the salt elsewhere.
  private var storedSalt: [UInt8]? { hasPlainHeader ? nil : Array(bytes.prefix(Self.saltSize)) }

  private func cipher(for key: StoreKey) -> PageCipher? {
    switch key {
    case .raw(let raw):
      return cipher(forRaw: raw)
    case .passphrase(let text):
      if let raw = Self.rawKey(spelledBy: text) { return cipher(forRaw: raw) }
      guard let salt = storedSalt else { return nil }
      for (digest, iterations) in Self.derivations {
        let derived = digest.deriveKey(from: text, salt: salt, iterations: iterations)
        if let cipher = cipher(forRaw: derived) { return cipher }
      }
      return nil
    }
  }

  /// SQLCipher takes `x'…'` with 64 or 96 digits as the key itself, and anything else as a passphrase.
  private static func rawKey(spelledBy text: [UInt8]) -> [UInt8]? {
    let digits = Array(text.dropFirst(2).dropLast())
    guard digits.count == 2 * keySize || digits.count == 2 * (keySize + saltSize),
      text[0] | 0x20 == "x", text[1] == "'", text[text.count - 1] == "'", digits.allSatisfy({ $0.isHexDigit })
    else { return nil }
    let raw = ByteBuffer()
    digits.withBytes { Hex.decode($0, into: raw) }
    return raw.array
  }

  private func cipher(forRaw raw: [UInt8]) -> PageCipher? {
    let bringsSalt = raw.count == Self.keySize + Self.saltSize
    let key = Array(raw.prefix(Self.keySize))
    guard bringsSalt || raw.count == Self.keySize, let aes = AES(.cbc, key: key), isRightKey(aes) else { return nil }
    let salt = bringsSalt ? Array(raw.suffix(Self.saltSize)) : storedSalt
    for pageSize in (9...16).map({ 1 << $0 }) where pageSize <= bytes.count {
      for tail in Self.tails {
        let clearSize = hasPlainHeader ? Self.plainHeaderSize : Self.saltSize
        var cipher = PageCipher(key: key, pageSize: pageSize, tailSize: tail.size, clearSize: clearSize)
        guard givesValidHeader(cipher, using: aes) else { continue }
        guard let salt, !tail.digests.isEmpty else { return cipher }
        let candidates = Self.authentications(tail.digests, key: key, salt: salt)
        for candidate in candidates {
          cipher.authentication = candidate
          if bytes.withBytes({ cipher.isIntact($0, number: 1) }) { return cipher }
        }
        // The salt is wrong, or else the page is damaged and the rest is still worth reading.
        cipher.authentication = candidates[0]
        return salt == storedSalt ? cipher : nil
      }
    }
    return nil
  }

  /// Bytes 72 to 91 of SQLite's header are zeros. In CBC they can be decrypted from the block before them, so a key
  /// is tested without knowing the page size or the version.
  private func isRightKey(_ aes: AES) -> Bool {
    guard bytes.count >= 96 else { return false }
    return aes.transformed(Array(bytes[48..<96]))[72 - 48..<92 - 48].allSatisfy { $0 == 0 }
  }

  /// The first encrypted block comes out right only if the IV is taken from the right place.
  private func givesValidHeader(_ cipher: PageCipher, using aes: AES) -> Bool {
    let page = bytes.withBytes { ByteBuffer($0.upTo(cipher.pageSize)) }
    defer { withExtendedLifetime(page) {} }
    cipher.decrypt(page.mutableBytes, number: 1, using: aes)
    let header = page.bytes
    let (statedSize, payloadFractions, schemaFormat) = (
      header.uint16(at: 16), header.slice(21, 24), header.uint32(at: 44)
    )
    return (statedSize == 1 ? 65536 : statedSize) == cipher.pageSize && Int(header[20]) >= cipher.tailSize
      && payloadFractions.elementsEqual([64, 32, 32]) && schemaFormat <= 4
  }

  /// An app can choose the hash of the HMAC and the hash that derives its key separately.
  private static func authentications(_ digests: [Digest], key: [UInt8], salt: [UInt8]) -> [PageCipher.Authentication] {
    digests.flatMap { digest in
      ([digest] + [Digest.sha512, .sha256, .sha1].filter { $0 != digest }).map { deriving in
        PageCipher.Authentication(
          digest: digest, key: deriving.deriveKey(from: key, salt: salt.map { $0 ^ 0x3A }, iterations: 2))
      }
    }
  }
}
