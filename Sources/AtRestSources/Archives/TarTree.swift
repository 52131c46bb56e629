import AtRestArchives
import AtRestModel
import AtRestReading
import AtRestSupport

/// A tar archive, plain or compressed, as a tree.
enum TarTree {
  /// Nil if the source is no tar.
  static func read(
    _ source: any ByteSource, name: String, limits: Limits = Limits(), capacity: CompressedTar.Capacity = .init()
  ) throws -> ArchiveTree? {
    let head = ByteBuffer()
    defer { withExtendedLifetime(head) {} }
    try source.read(at: 0, count: TarArchive.blockSize, appendingTo: head)
    let allowance = Double(limits.decodedBytesFloor) + Double(source.size) * Double(limits.expansionRatio)
    var listing = TarListing(allowance: Int(min(allowance, Double(1 << 56))))
    let remainder: Remainder
    if TarArchive.hasSignature(head.bytes) {
      remainder = try list(plain: source, into: &listing)
    } else if let wrapper = CompressionWrapper(source, head: head.bytes), wrapper.holdsTar {
      remainder = try list(compressed: wrapper, capacity: capacity, into: &listing)
    } else {
      return nil
    }
    return ArchiveTree(root: listing.root(named: name), problems: listing.problems, remainder: remainder)
  }

  private static func list(plain source: any ByteSource, into listing: inout TarListing) throws -> Remainder {
    var rest = TarRemainder { range, buffer in
      try source.read(at: range.lowerBound, count: range.count, appendingTo: buffer) == range.count
    }
    try listing.notingDamage { listing in
      try TarArchive.forEachMember(
        in: .seekable(source),
        listed: { member in
          try rest.addBytes(before: member)
          rest.skipContent(of: member)
          try listing.add(member) { $0.entry(in: source) }
        })
    }
    let pieces = try rest.pieces(ofArchiveSized: source.size) { .seekable(source) }
    return Remainder { pieces }
  }

  private static func list(
    compressed wrapper: CompressionWrapper, capacity: CompressedTar.Capacity, into listing: inout TarListing
  ) throws -> Remainder {
    let pass = try wrapper.firstPass()
    let points = ResumePoints(in: wrapper, spacing: capacity.resumeSpacing)
    let stream = RememberingStream(points.marking(pass.stream), limit: listing.allowance)
    let archive = CompressedTar(capacity: capacity, points: points)
    var rest = TarRemainder(read: stream.copy)
    try listing.notingDamage { listing in
      try archive.list(stream) { header in
        try rest.addBytes(before: header)
      } listed: { member in
        rest.skipContent(of: member)
        try listing.add(member) { [index = listing.count] member in
          var entry = member.entry { try archive.open(index) }
          entry.storedSize = min(entry.storedSize, wrapper.source.size)
          return entry
        }
      }
    }
    let pieces =
      try rest.pieces(ofArchiveSized: stream.count) { .sequential(try wrapper.decompress()) } + [pass.framing()]
    return Remainder { pieces }
  }
}

extension TarListing {
  /// The members behind the damage are lost, so it fails the run.
  fileprivate mutating func notingDamage(_ body: (inout TarListing) throws -> Void) throws {
    do {
      try body(&self)
    } catch let error as ReadError {
      problems.append(("", ReadError(error.reason == .limit ? .limit : .unreadable, "tar: \(error)")))
    }
  }
}
