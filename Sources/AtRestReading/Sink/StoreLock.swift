import AtRestSupport

/// What may open an encrypted store.
package enum StoreKey: Hashable, Sendable {
  /// The cipher's key itself.
  case raw([UInt8])
  /// Text that the store's library turns into a key.
  case passphrase([UInt8])
}

/// A proved key of single values.
package protocol ValueKey: Sendable {
  /// Replaces the contents of `plain`. Nil if it is not the key of this value.
  func open(_ value: Bytes, into plain: ByteBuffer) -> Decryption?
}

/// What a key made of a ciphertext.
package struct Decryption {
  package let cipher: StaticString
  /// The evidence that the key is right. A tag makes it infinite.
  package let bits: Double
  /// Whether the first block stays encrypted, for lack of its IV.
  package var lacksStart = false

  package init(cipher: StaticString, bits: Double) {
    self.cipher = cipher
    self.bits = bits
  }
}

/// All the keys that one store is read with.
package struct StoreKeys: Sendable {
  package var store: StoreKey?
  /// The step of an opened value has its key's number.
  package var values: [(number: Int, key: any ValueKey)] = []

  package init(store: StoreKey? = nil) {
    self.store = store
  }

  package var isEmpty: Bool { store == nil && values.isEmpty }
}

/// How to tell whether a key opens an encrypted store, without reading all of it.
package struct StoreLock: Sendable {
  /// The lengths that a raw key can have.
  package let keyLengths: Set<Int>
  /// Whether testing a passphrase takes a deliberately slow derivation, so that only a few can be tried.
  package let hasSlowPassphrase: Bool
  /// Whether the file may as well be any other random bytes.
  package var isDoubtful = false
  /// Must be all but certain: what it accepts is reported as the store's key.
  package let opens: @Sendable (StoreKey) -> Bool

  package init(keyLengths: Set<Int>, hasSlowPassphrase: Bool = false, opens: @escaping @Sendable (StoreKey) -> Bool) {
    self.keyLengths = keyLengths
    self.hasSlowPassphrase = hasSlowPassphrase
    self.opens = opens
  }
}
