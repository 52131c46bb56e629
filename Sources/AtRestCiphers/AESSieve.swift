import AtRestReading
import AtRestSupport

/// Turns wrong keys away for many places at once: a key is set up once, and a block or two of every sample go through
/// it in one call. What passes still has to be proved. One instance serves one thread.
package final class AESSieve {
  /// The blocks of one sample of CBC or ECB. They are its first, its second and its last.
  private struct Chain {
    let place: Int
    let first: Block
    let beforeLast: Block
    let blockCount: Int
    let isWhole: Bool
  }

  /// The start of one sample of GCM.
  private struct Box {
    let place: Int
    let ciphertext: Block
    /// Ones where the block has ciphertext.
    let mask: Block
  }

  private static let samplesOfPlace = 2

  private var chains: [Chain] = []
  private var boxes: [Box] = []
  private let chainBlocks = ByteBuffer()
  private let counters = ByteBuffer()
  private let output = ByteBuffer()
  private let paddedSeeds: [Block]
  private let ivs: IVCandidates
  /// By the key's length.
  private var ciphers: [(decrypting: AES?, encrypting: AES?)] = []

  package init(_ places: [OpaqueValues], plaintext: Plaintext, ivs: IVCandidates) {
    self.ivs = ivs
    paddedSeeds = plaintext.paddedSeeds
    ciphers = AES.keyLengths.sorted().map { length in
      let key = [UInt8](repeating: 0, count: length)
      return (AES(.ecb, key: key), AES(.ecb, key: key, encrypting: true))
    }
    for (index, place) in places.enumerated() {
      for sample in place.samples.prefix(Self.samplesOfPlace) {
        sample.start.withBytes { add($0, size: sample.size, of: index) }
      }
    }
  }

  /// About how many nanoseconds a place adds to each key.
  package static func cost(of place: OpaqueValues) -> Int {
    place.samples.prefix(samplesOfPlace).reduce(0) { cost, sample in
      let ofChain = sample.size == AES.blockSize ? 40 : 20
      return cost + (sample.size % AES.blockSize == 0 ? ofChain : 0) + SealedStart.cost(ofSize: sample.size) + 10
    }
  }

  /// The indices of the places that the key may open.
  package func places(for key: Bytes) -> [Int] {
    let cipher = ciphers[key.count / 8 - 2]
    var passed: [Int] = []
    if !chains.isEmpty, let aes = cipher.decrypting {
      let decrypted = run(chainBlocks, through: aes, key: key)
      let asIV = key.block(0)
      for index in chains.indices where passes(chains[index], decrypted.from(48 &* index), keyAsIV: asIV) {
        passed.append(chains[index].place)
      }
    }
    if !boxes.isEmpty, let aes = cipher.encrypting {
      let stream = run(counters, through: aes, key: key)
      for index in boxes.indices {
        let box = boxes[index]
        if SealedStart.isPromising(stream.block(index) ^ box.ciphertext, mask: box.mask) { passed.append(box.place) }
      }
    }
    return passed
  }

  private func add(_ start: Bytes, size: Int, of place: Int) {
    if size % AES.blockSize == 0 {
      let count = start.count / AES.blockSize
      chains.append(
        Chain(
          place: place, first: start.block(0), beforeLast: start.block(count - 2), blockCount: count,
          isWhole: start.count == size))
      for index in [0, min(1, count - 1), count - 1] {
        chainBlocks.append(start.from(index * AES.blockSize).upTo(AES.blockSize))
      }
    }
    guard let mask = SealedStart.mask(ofSize: size) else { return }
    boxes.append(Box(place: place, ciphertext: start.from(SealedBox.nonceSize).block(0), mask: mask))
    // GCM keeps the counters 0 and 1 for its tag.
    counters.append(start.upTo(SealedBox.nonceSize))
    counters.append(Bytes("\0\0\0\u{2}"))
  }

  @inline(__always) private func run(_ blocks: ByteBuffer, through aes: AES, key: Bytes) -> Bytes {
    output.removeAll()
    output.append(blocks.bytes)
    aes.rekey(key)
    aes.transform(output.mutableBytes)
    return output.bytes
  }

  @inline(__always) private func passes(_ chain: Chain, _ decrypted: Bytes, keyAsIV: Block) -> Bool {
    let first = decrypted.block(0)
    if chain.blockCount == 1 {
      // An IV of text or of small numbers leaves text without high bits too.
      if first.isPromising(strays: 0) || (first ^ keyAsIV).isPromising(strays: 0) { return true }
      return paddedSeeds.contains { ivs.contains(first ^ $0) }
    }
    let last = decrypted.block(2)
    guard !chain.isWhole || last.isPadded || (last ^ chain.beforeLast).isPadded else { return false }
    let strays = chain.isWhole ? 4 : 1
    return first.isPromising(strays: strays) || (first ^ keyAsIV).isPromising(strays: strays)
      || (decrypted.block(1) ^ chain.first).isPromising(strays: strays)
  }
}
