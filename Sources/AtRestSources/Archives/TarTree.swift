import AtRestFormats
import AtRestModel
import AtRestSupport

/// A tar archive, plain or compressed, as a tree.
enum TarTree {
  typealias Problem = (path: String, error: ReadError)

  /// Nil if the source is no tar. A problem of the whole archive has an empty path.
  static func read(
    _ source: any ByteSource, name: String, limits: Limits = Limits(), capacity: CompressedTar.Capacity = .init()
  ) throws -> (root: Node, problems: [(path: String, error: ReadError)])? {
    let head = ByteBuffer()
    defer { withExtendedLifetime(head) {} }
    try source.read(at: 0, count: TarArchive.blockSize, appendingTo: head)
    let allowance = Double(limits.decodedBytesFloor) + Double(source.size) * Double(limits.expansionRatio)
    var listing = TarListing(allowance: Int(min(allowance, Double(1 << 56))))
    do {
      if TarArchive.hasSignature(head.bytes) {
        try TarArchive.forEachMember(in: .seekable(source), listed: { try listing.add($0) { $0.entry(in: source) } })
      } else {
        guard let decompress = decompressor(for: source, head: head.bytes), let stream = tarStream(decompress) else {
          return nil
        }
        let archive = CompressedTar(capacity: capacity, decompress: decompress)
        try archive.list(limiting(stream, to: listing.allowance)) { member in
          try listing.add(member) { [index = listing.count] member in
            var entry = member.entry { try archive.open(index) }
            entry.storedSize = min(entry.storedSize, source.size)
            return entry
          }
        }
      }
    } catch let error as ReadError {
      // Nothing else searches what lies behind the damage.
      listing.problems.append(("", ReadError(error.reason == .limit ? .limit : .unreadable, "tar: \(error)")))
    }
    return (listing.root(named: name), listing.problems)
  }

  private static func decompressor(for source: any ByteSource, head: Bytes) -> (@Sendable () throws -> any ByteStream)?
  {
    if head[0] == 0x1F && head[1] == 0x8B { return { InflatingStream(.gzip, from: SourceStream(source)) } }
    guard let compression = Compression.allCases.first(where: { $0.hasSignature(head) }) else { return nil }
    return { try DecompressingStream(compression, from: SourceStream(source)) }
  }

  /// The decompressed content if it starts as a tar. If it cannot be started, it is audited as a file, gap and all.
  private static func tarStream(_ decompress: () throws -> any ByteStream) -> (any ByteStream)? {
    let header = ByteBuffer()
    guard let stream = try? decompress(), (try? stream.fill(header, to: TarArchive.blockSize)) == true,
      TarArchive.hasSignature(header.bytes)
    else { return nil }
    return ClosureStream { buffer in
      guard header.count > 0 else { return try stream.read(into: buffer) }
      let count = buffer.copy(from: header.bytes)
      header.removeFirst(count)
      return count
    }
  }

  private static func limiting(_ stream: any ByteStream, to limit: Int) -> any ByteStream {
    var total = 0
    return ClosureStream { buffer in
      guard total <= limit else { throw TarListing.expandsTooFar }
      let count = try stream.read(into: buffer)
      total += count
      return count
    }
  }
}
