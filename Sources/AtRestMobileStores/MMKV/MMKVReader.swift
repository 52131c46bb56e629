import AtRestModel
import AtRestReading
import AtRestSupport

/// Tencent's MMKV, which react-native-mmkv also uses: a log of keys and values, in which the last entry for a key wins.
struct MMKVReader: FormatReader {
  let format = Format("MMKV", .database)
  var signature: Signature { .anyFile }
  var sidecarSuffixes: [String] { [MMKVMetadata.suffix] }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    let size = probe.isComplete ? probe.bytes.count : store?.main.size ?? 0
    return MMKVLayout.of(probe.bytes, fileSize: size, metadata: MMKVMetadata(beside: store)) != nil
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    let metadata = MMKVMetadata(beside: store)
    guard let layout = MMKVLayout.of(bytes, fileSize: bytes.count, metadata: metadata) else {
      throw ReadError.damaged("only the start of the file is made of entries")
    }
    let data = bytes.from(MMKVLayout.headerSize)
    let used = data.upTo(layout.usedSize)
    let walker = MMKVWalker(sink: sink, keysExpire: metadata?.keysExpire)
    var isWhole = false
    func readLog(_ log: Bytes) throws {
      // A file with a sidecar is searched together with it, and not as one value.
      let plainFile = store?.sidecars.isEmpty == false ? .empty : bytes
      isWhole = try walker.readLog(log, in: layout.isEncrypted ? log : plainFile) && log.count == layout.usedSize
      if !isWhole {
        sink.report(.damaged("MMKV: the entries are cut short or invalid"))
      } else if layout.failsChecksum {
        sink.report(.damaged("MMKV: the checksum is wrong, so the file may have been copied while in use"))
      }
    }
    if layout.isEncrypted {
      let cipher = MMKVCipher(used, of: layout.usedSize, iv: metadata?.iv)
      try withDecrypted(used, cipher: cipher, with: sink, readLog)
    } else {
      try readLog(used)
    }
    // These are in clear if the store was once plain. Encrypted ones are lost, since each rewrite takes a new IV.
    let leftovers = data.from(layout.usedSize)
    guard !layout.failsChecksum && !layout.isSizeInferred else {
      return try sink.within(.guess) { try walker.readLeftovers(leftovers) }
    }
    try sink.within(.deleted) { try walker.readLeftovers(leftovers) }
    if isWhole { sink.live.valuesAreComplete() }
  }

  private func withDecrypted(
    _ ciphertext: Bytes, cipher: MMKVCipher, with sink: ValueSink, _ body: (Bytes) throws -> Void
  ) throws {
    guard let key = sink.files.key(for: cipher.lock, appearance: "an encrypted MMKV store") else { return }
    guard let aes = cipher.decryptor(for: key) else { throw ReadError(.encrypted, "the key does not open it") }
    try sink.memory.holding(ciphertext.count) {
      try sink.memory.withBuffer { plain in
        plain.append(ciphertext)
        aes.transform(plain.mutableBytes)
        try sink.visit(Value(plain.bytes, .bytes)) { try body(plain.bytes) }
      }
    }
  }
}
