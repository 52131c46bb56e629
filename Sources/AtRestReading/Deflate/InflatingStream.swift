import AtRestSupport

/// The decompressed content of a deflate stream. Gzip members that follow one another are joined.
package final class InflatingStream: ByteStream {
  /// A place from which a stream can be started again, on any thread.
  package struct Bookmark: @unchecked Sendable {
    /// Only ever copied.
    fileprivate let inflater: Inflater
    fileprivate let framing: Inflater.Framing
    fileprivate let status: Inflater.Status
    fileprivate let consumedCount: Int
  }

  private static let refillSize = 64 << 10

  private let framing: Inflater.Framing
  private let inflater: Inflater
  /// Nil if all of the input was given at once.
  private let refill: (stream: any ByteStream, buffer: ByteBuffer)?
  private var status = Inflater.Status.wantsMore
  /// The input that has been fetched but not used. After the end, it is what follows the compressed data.
  package private(set) var unread: Bytes
  package private(set) var consumedCount = 0
  /// Told the offset in the input of each gzip member after the first.
  package var onNextMember: ((Int) -> Void)?

  package init(_ framing: Inflater.Framing, from stream: any ByteStream) {
    self.framing = framing
    inflater = Inflater(framing)
    refill = (stream, ByteBuffer())
    unread = .empty
  }

  package init(_ framing: Inflater.Framing, borrowing bytes: Bytes) {
    self.framing = framing
    inflater = Inflater(framing)
    refill = nil
    unread = bytes
  }

  /// `source` is all of the input of the stream that gave the bookmark.
  package init(resumingAt bookmark: Bookmark, in source: any ByteSource) {
    framing = bookmark.framing
    inflater = Inflater(copying: bookmark.inflater)
    status = bookmark.status
    consumedCount = bookmark.consumedCount
    refill = (SourceStream(SourceSlice(of: source, start: consumedCount, count: source.size)), ByteBuffer())
    unread = .empty
  }

  package var bookmark: Bookmark {
    Bookmark(inflater: Inflater(copying: inflater), framing: framing, status: status, consumedCount: consumedCount)
  }

  package func read(into buffer: MutableBytes) throws -> Int {
    while buffer.count > 0 {
      if unread.count < 3 { try fetch() }
      switch status {
      case .failed:
        throw ReadError.damaged("the compressed data is corrupt")
      case .finished:
        guard framing == .gzip, GzipReader.hasSignature(unread) else { return 0 }
        inflater.reset()
        onNextMember?(consumedCount)
      case .wantsMore:
        break
      }
      let step = inflater.inflate(unread, into: buffer)
      (unread, status) = (unread.from(step.consumed), step.status)
      consumedCount += step.consumed
      if step.produced > 0 { return step.produced }
      if step.consumed == 0 && status == .wantsMore { throw ReadError.damaged("the compressed data is cut short") }
    }
    return 0
  }

  /// Reads what follows the compressed data, once that has ended.
  package func readTrailing(into buffer: MutableBytes) throws -> Int {
    if unread.isEmpty { try fetch() }
    let count = buffer.copy(from: unread)
    unread = unread.from(count)
    return count
  }

  private func fetch() throws {
    guard let (stream, buffer) = refill else { return }
    buffer.removeFirst(buffer.count - unread.count)
    defer { unread = buffer.bytes }
    _ = try stream.fill(buffer, to: Self.refillSize)
  }
}
