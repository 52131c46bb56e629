import AtRestDocuments
import AtRestReading
import AtRestSupport

/// Tells a probable SQLCipher file from others. It has no signature, so only a key can make this certain.
enum SQLCipherAppearance {
  private static let blockSize = 512
  private static let sampleSize = 4096
  private static let framesToSample = 8
  private static let databaseExtensions = [".db", ".db3", ".sqlite", ".sqlite3", ".sqlcipher"]
  /// Formats that can look random almost from their first byte.
  private static let otherSignatures: [StaticString] = [
    "PK\u{3}\u{4}", "BZh", "bvx", "bv4", "GIF8", "RIFF", "OggS", "fLaC",
    "ID3", "caff", "wOFF", "wOF2", "%PDF",
  ]
  /// The same, by the first three bytes: gzip, JPEG, PNG, xz, zstd and Matroska.
  private static let otherBinarySignatures = [
    0x1F_8B08, 0xFF_D8FF, 0x89_504E, 0xFD_377A, 0x28_B52F, 0x1A_45DF,
  ]

  /// A database that starts with its salt.
  static func isSalted(_ probe: Probe, store: Store) -> Bool {
    let (bytes, size) = (probe.bytes, probe.isComplete ? probe.bytes.count : store.main.size)
    // A file that was cut short needs something else to say that it is a database.
    guard size >= blockSize, size % 1024 == 0 || isNamedLikeDatabase(store) else { return false }
    return bytes.upTo(blockSize).looksRandom && bytes.upTo(sampleSize).looksRandom && !hasOtherSignature(bytes)
  }

  /// A first page that starts as in plain SQLite, with room for an IV and an HMAC, and goes on in ciphertext.
  static func hasPlainHeader(_ page: Bytes) -> Bool {
    page.starts(with: SQLiteImage.magic) && page[20] >= 48 && page.slice(128, blockSize).looksRandom
  }

  /// A write-ahead log whose frames hold ciphertext.
  static func isEncryptedLog(_ bytes: Bytes) -> Bool {
    guard let pageSize = WriteAheadLog.pageSize(inHeader: bytes) else { return false }
    let starts = stride(from: WriteAheadLog.headerSize, to: bytes.count, by: WriteAheadLog.frameHeaderSize + pageSize)
    var hasImpossiblePage = false
    for start in starts.prefix(framesToSample) {
      let page = bytes.from(start + WriteAheadLog.frameHeaderSize).upTo(blockSize)
      guard page.count == blockSize, !page.isAllZeros else { break }
      guard page.looksRandom || hasPlainHeader(page) else { return false }
      // A plain page full of compressed data looks random too, but starts with its type or a page number.
      if ![0, 2, 5, 10, 13].contains(page[0]) { hasImpossiblePage = true }
    }
    return hasImpossiblePage
  }

  static func isNamedLikeDatabase(_ store: Store) -> Bool {
    !store.sidecars.isEmpty
      || databaseExtensions.contains { store.path.utf8.reversed().starts(with: $0.utf8.reversed()) }
  }

  private static func hasOtherSignature(_ bytes: Bytes) -> Bool {
    otherSignatures.contains { bytes.starts(with: $0) } || otherBinarySignatures.contains(bytes.uint32(at: 0) >> 8)
      || bytes.from(4).starts(with: "ftyp") || UndecodedFormat.all.contains { $0.matches(bytes, isGuess: false) }
      || BinaryKey(bytes) != nil
  }
}
