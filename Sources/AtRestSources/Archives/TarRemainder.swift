import AtRestArchives
import AtRestReading
import AtRestSupport

/// Keeps track of the bytes of a tar that are no file's content, while it is listed.
struct TarRemainder {
  /// A longer run is not held, but read again when it is searched.
  static let longestHeld = 1 << 20
  private static let mostHeld = 32 << 20

  /// Appends a range of the archive to a buffer, and returns whether it could.
  private let read: (Range<Int>, ByteBuffer) throws -> Bool
  private let buffer = ByteBuffer()
  private var text = TarHeaderText()
  private var longRuns: [Range<Int>] = []
  private var offset = 0

  init(read: @escaping (Range<Int>, ByteBuffer) throws -> Bool) {
    self.read = read
  }

  mutating func addBytes(before member: TarMember) throws { try add(upTo: member.dataOffset, before: member) }

  mutating func skipContent(of member: TarMember) {
    if member.kind == .file { offset = max(offset, member.dataOffset + member.storedSize) }
  }

  mutating func pieces(ofArchiveSized size: Int, open: @escaping @Sendable () throws -> Content) throws -> [Entry] {
    try add(upTo: size, before: nil)
    return [
      Entry(path: "tar headers and padding", bytes: text.bytes),
      Entry(path: "bytes outside tar members", ranges: longRuns, of: open),
    ]
  }

  private mutating func add(upTo end: Int, before member: TarMember?) throws {
    guard offset < end else { return }
    buffer.removeAll()
    if end - offset <= Self.longestHeld, text.bytes.count < Self.mostHeld, try read(offset..<end, buffer) {
      text.add(buffer.bytes, at: offset, before: member)
    } else {
      longRuns.append(offset..<end)
    }
    offset = end
  }
}

/// Passes a decompressed tar through, up to a limit, and keeps the latest bytes so that headers need no second pass.
final class RememberingStream: ByteStream {
  /// The parser reads a little ahead.
  private static let reach = TarRemainder.longestHeld + (256 << 10)

  private let stream: any ByteStream
  private let limit: Int
  private let latest = ByteBuffer()
  private(set) var count = 0

  init(_ stream: any ByteStream, limit: Int) {
    self.stream = stream
    self.limit = limit
  }

  func read(into buffer: MutableBytes) throws -> Int {
    guard count <= limit else { throw TarListing.expandsTooFar }
    let piece = buffer.bytes.upTo(try stream.read(into: buffer))
    if latest.count > 3 * Self.reach { latest.removeFirst(latest.count - Self.reach) }
    latest.append(piece)
    count += piece.count
    return piece.count
  }

  /// Appends a range of the stream to a buffer, and returns false if it is forgotten.
  func copy(_ range: Range<Int>, to buffer: ByteBuffer) -> Bool {
    let start = range.lowerBound - (count - latest.count)
    guard start >= 0 else { return false }
    buffer.append(latest.bytes.from(start).upTo(range.count))
    return true
  }
}
