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

  /// Looks among the constants at hand for the IV of a value in CBC, and keeps it.
  package mutating func learnIV(of sample: OpaqueValues.Sample, among candidates: IVCandidates) {
    let found = sample.start.withBytes {
      BlockMessage($0, size: sample.size, key: bytes)?.iv(among: candidates, besides: ivs, plaintext: plaintext)
    }
    guard let found else { return }
    // An IV that the app has stored is one row's, and the other rows have theirs.
    ivs += candidates.stored.contains(found) ? candidates.stored : [found]
  }

  /// A quicker way for a value of one block: if it holds a seed, that says what its IV is.
  package mutating func learnIV(ofSeedIn sample: OpaqueValues.Sample, among candidates: IVCandidates) {
    guard let decrypted = AES(.ecb, key: bytes)?.transformed(sample.start) else { return }
    ivs += plaintext.paddedSeeds.map { Block(decrypted) ^ $0 }.filter(candidates.contains)
  }
}
