import AtRestCiphers
import AtRestReading
import AtRestSupport

/// Decides whether a key opens a lock.
struct KeyProver: Sendable {
  let plaintext: Plaintext
  var ivs = IVCandidates()

  /// `proof` is the evidence that values without a tag must give.
  func opens(_ lock: Lock, with key: StoreKey, proof: Double) -> Bool {
    switch (lock, key) {
    case (.store(let lock), .raw(let bytes)):
      return lock.keyLengths.contains(bytes.count) && lock.opens(key)
    case (.store(let lock), .passphrase):
      return lock.hasSlowPassphrase && lock.opens(key)
    case (.values(let place), .raw(let bytes)):
      guard place.header == nil, var raw = RawKey(bytes, plaintext: plaintext) else { return false }
      raw.glanceAtIV(of: place, among: ivs)
      return raw.opens(place, proof: proof)
    case (.values(let place), .passphrase(let bytes)):
      return place.header != nil && Passphrase(bytes, plaintext: plaintext).opens(place, proof: proof)
    }
  }

  /// A proved key as a walk takes it, with the IVs of the places that it opens.
  func valueKey(_ key: StoreKey, for places: [OpaqueValues]) -> (any ValueKey)? {
    switch key {
    case .passphrase(let bytes):
      return Passphrase(bytes, plaintext: plaintext)
    case .raw(let bytes):
      var raw = RawKey(bytes, plaintext: plaintext)
      for place in places { raw?.learnIV(of: place, among: ivs) }
      return raw
    }
  }
}
