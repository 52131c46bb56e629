import AtRestCiphers
import AtRestReading
import AtRestSupport

/// Something that a key may open.
enum Lock: Sendable {
  case store(StoreLock)
  case values(OpaqueValues)

  /// Whether it may well be no ciphertext, and so gets less of the effort.
  var isDoubtful: Bool {
    switch self {
    case .store(let lock): lock.isDoubtful
    case .values(let place): place.likelihood == .possible
    }
  }

  /// Lower for those that deserve more of the effort.
  var precedence: Int {
    switch self {
    case .store: 0
    case .values(let place): place.likelihood == .likely ? 1 : 2
    }
  }

  var place: OpaqueValues? {
    if case .values(let place) = self { place } else { nil }
  }
}

extension StoreSummary {
  /// What is shut in the store, the store itself first.
  var locks: [Lock] { (lock.map { [.store($0)] } ?? []) + opaque.places.map(Lock.values) }
}

/// One way of testing candidates on locks. Costs are in about nanoseconds, but they are counted and never timed.
enum KeyTest: CaseIterable {
  case aes, chaCha
  /// Every cipher in full, which also proves the key of a plaintext that looks random.
  case thorough
  case openSSL, rnCryptor
  case storeKey, storePassphrase

  var takesPassphrase: Bool { self == .openSSL || isSlow }
  /// Whether it derives keys in a way that is meant to be slow.
  var isSlow: Bool { self == .rnCryptor || self == .storePassphrase }

  /// Its share of the effort, against the others.
  var weight: Int {
    switch self {
    case .aes: 8
    case .thorough: 1
    default: 3
    }
  }

  /// How many locks its first trial takes. Each later trial takes as many as all before it.
  var sizeOfFirstTrial: Int { self == .aes ? 32 : 1 }

  /// Of setting up one key, for all the locks of a trial.
  var costOfKey: Int { self == .aes ? 450 : 50 }

  /// Of trying one key on a lock. Nil if the lock is not of its kind.
  func cost(of lock: Lock) -> Int? {
    switch (self, lock) {
    case (.aes, .values(let place)) where place.header == nil: AESSieve.cost(of: place)
    case (.chaCha, .values(let place)) where place.header == nil: ChaChaSieve.cost(of: place)
    case (.thorough, .values(let place)) where place.header == nil: 8000 * place.samples.count
    case (.openSSL, .values(let place)) where place.header == .openSSL: 8000 * place.samples.count
    case (.rnCryptor, .values(let place)) where place.header == .rnCryptor: 9_000_000
    case (.storeKey, .store): 6000
    case (.storePassphrase, .store(let lock)) where lock.hasSlowPassphrase: 360_000_000
    default: nil
    }
  }

  func keyLengths(of locks: [Lock]) -> Set<Int> {
    guard self == .storeKey else { return self == .chaCha ? [ChaChaSieve.keyLength] : AES.keyLengths }
    return locks.reduce(into: []) { lengths, lock in
      if case .store(let lock) = lock { lengths.formUnion(lock.keyLengths) }
    }
  }

  /// Makes, for one thread, a function that gives the indices of the locks on which a key is worth a full trial.
  func sieve(for locks: [Lock], prover: KeyProver) -> (Bytes) -> [Int] {
    let places = locks.compactMap(\.place)
    switch self {
    case .aes: return AESSieve(places, plaintext: prover.plaintext, ivs: prover.ivs).places
    case .chaCha: return ChaChaSieve(places).places
    default: return { [all = Array(locks.indices)] _ in all }
    }
  }
}
