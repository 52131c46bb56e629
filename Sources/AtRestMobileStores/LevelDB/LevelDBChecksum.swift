import AtRestSupport

/// CRC-32C, in the masked form that LevelDB stores.
package struct LevelDBChecksum {
  private static let table: [UInt32] = (0..<256).map { byte in
    (0..<8).reduce(UInt32(byte)) { crc, _ in crc >> 1 ^ (crc & 1 == 1 ? 0x82F6_3B78 : 0) }
  }

  private var state = UInt32.max

  package init(_ bytes: Bytes = .empty) {
    let table = Self.table
    for byte in bytes { state = table[Int(UInt8(truncatingIfNeeded: state) ^ byte)] ^ state >> 8 }
  }

  mutating func add(_ byte: UInt8) {
    state = Self.table[Int(UInt8(truncatingIfNeeded: state) ^ byte)] ^ state >> 8
  }

  package var stored: UInt32 { (~state >> 15 | ~state << 17) &+ 0xA282_EAD8 }
}
