import AtRestReading
import AtRestSupport

/// A ciphertext of whole AES blocks under one key. Each block is decrypted once, whatever the mode turns out to be.
struct BlockMessage {
  /// The first blocks are enough to choose a mode and an IV.
  private static let mostToWeigh = 1024

  private let ciphertext: Bytes
  private let isWhole: Bool
  private let decrypted: ByteBuffer

  /// `start` is all or the start of `size` bytes, and must outlive the message.
  init?(_ start: Bytes, size: Int, key: [UInt8]) {
    guard size > 0, size % AES.blockSize == 0, let aes = AES(.ecb, key: key) else { return nil }
    isWhole = start.count == size
    ciphertext = start.upTo(start.count - start.count % AES.blockSize)
    decrypted = ByteBuffer(ciphertext)
    aes.transform(decrypted.mutableBytes)
  }

  private var blockCount: Int { ciphertext.count / AES.blockSize }

  func ecb(plaintext: Plaintext, into plain: ByteBuffer) -> Decryption? {
    // One block of ECB is also one of CBC with an IV of zeros, which is CommonCrypto's default.
    guard blockCount > 1, !isWhole || decrypted.bytes.block(blockCount - 1).isPadded else { return nil }
    plain.removeAll()
    plain.append(decrypted.bytes)
    return finish("AES-ECB", plain, plaintext: plaintext)
  }

  /// With the IV that fits best. If none does, the first block is taken for the IV, and gives no plaintext.
  func cbc(ivs: [Block], plaintext: Plaintext, into plain: ByteBuffer) -> Decryption? {
    guard hasPaddedEnd else { return nil }
    let iv = bestIV(of: ivs, plaintext: plaintext)?.iv
    guard iv != nil || blockCount > 1 else { return nil }
    chain(iv: iv, blocks: blockCount, into: plain)
    var decryption = finish("AES-CBC", plain, plaintext: plaintext)
    guard iv == nil, decryption?.bits ?? 0 >= Plaintext.proofOfValue else { return decryption }
    // A real IV would decrypt to noise. Under a constant IV of random bytes, only the rest can tell.
    decryption?.lacksStart = decrypted.bytes.block(0).isPlain || plaintext.startsMidway(plain.bytes)
    return decryption
  }

  /// For a format that says what its IV is.
  func cbc(iv: Block, as cipher: StaticString, plaintext: Plaintext, into plain: ByteBuffer) -> Decryption? {
    chain(iv: iv, blocks: blockCount, into: plain)
    return finish(cipher, plain, plaintext: plaintext)
  }

  /// A candidate that fits better than any known IV, and too well for chance.
  func iv(among candidates: IVCandidates, besides known: [Block], plaintext: Plaintext) -> Block? {
    let knownFit = bestIV(of: known, plaintext: plaintext)?.fit ?? .noise
    guard hasPaddedEnd, knownFit < .confirmed else { return nil }
    if let best = bestIV(of: candidates.all, plaintext: plaintext), best.fit == .confirmed { return best.iv }
    // Random bytes make text by chance far more seldom than other text does.
    let random = candidates.stored.filter { !$0.isPlain }
    return bestIV(of: random, plaintext: plaintext).flatMap { $0.fit > max(knownFit, .record) ? $0.iv : nil }
  }

  private var hasPaddedEnd: Bool {
    !isWhole || blockCount == 1 || (decrypted.bytes.block(blockCount - 1) ^ ciphertext.block(blockCount - 2)).isPadded
  }

  private func bestIV(of ivs: [Block], plaintext: Plaintext) -> (iv: Block, fit: Plaintext.Fit)? {
    let first = decrypted.bytes.block(0)
    let isLast = isWhole && blockCount == 1
    var best: (iv: Block, fit: Plaintext.Fit)?
    let start = ByteBuffer()
    // A record may have any bytes, but among many IVs only a clear start is worth a look.
    let strays = ivs.count > 8 ? 1 : 5
    for iv in ivs where (first ^ iv).isPromising(strays: strays) && (!isLast || (first ^ iv).isPadded) {
      let blocks = min(blockCount, Self.mostToWeigh / AES.blockSize)
      if start.count == 0 || isLast {
        chain(iv: iv, blocks: blocks, into: start)
        if isWhole && blocks == blockCount { start.truncate(to: start.count - (start.bytes.pkcs7PaddingLength ?? 0)) }
      } else {
        start.mutableBytes.store(littleEndian: first ^ iv, at: 0)
      }
      let fit = plaintext.fit(ofStartOf: start.bytes)
      if fit > best?.fit ?? .noise { best = (iv, fit) }
      if fit == .confirmed { break }
    }
    return best
  }

  private func chain(iv: Block?, blocks: Int, into plain: ByteBuffer) {
    let indices = (iv == nil ? 1 : 0)..<blocks
    plain.removeAll()
    plain.append(atMost: indices.count * AES.blockSize) { room in
      for (position, index) in indices.enumerated() {
        let previous = index == 0 ? iv ?? 0 : ciphertext.block(index - 1)
        room.store(littleEndian: decrypted.bytes.block(index) ^ previous, at: position * AES.blockSize)
      }
      return room.count
    }
  }

  private func finish(_ cipher: StaticString, _ plain: ByteBuffer, plaintext: Plaintext) -> Decryption? {
    guard let padding = isWhole ? plain.bytes.pkcs7PaddingLength : 0 else { return nil }
    plain.truncate(to: plain.count - padding)
    return Decryption(cipher: cipher, bits: plaintext.bits(of: plain.bytes, padding: padding))
  }
}
