import AtRestSupport

/// The files of a SQLCipher database: what real SQLite wrote, with every page encrypted afterwards.
/// The checksums of the log and the journal are left as they were.
package struct SQLCipherBuilder {
  package static let defaultKey = [UInt8](1...32)
  package static let defaultSalt = [UInt8](101...116)

  package var encrypted: SQLiteBuilder
  /// The cipher's key, derived from the passphrase if there is one.
  package let key: [UInt8]

  private let pageSize: Int
  private let tailSize: Int
  private let digest: Digest
  private let salt: [UInt8]
  private let hasPlainHeader: Bool

  package init(
    _ sql: String, passphrase: String? = nil, version: Int = 4, pageSize: Int? = nil, salt: [UInt8] = defaultSalt,
    hasPlainHeader: Bool = false
  ) throws {
    let digest = version == 4 ? Digest.sha512 : .sha1
    let iterations = [4: 256_000, 3: 64000][version] ?? 4000
    (self.digest, self.salt, self.hasPlainHeader) = (digest, salt, hasPlainHeader)
    self.pageSize = pageSize ?? (version == 4 ? 4096 : 1024)
    tailSize = [4: 80, 1: 16][version] ?? 48
    key = passphrase.map { digest.deriveKey(from: $0.bytes, salt: salt, iterations: iterations) } ?? Self.defaultKey
    encrypted = try SQLiteBuilder("PRAGMA page_size = \(self.pageSize);" + sql, reservedBytes: Int32(tailSize))

    encrypted.database = encrypting(encrypted.database, from: 0, before: 0, after: 0)
    encrypted.sidecars["-wal"] = encrypted.sidecars["-wal"].map { encrypting($0, from: 32, before: 24, after: 0) }
    encrypted.sidecars["-journal"] = encrypted.sidecars["-journal"].map {
      encrypting($0, from: 512, before: 4, after: 4)
    }
  }

  /// The database first, and then its sidecars.
  package func files(at path: String = "app.db") -> [(path: String, bytes: [UInt8])] { encrypted.files(at: path) }

  /// Encrypts a run of pages, each between `before` bytes that start with its number and `after` bytes.
  private func encrypting(_ file: [UInt8], from first: Int, before: Int, after: Int) -> [UInt8] {
    var file = file
    for start in stride(from: first, through: file.count - before - pageSize, by: before + pageSize + after) {
      let number = before == 0 ? start / pageSize + 1 : file[start..<start + 4].reduce(0) { $0 << 8 | Int($1) }
      let range = start + before..<start + before + pageSize
      file.replaceSubrange(range, with: encrypting(page: Array(file[range]), number: number))
    }
    return file
  }

  private func encrypting(page: [UInt8], number: Int) -> [UInt8] {
    let clear = number != 1 ? [] : hasPlainHeader ? Array(page.prefix(32)) : salt
    let noise = (page + salt + "\(number)".bytes).withBytes(Digest.sha512.hash)
    let iv = Array(noise.prefix(16))
    let plain = Array(page[clear.count..<pageSize - tailSize])
    let body = (AES(.cbc, key: key, iv: iv, encrypting: true)?.transformed(plain) ?? []) + iv
    let hmacKey = digest.deriveKey(from: key, salt: salt.map { $0 ^ 0x3A }, iterations: 2)
    let message = body + (0..<4).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
    let hmac = message.withBytes { digest.hmac($0, key: hmacKey) }
    return Array((clear + body + hmac + noise.suffix(16)).prefix(pageSize))
  }
}
