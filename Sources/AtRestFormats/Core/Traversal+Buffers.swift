import AtRestSupport

/// Buffers that are used again and again, so that decoding a value allocates nothing.
struct ScratchBuffers {
  fileprivate var idle: [ByteBuffer] = []
  fileprivate var inUse: [ByteBuffer] = []
}

/// Memory for decoded bytes.
extension Traversal {
  /// Content up to this size is read in one piece. Larger content comes in windows of this size where it can.
  package static let windowSize = 8 << 20
  /// Memory is added up only this deep in nested buffers, which ordinary values never reach.
  private static let uncountedBuffers = 6

  /// Lends an empty buffer.
  @inline(__always) package func withBuffer<Result>(_ body: (ByteBuffer) throws -> Result) throws -> Result {
    let buffer = try takeBuffer()
    defer { giveBackBuffer() }
    return try body(buffer)
  }

  func takeBuffer() throws -> ByteBuffer {
    if buffers.inUse.count >= Self.uncountedBuffers,
      buffers.inUse.reduce(0, { $0 + $1.count }) - largeBytesHeld > context.limits.bufferBytes
    {
      throw tooLargeToHold()
    }
    let buffer = buffers.idle.popLast() ?? ByteBuffer()
    buffers.inUse.append(buffer)
    return buffer
  }

  func giveBackBuffer() {
    let buffer = buffers.inUse.removeLast()
    buffer.removeAll()
    let worthKeeping = buffers.inUse.count < 2 ? 2 * Self.windowSize : 1 << 20
    if buffer.capacity <= worthKeeping { buffers.idle.append(buffer) }
  }

  /// How many more bytes `holding` can grant.
  package var largeBytesAvailable: Int { context.limits.bufferBytes - largeBytesHeld }

  /// Runs `body` with leave to hold `size` bytes in memory, or throws a `limit` error.
  /// More than a window comes from the run-wide allowance, which one traversal has at a time.
  package func holding<Result>(_ size: Int, _ body: () throws -> Result) throws -> Result {
    guard size > Self.windowSize else { return try body() }
    guard size <= largeBytesAvailable else { throw tooLargeToHold() }
    if largeBytesHeld == 0 { context.largeBuffers.lock() }
    largeBytesHeld += size
    defer {
      largeBytesHeld -= size
      if largeBytesHeld == 0 { context.largeBuffers.unlock() }
    }
    return try body()
  }

  /// Lends random access to an entry, such as a sidecar. A compressed one is held in memory meanwhile.
  package func withSource<Result>(of entry: Entry, _ body: (any ByteSource) throws -> Result) throws -> Result {
    switch try entry.open() {
    case .seekable(let source):
      return try body(source)
    case .sequential(let stream):
      return try holding(entry.size) {
        let buffer = ByteBuffer()
        try tolerating { _ = try stream.fill(buffer, to: entry.size) }
        return try body(MemorySource(owning: buffer))
      }
    }
  }

  func tooLargeToHold() -> ReadError {
    ReadError(
      .limit,
      "too large to decode in \(context.limits.bufferBytes >> 20) MiB of memory, so only searched as raw bytes "
        + "(unpack it if it is in an archive, or raise --max-buffer)")
  }
}
