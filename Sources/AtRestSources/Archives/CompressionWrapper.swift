import AtRestArchives
import AtRestReading
import AtRestSupport

/// A compressed file that may hold a tar.
struct CompressionWrapper: Sendable {
  let source: any ByteSource
  /// Nil for gzip.
  private let compression: Compression?

  init?(_ source: any ByteSource, head: Bytes) {
    self.source = source
    compression = Compression.allCases.first { $0.hasSignature(head) }
    guard compression != nil || (head[0] == 0x1F && head[1] == 0x8B) else { return nil }
  }

  /// If it cannot be started, it is audited as a file, gap and all.
  var holdsTar: Bool {
    let header = ByteBuffer()
    defer { withExtendedLifetime(header) {} }
    return (try? decompress().fill(header, to: TarArchive.blockSize)) == true && TarArchive.hasSignature(header.bytes)
  }

  @Sendable func decompress() throws -> any ByteStream { try firstPass().stream }

  /// The content, and for after it has been read, the bytes of the file that are not compressed data.
  func firstPass() throws -> (stream: any ByteStream, framing: () throws -> Entry) {
    guard let compression else {
      let stream = InflatingStream(.gzip, from: SourceStream(source))
      var starts = [0]
      stream.onNextMember = { starts.append($0) }
      return (stream, { try framing(starts.map(gzipHeader), dataEnd: stream.consumedCount) })
    }
    let stream = try DecompressingStream(compression, from: SourceStream(source))
    return (stream, { try framing(compression == .zstd ? skippableFrames() : [], dataEnd: stream.consumedCount) })
  }

  private func framing(_ headers: [Range<Int>], dataEnd: Int) -> Entry {
    let end = min(dataEnd, source.size)
    let ranges = headers.map { $0.clamped(to: 0..<end) } + [end..<source.size]
    return Entry(path: "bytes outside the compressed data", ranges: ranges) { [source] in .seekable(source) }
  }

  /// The extra field, the name and the comment.
  private func gzipHeader(at start: Int) throws -> Range<Int> {
    let flags = try number(at: start + 3, size: 1)
    var end = start + 10
    if flags & 4 != 0 { end += 2 + (try number(at: end, size: 2)) }
    for flag in [8, 16] where flags & flag != 0 {
      while try number(at: end, size: 1) != 0 { end += 1 }
      end += 1
    }
    return start + 10..<end
  }

  private func skippableFrames() throws -> [Range<Int>] {
    var (frames, offset) = ([Range<Int>](), 0)
    while true {
      switch try number(at: offset, size: 4) {
      case 0x184D_2A50...0x184D_2A5F:
        let end = offset + 8 + (try number(at: offset + 4, size: 4))
        frames.append(offset + 8..<end)
        offset = end
      case 0xFD2F_B528: offset = try end(ofZstdFrameAt: offset)
      default: return frames
      }
    }
  }

  /// RFC 8878, section 3.1.1.
  private func end(ofZstdFrameAt start: Int) throws -> Int {
    let descriptor = try number(at: start + 4, size: 1)
    let isSingleSegment = descriptor & 0x20 != 0
    let contentSizeField = [isSingleSegment ? 1 : 0, 2, 4, 8][descriptor >> 6]
    var offset = start + 5 + (isSingleSegment ? 0 : 1) + [0, 1, 2, 4][descriptor & 3] + contentSizeField
    while offset < source.size {
      let block = try number(at: offset, size: 3)
      let isRepeatedByte = block >> 1 & 3 == 1
      offset += 3 + (isRepeatedByte ? 1 : block >> 3)
      if block & 1 == 1 { break }
    }
    return offset + (descriptor & 4)
  }

  /// Little-endian, and zero past the end.
  private func number(at offset: Int, size: Int) throws -> Int {
    let buffer = ByteBuffer(capacity: size)
    try source.read(at: offset, count: size, appendingTo: buffer)
    return withExtendedLifetime(buffer) { buffer.bytes.array.reversed().reduce(0) { $0 << 8 | Int($1) } }
  }
}
