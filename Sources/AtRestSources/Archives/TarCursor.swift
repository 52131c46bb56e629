import AtRestReading
import AtRestSupport

/// One run of a decompressor over an archive, which can only go forward. One thread uses it at a time.
final class TarCursor {
  private let points: ResumePoints
  private var stream: (any ByteStream)?
  private let skipped = ByteBuffer()
  private var offset = 0

  /// The first member that it can still deliver, and the one that a thread is taking it to. The pool guards both.
  var nextMember = 0
  var target: Int?

  init(_ points: ResumePoints) {
    self.points = points
  }

  func advance(to end: Int) throws {
    if case let point = points.last(upTo: end), point > offset {
      stream = try points.stream(from: point)
      offset = point
    }
    while offset < end {
      skipped.removeAll()
      try skipped.append(atMost: min(end - offset, 128 << 10), read(into:))
    }
  }

  func load(_ range: Range<Int>) throws -> MemorySource {
    try advance(to: range.lowerBound)
    let buffer = ByteBuffer(capacity: range.count)
    while offset < range.upperBound { try buffer.append(atMost: range.upperBound - offset, read(into:)) }
    return MemorySource(owning: buffer)
  }

  /// Reads at least one byte: the listing saw all that is ever asked for.
  func read(into buffer: MutableBytes) throws -> Int {
    let stream = try self.stream ?? points.stream(from: 0)
    self.stream = stream
    let count = try stream.read(into: buffer)
    guard count > 0 else { throw ReadError(.unreadable, "the archive changed while it was being read") }
    offset += count
    return count
  }
}
