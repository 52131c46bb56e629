import AtRestSupport

/// The key and the settings of one database. A page is AES-256-CBC ciphertext and then a tail: the IV and an HMAC.
struct PageCipher: Sendable {
  struct Authentication {
    let digest: Digest
    let key: [UInt8]
  }

  let key: [UInt8]
  let pageSize: Int
  let tailSize: Int
  /// The bytes at the start of the first page that are not encrypted: the salt, or part of SQLite's header.
  let clearSize: Int
  /// Nil if pages have no HMAC, or if the salt that its key needs is unknown.
  var authentication: Authentication?

  /// Decrypts a page in place, and blanks its tail. A page that was cut short has lost its IV, and so its first block.
  func decrypt(_ page: MutableBytes, number: Int, using aes: AES) {
    guard !page.bytes.isAllZeros else { return }
    let end = min(pageSize - tailSize, page.count / AES.blockSize * AES.blockSize)
    let body = page.slice(min(end, start(ofPage: number)), end)
    let iv = page.bytes.from(pageSize - tailSize).upTo(AES.blockSize)
    aes.restart(iv: iv)
    aes.transform(body)
    if iv.count < AES.blockSize { body.upTo(AES.blockSize).fill(with: 0) }
    page.from(end).fill(with: 0)
    if number == 1 { page.copy(from: Bytes(SQLiteImage.magic)) }
  }

  /// Whether an encrypted page matches its HMAC, as far as that can be told. A blank page was never written.
  func isIntact(_ page: Bytes, number: Int) -> Bool {
    guard let authentication, !page.isAllZeros else { return true }
    let end = pageSize - tailSize + AES.blockSize
    let message = ByteBuffer(capacity: pageSize)
    defer { withExtendedLifetime(message) {} }
    message.append(page.slice(start(ofPage: number), end))
    for shift in stride(from: 0, to: 32, by: 8) { message.append(UInt8(truncatingIfNeeded: number >> shift)) }
    let expected = authentication.digest.hmac(message.bytes, key: authentication.key)
    return expected.withBytes { page.from(end).starts(with: $0) }
  }

  private func start(ofPage number: Int) -> Int { number == 1 ? clearSize : 0 }
}
