import AtRestReading
import AtRestSupport

/// A key of 16, 24 or 32 bytes, for AES-GCM, ChaChaPoly, AES-CBC and AES-ECB.
package struct RawKey: CipherKey {
  private let bytes: [UInt8]
  private let plaintext: Plaintext
  /// For CBC, besides a value's own first block.
  private var ivs: [Block]

  package init?(_ bytes: [UInt8], plaintext: Plaintext) {
    guard AES.keyLengths.contains(bytes.count) else { return nil }
    self.bytes = bytes
    self.plaintext = plaintext
    ivs = [0, Block(bytes)]
  }

  package func decrypt(_ start: Bytes, size: Int, into plain: ByteBuffer) -> Decryption? {
    let isWhole = start.count == size
    var best: Decryption?
    let scratch = ByteBuffer()
    func consider(_ decryption: Decryption?) {
      guard let decryption, decryption.bits > best?.bits ?? 0 else { return }
      best = decryption
      plain.removeAll()
      plain.append(scratch.bytes)
    }
    if let blocks = BlockMessage(start, size: size, key: bytes) {
      consider(blocks.cbc(ivs: ivs, plaintext: plaintext, into: scratch))
      consider(blocks.ecb(plaintext: plaintext, into: scratch))
    }
    for cipher in SealedBox.Cipher.allCases where size > SealedBox.nonceSize + SealedBox.tagSize {
      guard best?.bits ?? 0 < Plaintext.proofOfKey, let box = SealedBox(cipher, keyLength: bytes.count) else {
        continue
      }
      bytes.withBytes { key in
        if !isWhole {
          box.peek(at: start, key: key, into: scratch)
          consider(Decryption(cipher: cipher.name, bits: plaintext.bits(of: scratch.bytes)))
        } else if box.open(start, key: key, into: scratch) {
          consider(Decryption(cipher: cipher.name, bits: .infinity))
        }
      }
    }
    return best
  }

  /// Looks among the constants at hand for the IV of a place in CBC, and keeps it.
  package mutating func learnIV(of place: OpaqueValues, among candidates: IVCandidates) {
    learnIV(bySeedIn: place.firstBlocks, among: candidates)
    for sample in place.samples {
      let found = sample.start.withBytes {
        BlockMessage($0, size: sample.size, key: bytes)?.iv(among: candidates, besides: ivs, plaintext: plaintext)
      }
      if let found { keep(found, among: candidates) }
    }
  }

  /// The little that is worth doing for a key that is not proved yet, since one block gives no evidence without its IV.
  package mutating func glanceAtIV(of place: OpaqueValues, among candidates: IVCandidates) {
    guard let first = place.samples.first(where: { $0.size <= 2 * AES.blockSize && $0.size % AES.blockSize == 0 }),
      let decrypted = AES(.ecb, key: bytes)?.transformed(first.start)
    else { return }
    let blocks = Block(decrypted).isPlain ? place.firstBlocks : place.samples.flatMap { $0.start.prefix(AES.blockSize) }
    learnIV(bySeedIn: blocks, among: candidates)
  }

  /// A first block that holds a seed says what its IV is.
  private mutating func learnIV(bySeedIn blocks: [UInt8], among candidates: IVCandidates) {
    AES(.ecb, key: bytes)?.transformed(blocks).withBytes { decrypted in
      for index in 0..<decrypted.count / AES.blockSize {
        for seed in plaintext.startsOfSeeds where candidates.contains(decrypted.block(index) ^ seed) {
          keep(decrypted.block(index) ^ seed, among: candidates)
        }
      }
    }
  }

  private mutating func keep(_ iv: Block, among candidates: IVCandidates) {
    guard !ivs.contains(iv) else { return }
    // It goes first, since another IV of text can make other text of the same block.
    ivs.insert(iv, at: 0)
    // A random IV that the app has stored is one row's, and the other rows have theirs.
    if !iv.isPlain && candidates.stored.contains(iv) { ivs += candidates.stored.filter { !$0.isPlain } }
  }
}
