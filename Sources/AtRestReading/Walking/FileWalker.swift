import AtRestSupport

/// Hands over whole files and streams.
package struct FileWalker {
  let sink: ValueSink

  /// Whether the reader at work is the store's own, and not one inside an archive or another format.
  package var isAtStore: Bool { sink.cursor.marks.layers == 1 }

  /// Hands over a file inside an archive, with its sidecars.
  package func read(member store: Store) throws {
    try read(store, isOnDisk: false)
  }

  /// Hands over what a decompressor or a decryptor produces.
  package func read(_ stream: any ByteStream) throws {
    var content = ContentReader(sink: sink)
    try content.read(sink.budget.charging(stream))
  }

  /// Has the raw bytes of decrypted files searched, and runs `contents` to hand over the values in them.
  package func search(_ sources: [any ByteSource], contents: () throws -> Void) throws {
    let raw = RawSearch(sink: sink)
    try raw.withValue(at: Value.Origin()) {
      for source in sources { try raw.include(source, name: .empty) }
      try contents()
    }
  }

  /// Hands over a file that may not be in the format that it seemed to be.
  package func read(lookalike source: any ByteSource) throws {
    if let memory = source as? MemorySource { return try sink.data(memory.bytes) }
    try sink.memory.withBuffer { start in
      try source.read(at: 0, count: 4096, appendingTo: start)
      Opaque(sink: sink).note(start.bytes, size: source.size, standing: .whole)
    }
  }

  /// Lends random access to an entry, such as a sidecar. A compressed one is held in memory meanwhile.
  package func withSource(of entry: Entry, _ body: (any ByteSource) throws -> Void) throws {
    switch try entry.open() {
    case .seekable(let source):
      try body(source)
    case .sequential(let stream):
      try sink.memory.holding(entry.size) {
        let buffer = ByteBuffer()
        try sink.tolerating { _ = try stream.fill(buffer, to: entry.size) }
        try body(MemorySource(owning: buffer))
      }
    }
  }

  /// The key to read an encrypted store with. Without one it lists a gap and returns nil; the store is walked again
  /// if a key turns up that the lock accepts. `appearance` says what the file seems to be, as in "an encrypted Realm".
  package func key(for lock: StoreLock, appearance: String) -> StoreKey? {
    if isAtStore, let key = sink.store.keys.store { return key }
    if isAtStore { sink.store.summary.lock = lock }
    let advice = isAtStore ? "--key-file" : "unpack it, then --key-file"
    sink.report(ReadError(.encrypted, "appears to be \(appearance) (\(advice))"))
    return nil
  }

  /// Records what a snapshot shows, if it is the store itself.
  package func note(_ snapshot: StoreSummary.Snapshot) {
    if isAtStore { sink.store.summary.snapshot = snapshot }
  }

  func read(_ store: Store, isOnDisk: Bool) throws {
    let picturesBefore = sink.undecoded.unreadPictures
    // The outermost file ends last, and its count includes those of its members and sidecars.
    defer { sink.store.summary.unreadPictures = sink.undecoded.unreadPictures - picturesBefore }
    var unclaimed = store.sidecars
    // The main file's failure must not keep its sidecars from being searched.
    let outcome = Result {
      try (isOnDisk ? store.main.name : "").withBytes { name in
        var content = ContentReader(sink: sink, store: store, nameOnDisk: name, unclaimedSidecars: unclaimed)
        defer { unclaimed = content.unclaimedSidecars }
        switch try store.main.open() {
        case .seekable(let source): try content.read(source)
        case .sequential(let stream): try content.read(sink.budget.charging(stream))
        }
      }
    }
    for suffix in Store.sidecarSuffixes {
      guard let sidecar = unclaimed[suffix] else { continue }
      readAlone(Store(main: sidecar, neighbours: store.neighbours), isOnDisk: isOnDisk)
    }
    try outcome.get()
  }

  /// Its step is not paid for, because raw bytes are searched even when the budget is spent.
  private func readAlone(_ sidecar: Store, isOnDisk: Bool) {
    sidecar.main.name.withBytes { name in
      let depth = sink.cursor.trail.count
      try? sink.cursor.push(.part("sidecar", name))
      defer { sink.cursor.unwind(toDepth: depth) }
      do { try read(sidecar, isOnDisk: isOnDisk) } catch { sink.report(ReadError(error)) }
    }
  }
}
