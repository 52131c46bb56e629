import AtRestReading
import AtRestSupport

/// Reads a database file for one thread, many pages at a time while they are asked for roughly in order.
final class ReadAhead {
  private static let size = 128 << 10
  /// A leaf's neighbours in a tree may have an interior page or overflow pages between them.
  private static let longestStep = 32 << 10

  private let source: any ByteSource
  private let memory: Bytes?
  private let window = ByteBuffer()
  private var start = 0
  private var lastOffset = Int.min / 2

  init(_ source: any ByteSource) {
    self.source = source
    memory = (source as? MemorySource)?.bytes
  }

  /// As many of the bytes as the file has. They last until the next call.
  func bytes(at offset: Int, count: Int) throws -> Bytes {
    defer { lastOffset = offset }
    if let memory { return memory.slice(offset, offset + count) }
    if offset < start || offset + count > start + window.count {
      start = offset
      window.removeAll()
      // A page that fails to decrypt must not take its neighbours with it.
      let isInOrder = (1...Self.longestStep).contains(offset - lastOffset)
      if !isInOrder || (try? source.read(at: offset, count: max(count, Self.size), appendingTo: window)) == nil {
        try source.read(at: offset, count: count, appendingTo: window)
      }
    }
    return window.bytes.slice(offset - start, offset - start + count)
  }
}
