import AtRestSupport

/// Bytes that can be read at any offset, from any thread.
package protocol ByteSource: AnyObject, Sendable {
  var size: Int { get }
  /// Fills `buffer`, and returns less than its length only at the end of the source.
  func read(at offset: Int, into buffer: MutableBytes) throws -> Int
}

/// Bytes that can be read once, in order.
package protocol ByteStream: AnyObject {
  /// Reads some bytes, and returns 0 only at the end. What precedes damage is returned before the error is thrown.
  func read(into buffer: MutableBytes) throws -> Int
}

/// An opened entry.
package enum Content {
  case seekable(any ByteSource)
  case sequential(any ByteStream)

  package var stream: any ByteStream {
    switch self {
    case .seekable(let source): SourceStream(source)
    case .sequential(let stream): stream
    }
  }
}

extension ByteSource {
  /// Appends up to `count` bytes, and returns how many there were.
  @discardableResult package func read(at offset: Int, count: Int, appendingTo buffer: ByteBuffer) throws -> Int {
    guard offset >= 0, offset < size, count > 0 else { return 0 }
    return try buffer.append(atMost: min(count, size - offset)) { try read(at: offset, into: $0) }
  }
}

extension ByteStream {
  /// Reads until `buffer` holds `length` bytes, and returns false if the stream ended first.
  package func fill(_ buffer: ByteBuffer, to length: Int) throws -> Bool {
    while buffer.count < length {
      let room = min(length - buffer.count, max(buffer.capacity - buffer.count, buffer.count, 16 << 10))
      if try buffer.append(atMost: room, read(into:)) == 0 { return false }
    }
    return true
  }
}

/// A source in memory.
package final class MemorySource: ByteSource, @unchecked Sendable {
  package let bytes: Bytes
  private let owner: ByteBuffer?

  /// The caller keeps the bytes alive for as long as the source is read.
  package init(borrowing bytes: Bytes) {
    self.bytes = bytes
    owner = nil
  }

  /// The buffer must not change afterwards.
  package init(owning buffer: ByteBuffer) {
    bytes = buffer.bytes
    owner = buffer
  }

  package convenience init(_ array: [UInt8]) {
    self.init(owning: array.withBytes(ByteBuffer.init))
  }

  package var size: Int { bytes.count }

  package func read(at offset: Int, into buffer: MutableBytes) -> Int {
    offset < 0 ? 0 : buffer.copy(from: bytes.from(offset))
  }
}

/// A range of another source, cut to fit it.
package final class SourceSlice: ByteSource {
  private let whole: any ByteSource
  private let start: Int
  package let size: Int

  package init(of whole: any ByteSource, start: Int, count: Int) {
    self.whole = whole
    self.start = max(0, min(start, whole.size))
    size = max(0, min(count, whole.size - self.start))
  }

  package func read(at offset: Int, into buffer: MutableBytes) throws -> Int {
    guard offset >= 0, offset < size else { return 0 }
    return try whole.read(at: start + offset, into: buffer.upTo(size - offset))
  }
}

/// A source read from start to end.
package final class SourceStream: ByteStream {
  private let source: any ByteSource
  private var offset = 0

  package init(_ source: any ByteSource) {
    self.source = source
  }

  package func read(into buffer: MutableBytes) throws -> Int {
    let count = try source.read(at: offset, into: buffer)
    offset += count
    return count
  }
}

/// A stream made of a closure.
package final class ClosureStream: ByteStream {
  private let next: (MutableBytes) throws -> Int

  package init(_ next: @escaping (MutableBytes) throws -> Int) {
    self.next = next
  }

  package func read(into buffer: MutableBytes) throws -> Int { try next(buffer) }
}
