import AtRestReading
import AtRestSupport

/// A cursor over a stream of compressed blocks. The bytes that it lends are valid until it is next asked for some.
final class BlockInput {
  private let stream: any ByteStream
  private let buffer = ByteBuffer()
  private var offset = 0
  private var isExhausted = false
  /// Held back until the bytes that came before it have been used.
  private var failure: (any Error)?

  init(_ stream: any ByteStream) {
    self.stream = stream
  }

  /// Why there were fewer bytes than were asked for.
  var shortage: any Error { failure ?? ReadError.damaged("the compressed data is cut short") }

  /// The next `count` bytes, or as many as there are.
  func peek(_ count: Int) -> Bytes {
    if buffer.count - offset < count && !isExhausted {
      buffer.removeFirst(offset)
      offset = 0
      do {
        isExhausted = try !stream.fill(buffer, to: count + (16 << 10))
      } catch {
        (isExhausted, failure) = (true, error)
      }
    }
    return buffer.bytes.slice(offset, offset + count)
  }

  func take(_ count: Int) throws -> Bytes {
    let bytes = peek(count)
    guard bytes.count == count else { throw shortage }
    offset += count
    return bytes
  }

  /// At least one byte, and at most `limit`.
  func take(atMost limit: Int) throws -> Bytes { try take(max(1, peek(limit).count)) }

  func size() throws -> Int { Int(try take(4).littleEndian(UInt32.self, at: 0)) }

  /// Whether another stream with this magic follows an end marker.
  func continues(with magic: StaticString) throws -> Bool {
    let next = peek(magic.utf8CodeUnitCount)
    if next.isEmpty, let failure { throw failure }
    return next.equals(magic)
  }
}
