import AtRestModel

/// What may open an encrypted store.
package enum StoreKey: Hashable, Sendable {
  /// The cipher's key itself.
  case raw([UInt8])
  /// Text that the store's library turns into a key.
  case passphrase([UInt8])
}

/// How to tell whether a key opens an encrypted store, without reading all of it.
package struct StoreLock: Sendable {
  /// The lengths that a raw key can have.
  package let keyLengths: Set<Int>
  /// Whether testing a passphrase takes a deliberately slow derivation, so that only a few can be tried.
  package let hasSlowPassphrase: Bool
  /// Must be all but certain: what it accepts is reported as the store's key.
  package let opens: @Sendable (StoreKey) -> Bool

  package init(keyLengths: Set<Int>, hasSlowPassphrase: Bool = false, opens: @escaping @Sendable (StoreKey) -> Bool) {
    self.keyLengths = keyLengths
    self.hasSlowPassphrase = hasSlowPassphrase
    self.opens = opens
  }
}

/// What a walk learnt about its store, besides values and problems.
package struct StoreRemarks: Sendable {
  package enum Snapshot: Sendable {
    case blank, showsSomething
    /// It could not be decoded, which is a gap, so it is not known what it shows.
    case undecoded
  }

  /// The store's format, if a reader knew it.
  package var format: Format?
  /// Set if the store is encrypted and no key was given.
  package var lock: StoreLock?
  /// Set if the store is an app-switcher snapshot.
  package var snapshot: Snapshot?

  package init() {}
}

extension Traversal {
  /// Whether the reader at work is the store's own, and not one inside an archive or another format.
  package var isAtStore: Bool { layers == 1 }

  /// The key to read an encrypted store with. Without one it lists a gap and returns nil; the store is walked again
  /// if a key turns up that the lock accepts. `appearance` says what the file seems to be, as in "an encrypted Realm".
  package func key(for lock: StoreLock, appearance: String) -> StoreKey? {
    if isAtStore, let storeKey { return storeKey }
    if isAtStore { remarks.lock = lock }
    report(ReadError(.encrypted, "appears to be \(appearance) (\(isAtStore ? "" : "unpack it, then ")--key-file)"))
    return nil
  }
}
