import AtRestSupport

/// Sixteen bytes, the first in the lowest bits.
package typealias Block = UInt128

extension Bytes {
  /// Zero if there is no whole block with that index.
  @inline(__always) package func block(_ index: Int) -> Block { littleEndian(Block.self, at: index &* AES.blockSize) }
}

extension Block {
  static let highBits: Block = 0x8080_8080_8080_8080_8080_8080_8080_8080

  /// Of up to 16 bytes, with `filling` after them.
  init(_ bytes: some Collection<UInt8>, filling: UInt8 = 0) {
    self = (Array(bytes.prefix(16)) + repeatElement(filling, count: 16)).withBytes { $0.block(0) }
  }

  var bytes: [UInt8] { (0..<16).map { UInt8(truncatingIfNeeded: self >> (8 * $0)) } }

  /// Whether it could start a plaintext. With one stray byte allowed, noise passes once in a thousand times.
  @inline(__always) func isPromising(strays: Int = 1) -> Bool {
    (self & Self.highBits).nonzeroBitCount <= strays || isUTF8 || startsKnownFormat
  }

  /// Whether it has no byte beyond ASCII, as one block of noise in 65,536.
  @inline(__always) var isPlain: Bool { self & Self.highBits == 0 }

  /// Whether it ends in valid padding, as one block of noise in 256 does.
  @inline(__always) var isPadded: Bool {
    let length = Int(truncatingIfNeeded: self >> 120)
    guard length &- 1 >= 0 && length <= 16 else { return false }
    return (self ^ (Self.highBits >> 7 &* Block(length))) >> (128 - 8 * length) == 0
  }

  /// Whether each byte that starts a sequence is followed by the right number that continue it.
  @inline(__always) private var isUTF8: Bool {
    let high = self & Self.highBits
    let leads = high & self << 1
    let longLeads = leads & self << 2
    return high & ~leads == leads << 8 | longLeads << 16 | (longLeads & self << 3) << 24
  }

  /// UTF-16, gzip, JPEG, zip, PDF and zlib.
  @inline(__always) private var startsKnownFormat: Bool {
    if UInt16(truncatingIfNeeded: self) == 0xFEFF || UInt16(truncatingIfNeeded: self) == 0xFFFE { return true }
    return switch UInt32(truncatingIfNeeded: self) & 0xFF_FFFF {
    case 0x08_8B1F, 0xFF_D8FF, 0x03_4B50, 0x44_5025: true
    default: UInt8(truncatingIfNeeded: self) == 0x78 && UInt16(truncatingIfNeeded: self).byteSwapped % 31 == 0
    }
  }
}
