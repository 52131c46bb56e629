import AtRestSupport

/// One field of a protobuf message. Groups, which are long obsolete, are not read.
package struct ProtobufField {
  package enum WireType: UInt8 {
    case varint = 0
    case fixed64 = 1
    case sized = 2
    case fixed32 = 5
  }

  package let number: Int
  package let type: WireType
  /// The number that the field holds, or the length of its payload.
  let value: UInt64
  /// All of the field before its payload.
  let header: Bytes
  /// Empty unless the field is sized.
  package let payload: Bytes
}

/// The fields of a message, up to the first thing that is none. It never throws, since most of what it sees is noise.
package struct ProtobufFields: Sequence, IteratorProtocol {
  private let bytes: Bytes
  private var offset = 0

  package init(_ bytes: Bytes) {
    self.bytes = bytes
  }

  /// Whether all of the bytes have been read.
  package var isAtEnd: Bool { offset == bytes.count }

  @inline(__always) package mutating func next() -> ProtobufField? {
    var end = offset
    guard let type = ProtobufField.WireType(rawValue: bytes[end] & 7), let tag = varint(at: &end),
      tag >= 8, tag <= UInt32.max
    else { return nil }
    let value: UInt64
    switch type {
    case .varint, .sized:
      guard let number = varint(at: &end) else { return nil }
      value = number
    case .fixed64: (value, end) = (bytes.littleEndian(UInt64.self, at: end), end + 8)
    case .fixed32: (value, end) = (UInt64(bytes.littleEndian(UInt32.self, at: end)), end + 4)
    }
    let length = type == .sized ? Int(clamping: value) : 0
    guard length <= bytes.count - end else { return nil }
    defer { offset = end + length }
    return ProtobufField(
      number: Int(tag >> 3), type: type, value: value, header: bytes.slice(offset, end),
      payload: bytes.slice(end, end + length))
  }

  /// The next message of a stream in which each follows its length.
  @inline(__always) mutating func nextDelimited() -> Bytes? {
    var start = offset
    guard let length = varint(at: &start), length > 0, length <= bytes.count - start else { return nil }
    offset = start + Int(length)
    return bytes.slice(start, offset)
  }

  @inline(__always) private func varint(at position: inout Int) -> UInt64? {
    var (value, shift): (UInt64, UInt64) = (0, 0)
    while position < bytes.count, shift < 64 {
      let byte = bytes[position]
      position &+= 1
      value |= UInt64(byte & 0x7F) &<< shift
      if byte < 0x80 { return value }
      shift &+= 7
    }
    return nil
  }
}
