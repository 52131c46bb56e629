import AtRestReading
import AtRestSupport

/// A window that moves through a capture, so that a file of any size takes the same memory.
final class CaptureStream {
  /// What is wrong with a capture. It never quotes one.
  enum Fault: Error {
    case cutShort
    case malformed(String)
    case otherKind(CaptureKind.Other)
  }

  private static let windowSize = 256 << 10

  private let source: any ByteStream
  private let window = ByteBuffer()
  private var position = 0
  /// Whether something was passed over for its size. Whoever reads it resets it.
  var hasDropped = false

  init(_ source: any ByteStream) {
    self.source = source
  }

  /// What comes next, which is less than `count` bytes only at the end. It is valid until the next call.
  func ahead(_ count: Int = 1) throws -> Bytes {
    if window.count - position < count {
      window.removeFirst(position)
      position = 0
      _ = try source.fill(window, to: max(count, Self.windowSize))
    }
    return window.bytes.from(position)
  }

  func advance(_ count: Int) { position = min(window.count, position + count) }

  /// Moves past the text, if it comes next.
  func take(_ text: StaticString) throws -> Bool {
    guard try ahead(text.utf8CodeUnitCount).starts(with: text) else { return false }
    advance(text.utf8CodeUnitCount)
    return true
  }

  /// Moves past white space, and returns the byte after it. Nil at the end.
  func peek() throws -> UInt8? {
    while case let bytes = try ahead(), !bytes.isEmpty {
      let start = bytes.skip(from: 0, while: \.isWhitespace)
      advance(start)
      if start < bytes.count { return bytes[start] }
    }
    return nil
  }

  /// Moves on by some of the bytes ahead, and adds them to `output` while it has room.
  func pass(_ count: Int, into output: ByteBuffer?) {
    if let output {
      let room = max(0, Exchange.largestPart - output.count)
      output.append(window.bytes.slice(position, position + min(count, room)))
      if count > room { hasDropped = true }
    }
    advance(count)
  }

  /// Moves past the next `mark`, and adds what comes before it to `output`.
  func pass(through mark: StaticString, into output: ByteBuffer? = nil) throws {
    let mark = Bytes(mark)
    while case let bytes = try ahead(mark.count), bytes.count >= mark.count {
      if let start = bytes.firstIndex(of: mark) {
        pass(start, into: output)
        return advance(mark.count)
      }
      pass(bytes.count - mark.count + 1, into: output)
    }
    throw Fault.cutShort
  }
}
