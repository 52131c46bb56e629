import AtRestReading
import AtRestSupport

/// Reads small ranges of a large file, which may be a stream, without holding the rest.
package final class RangeReader {
  private static let longestRange = 4 << 20
  /// Executables shrink to about a third in an archive, so a stream far longer than its stored size is hostile.
  private static let greatestExpansion = 64

  private let entry: Entry
  private var content: Content
  private var streamOffset = 0
  private var bytesLeftToPass: Int

  package init(_ entry: Entry) throws {
    self.entry = entry
    content = try entry.open()
    bytesLeftToPass = (16 << 20) + min(entry.storedSize, 1 << 40) * Self.greatestExpansion
  }

  /// Lends exactly `count` bytes. Going backwards in a stream reads it again from its start.
  func withBytes<Result>(at offset: Int, count: Int, _ body: (Bytes) throws -> Result) throws -> Result {
    guard count <= Self.longestRange else { throw ReadError(.limit, "a part of an executable is too large") }
    if offset < streamOffset { (content, streamOffset) = (try entry.open(), 0) }
    let buffer = ByteBuffer()
    defer { withExtendedLifetime(buffer) {} }
    switch content {
    case .seekable(let source):
      try source.read(at: offset, count: count, appendingTo: buffer)
    case .sequential(let stream):
      try skip(stream, to: offset)
      defer { streamOffset += buffer.count }
      _ = try stream.fill(buffer, to: count)
    }
    guard buffer.count == count else { throw ReadError.damaged("an executable ends early") }
    return try body(buffer.bytes)
  }

  /// Lends a long range a piece at a time, and never goes backwards.
  package func forEachWindow(in range: Range<Int>, _ body: (FileWindow) throws -> Void) throws {
    let buffer = ByteBuffer()
    defer { withExtendedLifetime(buffer) {} }
    var bufferStart = range.lowerBound
    for start in stride(from: range.lowerBound, to: range.upperBound, by: FileWindow.step) {
      let unneeded = max(0, start - FileWindow.margin - bufferStart)
      buffer.removeFirst(unneeded)
      bufferStart += unneeded
      let end = min(start + FileWindow.step, range.upperBound)
      let next = bufferStart + buffer.count
      let count = min(end + FileWindow.margin, range.upperBound) - next
      try pass(count)
      try withBytes(at: next, count: count) { buffer.append($0) }
      try body(FileWindow(bytes: buffer.bytes, offset: bufferStart, own: start - bufferStart..<end - bufferStart))
    }
  }

  private func pass(_ count: Int) throws {
    guard count <= bytesLeftToPass else { throw ReadError(.limit, "an executable expands too far") }
    bytesLeftToPass -= count
  }

  private func skip(_ stream: any ByteStream, to offset: Int) throws {
    try pass(offset - streamOffset)
    let scratch = ByteBuffer()
    while streamOffset < offset {
      scratch.removeAll()
      let count = try scratch.append(atMost: min(offset - streamOffset, 256 << 10), stream.read(into:))
      guard count > 0 else { throw ReadError.damaged("an executable ends early") }
      streamOffset += count
    }
  }
}

/// A piece of a file, with some of what lies on either side, so that nothing short is cut in two.
package struct FileWindow {
  static let step = 256 << 10
  static let margin = 2 << 10

  package let bytes: Bytes
  /// Where `bytes` start in the file.
  package let offset: Int
  /// The part of `bytes` that no other window owns. What starts elsewhere is left to its owner.
  package let own: Range<Int>

  package init(bytes: Bytes, offset: Int = 0, own: Range<Int>? = nil) {
    self.bytes = bytes
    self.offset = offset
    self.own = own ?? 0..<bytes.count
  }
}
