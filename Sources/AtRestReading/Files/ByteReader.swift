import AtRestSupport

/// A cursor over untrusted bytes. Every read is checked, and throws where the bytes run out.
package struct ByteReader {
  package let bytes: Bytes
  package private(set) var offset = 0

  package init(_ bytes: Bytes) {
    self.bytes = bytes
  }

  package init(_ bytes: Bytes, at offset: some BinaryInteger) throws {
    self.bytes = bytes
    try skip(offset)
  }

  package var remaining: Int { bytes.count - offset }
  package var isAtEnd: Bool { remaining == 0 }
  package var rest: Bytes { bytes.from(offset) }

  /// Takes a length of any integer type, so that a parsed one needs no conversion that could trap.
  @inline(__always) package mutating func take(_ length: some BinaryInteger) throws -> Bytes {
    guard let length = Int(exactly: length), length >= 0, length <= remaining else { throw overrun() }
    defer { offset += length }
    return bytes.slice(offset, offset + length)
  }

  /// Takes `count` items of `width` bytes each.
  package mutating func take(_ count: some BinaryInteger, times width: Int) throws -> Bytes {
    guard let count = Int(exactly: count), count >= 0, width >= 0 else { throw overrun() }
    let (length, overflow) = count.multipliedReportingOverflow(by: width)
    return try take(overflow ? -1 : length)
  }

  package mutating func skip(_ length: some BinaryInteger) throws { _ = try take(length) }

  @inline(__always) package mutating func byte() throws -> UInt8 { try take(1)[0] }

  @inline(__always) package mutating func littleEndian<T: FixedWidthInteger & BitwiseCopyable>(_: T.Type) throws -> T {
    try take(MemoryLayout<T>.size).littleEndian(T.self, at: 0)
  }

  @inline(__always) package mutating func bigEndian<T: FixedWidthInteger & BitwiseCopyable>(_: T.Type) throws -> T {
    try take(MemoryLayout<T>.size).bigEndian(T.self, at: 0)
  }

  /// An unsigned big-endian integer of `width` bytes. Of more than eight, the low eight count.
  package mutating func bigEndian(width: Int) throws -> UInt64 {
    try take(width).reduce(0) { $0 &<< 8 | UInt64($1) }
  }

  /// Seven bits a byte, lowest first, as in protobuf and LevelDB.
  package mutating func varint() throws -> UInt64 {
    var value: UInt64 = 0
    for shift in stride(from: 0, to: 64, by: 7) {
      let byte = try byte()
      value |= UInt64(byte & 0x7F) &<< UInt64(shift)
      if byte < 0x80 { return value }
    }
    throw ReadError.damaged("an overlong number at offset \(offset)")
  }

  @inline(never) private func overrun() -> ReadError {
    .damaged("a length at offset \(offset) leads past the end")
  }
}
