import Foundation

/// Owned, growable bytes. Views of it stay valid until it next grows or is freed.
@usableFromInline package final class ByteBuffer {
  /// A large block from `malloc` starts 16 bytes into a page. AMD's Zen 3 copies a file to there five times as slowly.
  @inlinable static var padding: Int { 48 }

  @usableFromInline @exclusivity(unchecked) var storage: UnsafeMutableRawPointer
  @usableFromInline @exclusivity(unchecked) var allocated: Int
  @usableFromInline @exclusivity(unchecked) var used = 0

  package init(capacity: Int = 256) {
    allocated = max(capacity, 16)
    storage = Self.resized(nil, to: allocated)
  }

  package convenience init(_ bytes: Bytes) {
    self.init(capacity: bytes.count)
    append(bytes)
  }

  @usableFromInline deinit { free(storage - Self.padding) }

  @inlinable package var count: Int { used }
  @inlinable package var capacity: Int { allocated }
  @inlinable package var bytes: Bytes { Bytes(start: storage, count: used) }
  /// An owned copy.
  package var array: [UInt8] { withExtendedLifetime(self) { bytes.array } }
  @inlinable package var mutableBytes: MutableBytes { MutableBytes(start: storage, count: used) }

  @inlinable package func append(_ byte: UInt8) {
    if used == allocated { grow(toHold: used + 1) }
    storage.storeBytes(of: byte, toByteOffset: used, as: UInt8.self)
    used &+= 1
  }

  @inlinable package func append(_ bytes: Bytes) {
    append(atMost: bytes.count) { $0.copy(from: bytes) }
  }

  package func append(_ scalar: Unicode.Scalar) {
    UTF8.encode(scalar) { append($0) }
  }

  package func append(_ text: String) {
    text.withBytes { append($0) }
  }

  /// Offers room for `limit` more bytes to `fill`, which returns how many it wrote.
  @inlinable @discardableResult
  package func append(atMost limit: Int, _ fill: (MutableBytes) throws -> Int) rethrows -> Int {
    if limit > allocated &- used { grow(toHold: used + limit) }
    let room = MutableBytes(start: storage + used, count: limit)
    let written = max(0, min(room.count, try fill(room)))
    used &+= written
    return written
  }

  @inlinable package func truncate(to length: Int) { used = max(0, min(used, length)) }
  @inlinable package func removeAll() { used = 0 }

  package func removeFirst(_ length: Int) {
    used = mutableBytes.copy(from: bytes.from(length))
  }

  @usableFromInline func grow(toHold needed: Int) {
    allocated = max(needed, allocated + allocated / 2)
    storage = Self.resized(storage, to: allocated)
  }

  /// `realloc` moves large blocks by remapping them, so growing does not double the resident size.
  private static func resized(_ block: UnsafeMutableRawPointer?, to size: Int) -> UnsafeMutableRawPointer {
    guard let resized = realloc(block.map { $0 - padding }, size + padding) else { fatalError("out of memory") }
    return resized + padding
  }
}
