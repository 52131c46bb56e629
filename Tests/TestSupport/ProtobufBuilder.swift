/// The fields of a protobuf message, to be joined with `+`.
package enum ProtobufBuilder {
  package static func varint(_ number: some BinaryInteger) -> [UInt8] {
    let bits = UInt64(truncatingIfNeeded: number)
    return bits < 0x80 ? [UInt8(bits)] : [UInt8(bits & 0x7F) | 0x80] + varint(bits >> 7)
  }

  /// The bytes after their length.
  package static func sized(_ bytes: [UInt8]) -> [UInt8] { varint(bytes.count) + bytes }

  package static func field(_ number: Int, _ bytes: [UInt8]) -> [UInt8] { varint(number << 3 | 2) + sized(bytes) }
  package static func field(_ number: Int, _ text: String) -> [UInt8] { field(number, text.bytes) }
  package static func field(_ number: Int, integer: Int) -> [UInt8] { varint(number << 3) + varint(integer) }

  package static func field(_ number: Int, double: Double) -> [UInt8] {
    varint(number << 3 | 1) + double.bitPattern.littleEndianBytes
  }
}
