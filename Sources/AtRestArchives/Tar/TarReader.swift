import AtRestModel
import AtRestReading
import AtRestSupport

/// A tar archive that lies inside a container or a decompressor.
struct TarReader: SeekingReader, StreamingReader {
  // A tar starts with a name, so it has no first byte to be known by.
  static let files = TarReader(signature: .anyFile)
  static let values = TarReader(signature: .anyBinary)

  let signature: Signature
  let format = Format("tar")

  func mayKnowShortValue(startingWith byte: UInt8) -> Bool { false }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { TarArchive.hasSignature(probe.bytes) }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    try read(MemorySource(borrowing: bytes), store: store, with: sink)
  }

  func read(_ source: any ByteSource, store: Store?, with sink: ValueSink) throws {
    var entries: [Entry] = []
    try sink.tolerating {
      try TarArchive.forEachMember(
        in: .seekable(source),
        listed: { member in
          try readHeader(of: member, with: sink)
          if member.kind == .file { entries.append(entry(for: try paidFor(member, sink), in: source)) }
        })
    }
    for store in FileSet(entries).stores() { try read(store, with: sink) }
  }

  /// A stream cannot go back, so each file is read alone, without its sidecars.
  func read(_ stream: any ByteStream, with sink: ValueSink) throws {
    try TarArchive.forEachMember(
      in: .sequential(stream),
      reading: { member, data in
        try readHeader(of: member, with: sink)
        guard member.kind == .file else { return }
        let once = SingleUse(data)
        let entry = try paidFor(member, sink).entry { .sequential(try once.take()) }
        try read(Store(main: entry, sidecars: [:], neighbours: FileSet([])), with: sink)
      })
  }

  private func readHeader(of member: TarMember, with sink: ValueSink) throws {
    try member.path.withBytes { path in
      try sink.entry(.part("tar", path)) {
        if !member.linkTarget.isEmpty {
          try sink.at(.part("tar", Bytes("link target"))) { try member.linkTarget.withBytes(sink.text) }
        }
        for attribute in member.attributes {
          try attribute.name.withBytes { name in
            try sink.entry(.key("tar", name, note: Bytes("xattr"))) {
              try attribute.value.withBytes(sink.data)
            }
          }
        }
      }
    }
  }

  /// Holes take no room in the archive, so they count as decoded bytes. Very large ones are left out instead.
  private func paidFor(_ member: TarMember, _ sink: ValueSink) throws -> TarMember {
    let holeSize = member.size - member.storedSize
    guard holeSize <= sink.budget.limits.decodedBytesFloor / 2 else {
      sink.report(
        ReadError(.limit, "tar: a sparse file was read without its holes (--max-decoded raises the limit)"))
      return member.withoutHoles
    }
    try sink.budget.spend(decoded: holeSize)
    return member
  }

  private func entry(for member: TarMember, in source: any ByteSource) -> Entry {
    guard let memory = source as? MemorySource else { return member.entry(in: source) }
    // A view of the archive's own bytes is not searched again.
    let view = MemorySource(borrowing: memory.bytes.from(member.dataOffset).upTo(member.storedSize))
    return member.entry { .seekable(view) }
  }

  private func read(_ store: Store, with sink: ValueSink) throws {
    try store.path.withBytes { path in
      try sink.at(.part("tar", path)) { try sink.tolerating { try sink.files.read(member: store) } }
    }
  }
}

/// The data of a streamed member. Only the sink that reads the archive opens it.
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
