import AtRestReading
import AtRestSupport

/// Writes an MMKV store and its `.crc` file.
package struct MMKVBuilder {
  package var version: UInt32 = 4
  package var placeholder: [UInt8] = [0x91, 0xA2, 0xB3, 0x04]
  /// Of 16 or 32 bytes.
  package var key: [UInt8]?
  /// The time at which every value that is set from now on expires.
  package var expiry: UInt32?
  /// Current versions leave the size in the store itself at zero.
  package var statesSize = true
  /// What follows the part in use.
  package var leftovers: [UInt8] = []
  package private(set) var entries: [UInt8] = []

  package init(key: [UInt8]? = nil) {
    self.key = key
  }

  package mutating func set(_ key: String, _ text: String) { set(key, encoded: Self.sized(text.bytes)) }
  package mutating func set(_ key: String, _ number: Int) { set(key, encoded: Self.varint(number)) }
  package mutating func remove(_ key: String) { entries += Self.sized(key.bytes) + [0] }

  package mutating func set(_ key: String, encoded value: [UInt8]) {
    entries += Self.sized(key.bytes) + Self.sized(value + (expiry?.littleEndianBytes ?? []))
  }

  /// The store, then its `.crc` file.
  package func files(at path: String = "mmkv.default") -> [(path: String, bytes: [UInt8])] {
    let iv: [UInt8] = key == nil || version < 2 ? Array(repeating: 0, count: 16) : Array(101...116)
    let aes = key.flatMap { AES(.cfb, key: $0, iv: version < 2 ? $0 : iv, encrypting: true) }
    let data = aes?.transformed(placeholder + entries) ?? placeholder + entries
    let size = UInt32(data.count)
    var metadata = [data.withBytes { crc32(of: $0) }, version, 1].flatMap(\.littleEndianBytes) + iv
    metadata = Self.paged(metadata + (version < 3 ? 0 : size).littleEndianBytes)
    metadata[104] = expiry == nil ? 0 : 1
    return [
      (path, Self.paged((statesSize ? size : 0).littleEndianBytes + data + leftovers)), (path + ".crc", metadata),
    ]
  }

  private static func paged(_ bytes: [UInt8]) -> [UInt8] { bytes + repeatElement(0, count: -bytes.count & 4095) }
  private static func sized(_ bytes: [UInt8]) -> [UInt8] { varint(bytes.count) + bytes }

  private static func varint(_ number: Int) -> [UInt8] {
    var (rest, bytes) = (UInt(bitPattern: number), [UInt8]())
    while rest >= 0x80 {
      bytes.append(UInt8(rest & 0x7F) | 0x80)
      rest >>= 7
    }
    return bytes + [UInt8(rest)]
  }
}
