import Foundation

/// A borrowed, read-only view of bytes. It is valid only while its owner lives and is unchanged.
///
/// No operation traps or leaves the view: a read outside it gives 0, and a slice is cut to fit.
/// Indices start at 0 in every slice.
@usableFromInline package struct Bytes: Sequence, Hashable, @unchecked Sendable {
  @usableFromInline let base: UnsafePointer<UInt8>
  @usableFromInline package let count: Int

  @inlinable package init(start: UnsafeRawPointer?, count: Int) {
    let fallback: StaticString = ""
    self.base = start?.assumingMemoryBound(to: UInt8.self) ?? fallback.utf8Start
    self.count = start == nil ? 0 : Swift.max(0, count)
  }

  @inlinable package init(_ literal: StaticString) {
    self.init(start: literal.utf8Start, count: literal.utf8CodeUnitCount)
  }

  @inlinable package static var empty: Bytes { Bytes(start: nil, count: 0) }
  @inlinable package var isEmpty: Bool { count == 0 }

  /// For handing to C.
  @inlinable package var pointer: UnsafePointer<UInt8> { base }

  @inlinable package subscript(index: Int) -> UInt8 {
    UInt(bitPattern: index) < UInt(bitPattern: count) ? base[index] : 0
  }

  @inlinable package func slice(_ start: Int, _ end: Int) -> Bytes {
    let end = Swift.max(0, Swift.min(end, count))
    let start = Swift.max(0, Swift.min(start, end))
    return Bytes(start: base + start, count: end &- start)
  }

  @inlinable package func from(_ start: Int) -> Bytes { slice(start, count) }
  @inlinable package func upTo(_ end: Int) -> Bytes { slice(0, end) }

  /// The integer at an offset, or 0 if it does not fit there.
  @inlinable package func littleEndian<T: FixedWidthInteger & BitwiseCopyable>(_: T.Type, at offset: Int) -> T {
    guard offset >= 0, offset <= count &- MemoryLayout<T>.size else { return 0 }
    return T(littleEndian: UnsafeRawPointer(base).loadUnaligned(fromByteOffset: offset, as: T.self))
  }

  @inlinable package func bigEndian<T: FixedWidthInteger & BitwiseCopyable>(_ type: T.Type, at offset: Int) -> T {
    littleEndian(type, at: offset).byteSwapped
  }

  /// Big-endian, as in most headers.
  @inlinable package func uint16(at offset: Int) -> Int { Int(bigEndian(UInt16.self, at: offset)) }
  @inlinable package func uint32(at offset: Int) -> Int { Int(bigEndian(UInt32.self, at: offset)) }

  /// Where `inner` starts, if it is a view into these very bytes.
  @inlinable package func offset(of inner: Bytes) -> Int? {
    let distance = Int(bitPattern: inner.base) &- Int(bitPattern: base)
    return distance >= 0 && distance <= count &- inner.count ? distance : nil
  }

  @inlinable package func firstIndex(of byte: UInt8, from start: Int = 0) -> Int? {
    guard start >= 0, start < count, let found = memchr(base + start, Int32(byte), count &- start) else { return nil }
    return UnsafeRawPointer(found) - UnsafeRawPointer(base)
  }

  package func firstIndex(of needle: Bytes, from start: Int = 0) -> Int? {
    var position = start
    while let candidate = firstIndex(of: needle[0], from: position) {
      if from(candidate).starts(with: needle) { return candidate }
      position = candidate + 1
    }
    return nil
  }

  @inlinable package func starts(with prefix: Bytes) -> Bool { self[0] == prefix[0] && upTo(prefix.count) == prefix }
  @inlinable package func starts(with prefix: StaticString) -> Bool { starts(with: Bytes(prefix)) }
  @inlinable package func equals(_ literal: StaticString) -> Bool { self == Bytes(literal) }

  /// The index of the first byte at or after `start` that fails the test, or `count`.
  @inlinable package func skip(from start: Int, while test: (UInt8) -> Bool) -> Int {
    var index = Swift.max(0, start)
    while index < count, test(base[index]) { index &+= 1 }
    return index
  }

  /// The lowest index from which every byte up to `end` passes the test.
  @inlinable package func skipBack(from end: Int, while test: (UInt8) -> Bool) -> Int {
    var index = Swift.min(end, count)
    while index > 0, test(base[index &- 1]) { index &-= 1 }
    return index
  }

  /// The index of the first byte at or after `start` that is not zero, or `count`.
  package func skipZeros(from start: Int = 0) -> Int {
    var index = start
    while index <= count &- 8, littleEndian(UInt64.self, at: index) == 0 { index &+= 8 }
    return skip(from: index) { $0 == 0 }
  }

  package var isAllZeros: Bool { skipZeros() >= count }

  package func occurrences(of byte: UInt8) -> Int {
    var total = 0
    for index in 0..<count { total &+= base[index] == byte ? 1 : 0 }
    return total
  }

  @inlinable package static func == (left: Bytes, right: Bytes) -> Bool {
    left.count == right.count && memcmp(left.base, right.base, left.count) == 0
  }

  @inlinable package func hash(into hasher: inout Hasher) {
    hasher.combine(count)
    hasher.combine(bytes: UnsafeRawBufferPointer(buffer))
  }

  @inlinable package func makeIterator() -> UnsafeBufferPointer<UInt8>.Iterator { buffer.makeIterator() }
  @inlinable var buffer: UnsafeBufferPointer<UInt8> { UnsafeBufferPointer(start: base, count: count) }

  /// An owned copy.
  package var array: [UInt8] { Array(buffer) }
  /// An owned copy as text, with U+FFFD for whatever is not UTF-8.
  package var string: String { String(decoding: buffer, as: UTF8.self) }
}

