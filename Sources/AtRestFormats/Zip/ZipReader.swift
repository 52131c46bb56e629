import AtRestModel
import AtRestSupport

/// A zip archive that lies inside a container.
struct ZipReader: SeekingReader {
  /// Each part has a budget of its own, so their number bounds what an archive can cost.
  private static let mostParts = 16

  let format = Format("zip")
  var signature: Signature { .firstCharacter("P") }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { ZipArchive.hasSignature(probe.bytes) }

  func read(_ source: any ByteSource, store: Store?, with traversal: Traversal) throws {
    let archive = try ZipArchive(source: source)
    try read(comment: archive.comment, with: traversal)
    var entries: [Entry] = []
    let damage = try archive.forEachMember { member in
      try member.path.withBytes { path in
        try traversal.entry(.part("zip", path)) { try read(comment: member.comment, with: traversal) }
      }
      if member.kind != .folder { entries.append(member.entry) }
    }
    if let damage {
      guard !entries.isEmpty else { throw damage }
      traversal.report(damage)
    }

    let parts = split(FileSet(entries).stores(registry: traversal.registry), archiveSize: source.size)
    try traversal.inParallel(parts: parts.count, storedSizeOfEach: parts.map(\.size).max() ?? 0) { index, traversal in
      for store in parts[index].stores { try read(store, with: traversal) }
    }
  }

  private func read(comment: [UInt8], with traversal: Traversal) throws {
    guard !comment.isEmpty else { return }
    try traversal.at(.position("zip", "comment")) { try comment.withBytes(traversal.data) }
  }

  private func read(_ store: Store, with traversal: Traversal) throws {
    // Members can share their data, and compressed data can be long and still produce nothing.
    try traversal.spend(byteCount: store.storedSize)
    try store.path.withBytes { path in
      try traversal.at(.part("zip", path)) { try traversal.tolerating { try traversal.member(store) } }
    }
  }

  /// Runs of stores of about one size. Members that claim more than the archive holds stay on one budget.
  private func split(_ stores: [Store], archiveSize: Int) -> [(stores: ArraySlice<Store>, size: Int)] {
    let target = max(Traversal.smallestParallelPart, archiveSize / Self.mostParts)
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
