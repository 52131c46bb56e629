import AtRestModel
import AtRestSupport

/// A tar archive that lies inside a container or a decompressor.
struct TarReader: SeekingReader, StreamingReader {
  // A tar starts with a name, so it has no first byte to be known by.
  static let files = TarReader(signature: .anyFile)
  static let values = TarReader(signature: .anyBinary)

  let signature: Signature
  let format = Format("tar")

  func recognizes(_ probe: Probe, store: Store?) -> Bool { TarArchive.hasSignature(probe.bytes) }

  func read(_ bytes: Bytes, store: Store?, with traversal: Traversal) throws {
    try read(MemorySource(borrowing: bytes), store: store, with: traversal)
  }

  func read(_ source: any ByteSource, store: Store?, with traversal: Traversal) throws {
    var entries: [Entry] = []
    try traversal.tolerating {
      try TarArchive.forEachMember(
        in: .seekable(source),
        listed: { member in
          try readHeader(of: member, with: traversal)
          if member.kind == .file { entries.append(entry(for: try paidFor(member, traversal), in: source)) }
        })
    }
    for store in FileSet(entries).stores(registry: traversal.registry) { try read(store, with: traversal) }
  }

  /// A stream cannot go back, so each file is read alone, without its sidecars.
  func read(_ stream: any ByteStream, with traversal: Traversal) throws {
    try TarArchive.forEachMember(
      in: .sequential(stream),
      reading: { member, data in
        try readHeader(of: member, with: traversal)
        guard member.kind == .file else { return }
        let once = SingleUse(data)
        let entry = try paidFor(member, traversal).entry { .sequential(try once.take()) }
        try read(Store(main: entry, sidecars: [:], neighbours: FileSet([])), with: traversal)
      })
  }

  private func readHeader(of member: TarMember, with traversal: Traversal) throws {
    try member.path.withBytes { path in
      try traversal.entry(.part("tar", path)) {
        if !member.linkTarget.isEmpty {
          try traversal.at(.part("tar", Bytes("link target"))) { try member.linkTarget.withBytes(traversal.text) }
        }
        for attribute in member.attributes {
          try attribute.name.withBytes { name in
            try traversal.entry(.key("tar", name, note: Bytes("xattr"))) {
              try attribute.value.withBytes(traversal.data)
            }
          }
        }
      }
    }
  }

  /// Holes take no room in the archive, so they count as decoded bytes. Very large ones are left out instead.
  private func paidFor(_ member: TarMember, _ traversal: Traversal) throws -> TarMember {
    let holeSize = member.size - member.storedSize
    guard holeSize <= traversal.context.limits.decodedBytesFloor / 2 else {
      traversal.report(
        ReadError(.limit, "tar: a sparse file was read without its holes (--max-decoded raises the limit)"))
      return member.withoutHoles
    }
    try traversal.budget.decode(byteCount: holeSize)
    return member
  }

  private func entry(for member: TarMember, in source: any ByteSource) -> Entry {
    guard let memory = source as? MemorySource else { return member.entry(in: source) }
    // A view of the archive's own bytes is not searched again.
    let view = MemorySource(borrowing: memory.bytes.from(member.dataOffset).upTo(member.storedSize))
    return member.entry { .seekable(view) }
  }

  private func read(_ store: Store, with traversal: Traversal) throws {
    try store.path.withBytes { path in
      try traversal.at(.part("tar", path)) { try traversal.tolerating { try traversal.member(store) } }
    }
  }
}

/// The data of a streamed member. Only the traversal that reads the archive opens it.
private final class SingleUse: @unchecked Sendable {
  private var stream: (any ByteStream)?

  init(_ stream: any ByteStream) {
    self.stream = stream
  }

  func take() throws -> any ByteStream {
    guard let stream = stream.take() else {
      throw ReadError(.limit, "a member of a large compressed tar can be read only once (unpack the archive)")
    }
    return stream
  }
}
