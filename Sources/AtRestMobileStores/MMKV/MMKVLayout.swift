import AtRestSupport

/// How much of an MMKV file is in use, and whether that part is encrypted.
struct MMKVLayout {
  static let headerSize = 4
  /// What plain stores had before their first entry until MMKV made it random.
  private static let fixedPlaceholder: UInt32 = 0x07FF_FFFF

  /// Counted from the end of the header. It leads past the end of a file that was cut short.
  let usedSize: Int
  private(set) var isEncrypted = false
  private(set) var failsChecksum = false
  /// Whether nothing records the size, so that it is where the entries stop.
  private(set) var isSizeInferred = false

  static func statedSize(of file: Bytes) -> Int { Int(file.littleEndian(UInt32.self, at: 0)) }

  /// Nil if it is no MMKV file. `file` is all or the start of `fileSize` bytes.
  static func of(_ file: Bytes, fileSize: Int, metadata: MMKVMetadata?) -> MMKVLayout? {
    metadata.flatMap { MMKVLayout(file, metadata: $0) } ?? MMKVLayout(alone: file, fileSize: fileSize)
  }

  private init?(_ file: Bytes, metadata: MMKVMetadata) {
    let confirmed = metadata.confirmedSize(of: file)
    guard confirmed != nil || metadata.isUnmistakable else { return nil }
    usedSize = confirmed ?? metadata.usedSizes(of: file)[0]
    guard usedSize > 0 else { return }
    failsChecksum = confirmed == nil
    let evidence = MMKVEvidence(file.from(Self.headerSize).upTo(usedSize), of: usedSize)
    let isPlain = evidence.isFlawless || evidence.startsConvincingly || Self.hasFixedPlaceholder(file)
    // Without a good checksum, only an IV tells encryption from damage.
    isEncrypted = !isPlain && (confirmed != nil || metadata.iv?.contains { $0 != 0 } == true)
  }

  private init?(alone file: Bytes, fileSize: Int) {
    let (data, stated) = (file.from(Self.headerSize), Self.statedSize(of: file))
    let isMarked = Self.hasFixedPlaceholder(file)
    guard isMarked || (fileSize % MMKVMetadata.pageSize == 0 && stated <= fileSize - Self.headerSize) else {
      return nil
    }
    if stated > 0 {
      let evidence = MMKVEvidence(data.upTo(stated), of: stated)
      guard isMarked ? evidence.isFlawless || evidence.startsConvincingly : evidence.isConclusive else { return nil }
      usedSize = stated
    } else {
      guard isMarked || MMKVEntry.firstOffset(in: data) == 4 else { return nil }
      usedSize = MMKVEntry.forEach(in: data) { _ in }
      isSizeInferred = true
      guard MMKVEvidence(data.upTo(usedSize), of: usedSize).isConclusive else { return nil }
    }
  }

  private static func hasFixedPlaceholder(_ file: Bytes) -> Bool {
    file.littleEndian(UInt32.self, at: headerSize) == fixedPlaceholder
  }
}
