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
