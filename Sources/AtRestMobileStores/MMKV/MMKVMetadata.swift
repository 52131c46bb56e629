import AtRestReading
import AtRestSupport

/// The `.crc` file beside an MMKV store.
struct MMKVMetadata {
  static let suffix = ".crc"
  /// MMKV maps its files, so their sizes are multiples of this.
  static let pageSize = 4096

  private let checksum: UInt32
  private let version: UInt32
  private let recordedSize: Int
  private let fillsPages: Bool
  /// Nil in the first versions, which use the key instead.
  let iv: [UInt8]?
  /// Whether each value ends in the time at which it expires.
  let keysExpire: Bool

  /// Nil if there is no such file, or it cannot be read, which is listed as a gap of its own.
  init?(beside store: Store?) {
    guard let file = store?.sidecars[Self.suffix], let head = try? file.head(112), head.count >= 32 else { return nil }
    defer { withExtendedLifetime(head) {} }
    let bytes = head.bytes
    checksum = bytes.littleEndian(UInt32.self, at: 0)
    version = bytes.littleEndian(UInt32.self, at: 4)
    // Far above the current version, and far below what text or a digest has here.
    guard version < 32 else { return nil }
    iv = version >= 2 ? bytes.slice(12, 28).array : nil
    recordedSize = Int(bytes.littleEndian(UInt32.self, at: 28))
    keysExpire = bytes[104] & 1 == 1
    fillsPages = file.size % Self.pageSize == 0
  }

  /// Whether it is MMKV's even if the checksum is wrong, as it is for a store that was cut short or copied in use.
  var isUnmistakable: Bool { fillsPages && version > 0 }

  /// The bytes in use, by this file's account and then by the store's, which current versions no longer update.
  func usedSizes(of file: Bytes) -> [Int] {
    (version >= 3 ? [recordedSize] : []) + [MMKVLayout.statedSize(of: file)]
  }

  /// The size in use that the checksum vouches for.
  func confirmedSize(of file: Bytes) -> Int? {
    let data = file.from(MMKVLayout.headerSize)
    return usedSizes(of: file).first { $0 > 0 && $0 <= data.count && crc32(of: data.upTo($0)) == checksum }
  }
}