/// A borrowed place to write bytes to.
@usableFromInline package struct MutableBytes {
  /// For handing to C.
  @usableFromInline package let pointer: UnsafeMutablePointer<UInt8>
  @usableFromInline package let count: Int

  @inlinable package init(start: UnsafeMutableRawPointer, count: Int) {
    self.pointer = start.assumingMemoryBound(to: UInt8.self)
    self.count = max(0, count)
  }

  @inlinable package var bytes: Bytes { Bytes(start: pointer, count: count) }

  /// Like `Bytes`, it ignores an index outside the view.
  @inlinable package subscript(index: Int) -> UInt8 {
    get { bytes[index] }
    nonmutating set { if UInt(bitPattern: index) < UInt(bitPattern: count) { pointer[index] = newValue } }
  }

  @inlinable package func slice(_ start: Int, _ end: Int) -> MutableBytes {
    let end = max(0, min(end, count))
    let start = max(0, min(start, end))
    return MutableBytes(start: pointer + start, count: end - start)
  }

  @inlinable package func from(_ start: Int) -> MutableBytes { slice(start, count) }
  @inlinable package func upTo(_ end: Int) -> MutableBytes { slice(0, end) }

  /// Copies as much as fits, and returns how much that was. The two may overlap.
  @inlinable @discardableResult package func copy(from source: Bytes) -> Int {
    let length = min(count, source.count)
    memmove(pointer, source.pointer, length)
    return length
  }

  /// Does nothing if the integer does not fit there.
  @inlinable package func store<T: FixedWidthInteger & BitwiseCopyable>(littleEndian value: T, at offset: Int) {
    guard offset >= 0, offset <= count &- MemoryLayout<T>.size else { return }
    UnsafeMutableRawPointer(pointer).storeBytes(of: value.littleEndian, toByteOffset: offset, as: T.self)
  }

  package func fill(with byte: UInt8) { memset(pointer, Int32(byte), count) }
}

extension [UInt8] {
  @inlinable package func withBytes<Result>(_ body: (Bytes) throws -> Result) rethrows -> Result {
    try withUnsafeBytes { try body(Bytes(start: $0.baseAddress, count: $0.count)) }
  }
}

extension String {
  /// Lends the string's UTF-8.
  @inlinable package func withBytes<Result>(_ body: (Bytes) throws -> Result) rethrows -> Result {
    var copy = self
    return try copy.withUTF8 { try body(Bytes(start: $0.baseAddress, count: $0.count)) }
  }
}
