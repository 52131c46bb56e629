import AtRestReading
import AtRestSupport

/// Reads small ranges of a large file, which may be a stream, without holding the rest.
final class RangeReader {
  private static let longestRange = 4 << 20
  /// Executables shrink to about a third in an archive, so a stream far longer than its stored size is hostile.
  private static let greatestExpansion = 64

  private let entry: Entry
  private var content: Content
  private var streamOffset = 0
  private var bytesLeftToSkip: Int

  init(_ entry: Entry) throws {
    self.entry = entry
    content = try entry.open()
    bytesLeftToSkip = (16 << 20) + min(entry.storedSize, 1 << 40) * Self.greatestExpansion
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

  private func skip(_ stream: any ByteStream, to offset: Int) throws {
    guard offset - streamOffset <= bytesLeftToSkip else { throw ReadError(.limit, "an executable expands too far") }
    bytesLeftToSkip -= offset - streamOffset
    let scratch = ByteBuffer()
    while streamOffset < offset {
      scratch.removeAll()
      let count = try scratch.append(atMost: min(offset - streamOffset, 256 << 10), stream.read(into:))
      guard count > 0 else { throw ReadError.damaged("an executable ends early") }
      streamOffset += count
    }
  }
}
