import AtRestReading
import AtRestSupport

extension BackupManifest.Row {
  /// The file's plaintext. `isSealed` says that the whole backup is ciphertext. Otherwise a file may still be, where a
  /// tool decrypted the manifest and then stopped.
  func entry(stored: Entry?, keys: ClassKeys?, isSealed: Bool, log: ListingLog) -> Entry {
    var entry = content(stored: stored, keys: keys, isSealed: isSealed, log: log)
    // The stored file's own date is that of the backup.
    entry.modified = modified
    return entry
  }

  private func content(stored: Entry?, keys: ClassKeys?, isSealed: Bool, log: ListingLog) -> Entry {
    // SQLite empties its sidecars at any time, so only their recorded size may be that far out.
    let isSidecar = Store.sidecarSuffixes.contains(where: path.hasSuffix)
    if stored?.size == 0, let size, size > 0, !isSidecar {
      return Entry(path: path, size: 0) {
        throw ReadError(.missing, "its file is empty, though the manifest lists \(size) bytes")
      }
    }
    guard let stored else {
      if size == 0 { return Entry(path: path, bytes: []) }
      return Entry(path: path, size: 0) {
        throw ReadError(.missing, "the manifest lists it, but its file is not there")
      }
    }
    if let size, !(0...(wrappedKey == nil ? 0 : AES.blockSize)).contains(stored.size &- size) {
      log.note("The manifest has the wrong size for some files, as is usual for databases. Each was read whole.")
    }
    guard stored.size > 0, isSealed || mayBeCiphertext(sized: stored.size) else { return stored }
    var entry = stored
    entry.open = {
      guard try isSealed ? !isPlainText(stored) : looksEncrypted(stored) else { return try stored.open() }
      guard let keys else {
        let cause = "it is still encrypted, though the manifest is not; give the backup's password (--password-file)"
        log.add(ReadError(.unreadable, cause), at: path)
        return try stored.open()
      }
      // Not `encrypted`: with the right password every file should open, so this must not pass as a clean result.
      guard let key = wrappedKey.flatMap(keys.fileKey) else { throw ReadError(.unreadable, "its key does not unwrap") }
      return try stored.open().decrypted(with: key) {
        log.add(.damaged("its padding is invalid after decryption, so it may be cut short"), at: path)
      }
    }
    return entry
  }

  private var paddingLength: Int? { size.map { AES.blockSize - ($0 & (AES.blockSize - 1)) } }

  private func isPadded(to storedSize: Int) -> Bool { size.map { storedSize &- $0 } == paddingLength && size != nil }

  /// A whole number of pages is a database that the app encrypted itself, and whose recorded size is out of date.
  private func mayBeCiphertext(sized storedSize: Int) -> Bool {
    wrappedKey != nil && storedSize != size && storedSize.isMultiple(of: AES.blockSize)
      && (isPadded(to: storedSize) || !storedSize.isMultiple(of: 512))
  }

  /// A tool or a person may have decrypted one file in place.
  private func isPlainText(_ stored: Entry) throws -> Bool {
    guard !isPadded(to: stored.size), stored.size >= AES.blockSize else { return false }
    let head = try stored.head(512)
    return withExtendedLifetime(head) { head.bytes.looksLikeText }
  }

  private func looksEncrypted(_ stored: Entry) throws -> Bool {
    let head = try stored.head(4096)
    defer { withExtendedLifetime(head) {} }
    // Some tools decrypt a file and leave its padding on.
    if head.count == stored.size, isPadded(to: stored.size), head.bytes.pkcs7PaddingLength == paddingLength {
      return false
    }
    return head.count >= 256 ? head.bytes.looksRandom : isPadded(to: stored.size) && !head.bytes.looksLikeText
  }
}
