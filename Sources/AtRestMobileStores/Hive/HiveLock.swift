import AtRestReading
import AtRestSupport

/// Tests keys on a few frames of an encrypted box, so that damage to one does not lock it.
struct HiveLock: Sendable {
  /// A frame whose checksum starts from the key.
  private struct Sealed {
    let content: [UInt8]
    let checksum: UInt32
  }

  /// A value whose frame has a plain checksum, so that only its plaintext can vouch for a key.
  private struct Unsealed {
    /// The IV and the first blocks.
    let start: [UInt8]
    /// The last two blocks.
    let end: [UInt8]
    let size: Int
  }

  private static let mostUnsealed = 6
  private static let startSize = 8 * AES.blockSize
  /// A wrong key gives this many bits of evidence about once in 2^36 tries.
  private static let proof = 36.0

  private let sealed: [Sealed]
  private let unsealed: [Unsealed]

  init(_ file: Bytes) {
    let frames = HiveFrame.all(in: file).lazy.filter { $0.isWhole && !$0.isRemoval }
    let keyed = frames.filter { !$0.isIntact() }
    let first = keyed.first { _ in true }
    let shortest = keyed.dropFirst().min { $0.content.count < $1.content.count }
    sealed = [first, shortest].compactMap { $0 }.map { Sealed(content: $0.content.array, checksum: $0.checksum) }
    unsealed = frames.filter { $0.isIntact() && $0.looksEncrypted }.prefix(Self.mostUnsealed).map { frame in
      let value = frame.value
      return Unsealed(
        start: value.upTo(Self.startSize).array, end: value.from(value.count - 2 * AES.blockSize).array,
        size: value.count - AES.blockSize)
    }
  }

  @Sendable func opens(_ key: StoreKey) -> Bool {
    guard let cipher = HiveCipher(key) else { return false }
    return sealed.contains { opens($0, with: cipher) } || opensUnsealed(with: cipher)
  }

  private func opens(_ frame: Sealed, with cipher: HiveCipher) -> Bool {
    frame.content.withBytes {
      cipher.paddingLength(of: $0) != nil && crc32(of: $0, continuing: cipher.checksumSeed) == frame.checksum
    }
  }

  private func opensUnsealed(with cipher: HiveCipher) -> Bool {
    var bits = 0.0
    for value in unsealed {
      guard let padding = value.end.withBytes(cipher.paddingLength) else { return false }
      let plain = ByteBuffer()
      defer { withExtendedLifetime(plain) {} }
      value.start.withBytes { cipher.decrypt($0, into: plain) }
      bits += 8 * Double(padding) + Self.evidence(in: plain.bytes, ofSize: value.size - padding)
    }
    return bits >= Self.proof
  }

  /// How much likelier the start of a value is as Hive's plaintext than as noise, in bits.
  private static func evidence(in start: Bytes, ofSize size: Int) -> Double {
    // A string or bytes: a type, and then the length of the rest.
    if size >= 5 && Int(start.littleEndian(UInt32.self, at: 1)) == size - 5 { return 32 }
    return start.bitsOfStructure
  }
}
