import AtRestReading
import AtRestSupport

/// The places at which reading a compressed file can start: its beginning, and for gzip many more.
///
/// `tar` writes a folder in the file system's order, which parts a database from its log. Without these, each such jump
/// would mean decompressing from the beginning.
final class ResumePoints: @unchecked Sendable {
  private static let mostBookmarks = 512

  private let wrapper: CompressionWrapper
  /// They do not change once the first pass has ended.
  private var bookmarks: [(offset: Int, bookmark: InflatingStream.Bookmark)] = []
  private var spacing: Int

  init(in wrapper: CompressionWrapper, spacing: Int) {
    self.wrapper = wrapper
    self.spacing = spacing
  }

  /// The same stream, which leaves bookmarks as it is read.
  func marking(_ firstPass: any ByteStream) -> any ByteStream {
    guard let stream = firstPass as? InflatingStream else { return firstPass }
    var offset = 0
    return ClosureStream { [self] buffer in
      if offset - (bookmarks.last?.offset ?? 0) >= spacing { add(stream.bookmark, at: offset) }
      let count = try stream.read(into: buffer)
      offset += count
      return count
    }
  }

  /// The offset in the content of the last point up to `offset`.
  func last(upTo offset: Int) -> Int { mark(upTo: offset)?.offset ?? 0 }

  /// The content from one of the points on.
  func stream(from point: Int) throws -> any ByteStream {
    guard let mark = mark(upTo: point) else { return try wrapper.decompress() }
    return InflatingStream(resumingAt: mark.bookmark, in: wrapper.source)
  }

  private func mark(upTo offset: Int) -> (offset: Int, bookmark: InflatingStream.Bookmark)? {
    bookmarks[..<bookmarks.partitionPoint { $0.offset > offset }].last
  }

  private func add(_ bookmark: InflatingStream.Bookmark, at offset: Int) {
    bookmarks.append((offset, bookmark))
    guard bookmarks.count == Self.mostBookmarks else { return }
    bookmarks = stride(from: 1, to: bookmarks.count, by: 2).map { bookmarks[$0] }
    spacing *= 2
  }
}
