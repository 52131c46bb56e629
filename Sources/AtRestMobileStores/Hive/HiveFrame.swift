import AtRestReading
import AtRestSupport

/// One record of a Hive box: its length, a key, a value and a checksum.
struct HiveFrame {
  enum Key: Hashable {
    case number(UInt32)
    case name(Bytes)
  }

  private static let checksumSize = 4

  let key: Key
  /// Empty if the frame removes its key.
  let value: Bytes
  /// All that the checksum covers.
  let content: Bytes
  let checksum: UInt32
  let start: Int
  /// Where its length says that it ends.
  let end: Int
  let isWhole: Bool
  private let valueSize: Int

  /// Nil unless a length and a whole key are there. It does not throw, since it is tried on files of every kind.
  init?(in file: Bytes, at offset: Int) {
    let rest = file.from(offset)
    let valueStart: Int
    switch rest[4] {
    case 0: (key, valueStart) = (.number(rest.littleEndian(UInt32.self, at: 5)), 9)
    case 1: (key, valueStart) = (.name(rest.from(6).upTo(Int(rest[5]))), 6 + Int(rest[5]))
    default: return nil
    }
    let length = Int(rest.littleEndian(UInt32.self, at: 0))
    valueSize = length - Self.checksumSize - valueStart
    guard valueSize >= 0, valueStart <= rest.count else { return nil }
    content = rest.upTo(length - Self.checksumSize)
    value = content.from(valueStart)
    checksum = rest.littleEndian(UInt32.self, at: length - Self.checksumSize)
    start = offset
    end = offset + length
    isWhole = length <= rest.count
  }

  /// The frames from the start of a file, of which the last may be cut short.
  static func all(in file: Bytes) -> some Sequence<HiveFrame> {
    sequence(state: 0) { (offset: inout Int) -> HiveFrame? in
      guard let frame = HiveFrame(in: file, at: offset) else { return nil }
      offset = frame.end
      return frame
    }
  }

  var isRemoval: Bool { valueSize == 0 }

  var hasTextKey: Bool {
    if case .name(let name) = key { !name.isEmpty && name.looksLikeText } else { false }
  }

  /// The checksums of an encrypted box start from a `seed` that comes from its key.
  func isIntact(seed: UInt32 = 0) -> Bool { isWhole && crc32(of: content, continuing: seed) == checksum }

  /// Whether the first bytes of the value hold what could be a length, as those of nearly any adapter's output do.
  var startsWithALength: Bool {
    (0...2 * AES.blockSize - 4).contains { Int(value.littleEndian(UInt32.self, at: $0)) < value.count }
  }

  /// Whether the value could be an IV and some blocks.
  var looksEncrypted: Bool {
    // Of 32 random bytes, about 30 differ.
    valueSize % AES.blockSize == 0 && Set(value.upTo(2 * AES.blockSize)).count >= 20
      && value.count >= 2 * AES.blockSize
  }
}
