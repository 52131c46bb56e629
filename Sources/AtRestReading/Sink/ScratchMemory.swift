import AtRestSupport
import Foundation

/// One thread's memory for decoded bytes. Its buffers are used again and again, so that a value allocates nothing.
package final class ScratchMemory {
  /// Content up to this size is read in one piece. Larger content comes in windows of this size where it can.
  package static let windowSize = 8 << 20
  /// Memory is added up only this deep in nested buffers, which ordinary values never reach.
  private static let uncountedBuffers = 6

  /// The most bytes that may be held.
  package let limit: Int
  /// Where a short encoded run is decoded to see whether it is worth a visit.
  let trialRoom: MutableBytes
  private(set) var largeBytesHeld = 0

  private let largeBuffers: NSLock
  private let trialBuffer = ByteBuffer()
  @exclusivity(unchecked) private var idle: [ByteBuffer] = []
  @exclusivity(unchecked) private var inUse: [ByteBuffer] = []

  init(limit: Int, largeBuffers: NSLock) {
    self.limit = limit
    self.largeBuffers = largeBuffers
    trialBuffer.append(atMost: EncodedRun.longestTrial) { $0.count }
    trialRoom = trialBuffer.mutableBytes
  }

  /// How many more bytes `holding` can grant.
  package var available: Int { limit - largeBytesHeld }

  /// Lends an empty buffer.
  package func withBuffer<Result>(_ body: (ByteBuffer) throws -> Result) throws -> Result {
    let buffer = try takeBuffer()
    defer { giveBackBuffer() }
    return try body(buffer)
  }

  /// Runs `body` with leave to hold `size` bytes in memory, or throws a `limit` error.
  /// More than a window comes from the run-wide allowance, which one thread has at a time.
  package func holding<Result>(_ size: Int, _ body: () throws -> Result) throws -> Result {
    guard size > Self.windowSize else { return try body() }
    try claim(size)
    defer { release(size) }
    return try body()
  }

  package func tooLargeToHold() -> ReadError {
    ReadError(
      .limit,
      "too large to decode in \(limit >> 20) MiB of memory, so only searched as raw bytes "
        + "(unpack it if it is in an archive, or raise --max-buffer)")
  }

  /// Runs `body` without a part of what `holding` granted, which the formats nested in it can then have.
  func givingBack(_ size: Int, _ body: () throws -> Void) rethrows {
    largeBytesHeld -= size
    defer { largeBytesHeld += size }
    try body()
  }

  private func claim(_ size: Int) throws {
    guard size <= available else { throw tooLargeToHold() }
    if largeBytesHeld == 0 { largeBuffers.lock() }
    largeBytesHeld += size
  }

  private func release(_ size: Int) {
    largeBytesHeld -= size
    if largeBytesHeld == 0 { largeBuffers.unlock() }
  }

  private func takeBuffer() throws -> ByteBuffer {
    if inUse.count >= Self.uncountedBuffers, inUse.reduce(0, { $0 + $1.count }) - largeBytesHeld > limit {
      throw tooLargeToHold()
    }
    let buffer = idle.popLast() ?? ByteBuffer()
    inUse.append(buffer)
    return buffer
  }

  private func giveBackBuffer() {
    let buffer = inUse.removeLast()
    buffer.removeAll()
    let worthKeeping = inUse.count < 2 ? 2 * Self.windowSize : 1 << 20
    if buffer.capacity <= worthKeeping { idle.append(buffer) }
  }
}
