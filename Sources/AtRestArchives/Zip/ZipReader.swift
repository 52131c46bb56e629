import AtRestModel
import AtRestReading
import AtRestSupport

/// A zip archive that lies inside a container.
struct ZipReader: SeekingReader {
  /// Each part has a budget of its own, so their number bounds what an archive can cost.
  private static let mostParts = 16

  let format = Format("zip")
  var signature: Signature { .firstCharacter("P") }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { ZipArchive.hasSignature(probe.bytes) }

  func read(_ source: any ByteSource, store: Store?, with sink: ValueSink) throws {
    let archive = try ZipArchive(source: source)
    try read(comment: archive.comment, with: sink)
    var entries: [Entry] = []
    let damage = try archive.forEachMember { member in
      try member.path.withBytes { path in
        try sink.entry(.part("zip", path)) { try read(comment: member.comment, with: sink) }
      }
      if member.kind != .folder { entries.append(member.entry) }
    }
    if let damage {
      guard !entries.isEmpty else { throw damage }
      sink.report(damage)
    }

    let parts = split(FileSet(entries).stores(), archiveSize: source.size)
    try sink.inParallel(parts: parts.count, storedSizeOfEach: parts.map(\.size).max() ?? 0) { index, sink in
      for store in parts[index].stores { try read(store, with: sink) }
    }
  }

  private func read(comment: [UInt8], with sink: ValueSink) throws {
    guard !comment.isEmpty else { return }
    try sink.at(.position("zip", "comment")) { try comment.withBytes(sink.data) }
  }

  private func read(_ store: Store, with sink: ValueSink) throws {
    // Members can share their data, and compressed data can be long and still produce nothing.
    try sink.budget.spend(visited: store.storedSize)
    try store.path.withBytes { path in
      try sink.at(.part("zip", path)) { try sink.tolerating { try sink.files.read(member: store) } }
    }
  }

  /// Runs of stores of about one size. Members that claim more than the archive holds stay on one budget.
  private func split(_ stores: [Store], archiveSize: Int) -> [(stores: ArraySlice<Store>, size: Int)] {
    let target = max(Parts.smallestSize, archiveSize / Self.mostParts)
    var parts: [(stores: ArraySlice<Store>, size: Int)] = []
    var (start, size, total) = (0, 0, 0)
    for (index, store) in stores.enumerated() {
      // Its header counts too, so that the budget of many tiny members rests on all the room that they take.
      let room = store.storedSize + ZipHeader.localSize
      size += room
      total += room
      guard total <= archiveSize else { return [(stores[...], archiveSize)] }
      if size >= target || index == stores.count - 1 {
        parts.append((stores[start...index], size))
        (start, size) = (index + 1, 0)
      }
    }
    return parts
  }
}
