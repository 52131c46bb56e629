import AtRestReading
import AtRestSupport

/// Opening a member.
extension ZipHeader {
  private static let methodNames: [UInt16: String] = [
    1: "Shrink", 6: "Implode", 9: "Deflate64", 12: "bzip2", 14: "LZMA", 20: "Zstandard", 93: "Zstandard", 95: "xz",
    96: "JPEG", 97: "WavPack", 98: "PPMd",
  ]

  func openContent(in source: any ByteSource) throws -> Content {
    guard !isEncrypted else { throw ReadError(.encrypted, "a zip member is protected by a password") }
    let data = try data(in: source)
    switch method {
    case 0 where data.size == size:
      return .seekable(data)
    case 0:
      return .sequential(checked(SourceStream(data)))
    case 8 where compressedSize == 0 && size == 0:
      return .seekable(data)
    case 8:
      return .sequential(checked(inflating(data)))
    default:
      let name = Self.methodNames[method] ?? "method \(method)"
      throw ReadError(.unsupported, "a zip member is compressed with \(name) (unpack the archive first)")
    }
  }

  /// Bytes between the end of the deflate stream and the member's declared end come last, so that they are searched.
  private func inflating(_ data: SourceSlice) -> any ByteStream {
    let stream = InflatingStream(.raw, from: SourceStream(data))
    guard checksum != nil else { return stream }
    var hasEnded = false
    return ClosureStream { buffer in
      let count = hasEnded ? 0 : try stream.read(into: buffer)
      guard count == 0, buffer.count > 0 else { return count }
      hasEnded = true
      return try stream.readTrailing(into: buffer)
    }
  }

  /// The local header's name and extra fields need not be as long as the directory's.
  private func data(in source: any ByteSource) throws -> SourceSlice {
    let local = ByteBuffer(capacity: Self.localSize)
    defer { withExtendedLifetime(local) {} }
    try source.read(at: offset, count: Self.localSize, appendingTo: local)
    guard ZipSignature(local.bytes) == .localHeader else {
      throw ReadError.damaged("a zip member is not where the directory says")
    }
    let start = offset + Self.localSize + local.bytes.zip16Number(at: 26) + local.bytes.zip16Number(at: 28)
    return SourceSlice(of: source, start: start, count: compressedSize)
  }

  /// Delivers all that there is, however much was declared, and only then objects.
  private func checked(_ stream: any ByteStream) -> any ByteStream {
    var (delivered, actualChecksum) = (0, UInt32(0))
    return ClosureStream { buffer in
      let count = try stream.read(into: buffer)
      delivered += count
      actualChecksum = crc32(of: buffer.bytes.upTo(count), continuing: actualChecksum)
      guard count == 0, buffer.count > 0, let checksum else { return count }
      guard delivered == size else { throw ReadError.damaged("a zip member does not have its declared size") }
      guard actualChecksum == checksum else { throw ReadError.damaged("a zip member fails its checksum") }
      return 0
    }
  }
}
