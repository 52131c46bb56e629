import AtRestReading
import AtRestSupport

/// Something that may be the key of single values.
package protocol CipherKey: ValueKey {
  /// Replaces the contents of `plain` with the likeliest reading of `start`, which is all or the start of `size` bytes.
  func decrypt(_ start: Bytes, size: Int, into plain: ByteBuffer) -> Decryption?
}

extension CipherKey {
  package func open(_ value: Bytes, into plain: ByteBuffer) -> Decryption? {
    decrypt(value, size: value.count, into: plain).flatMap { $0.bits >= Plaintext.proofOfValue ? $0 : nil }
  }

  /// Whether the samples of a place give that much evidence between them.
  package func opens(_ place: OpaqueValues, proof: Double) -> Bool {
    let plain = ByteBuffer()
    var bits = 0.0
    // Under a slow derivation a wrong key must cost only one trial.
    for sample in place.samples.prefix(place.header == .rnCryptor ? 1 : .max) {
      let own = sample.start.withBytes { decrypt($0, size: sample.size, into: plain) }?.bits ?? 0
      // Among several samples, some would add a few bits by chance.
      if own >= Plaintext.proofOfValue { bits += own }
      if bits >= proof { return true }
    }
    return false
  }
}
