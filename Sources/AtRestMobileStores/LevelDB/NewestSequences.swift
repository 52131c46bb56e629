import AtRestReading
import AtRestSupport

/// The highest sequence number of each key in one database, which tells live values from old ones.
struct NewestSequences: Sendable {
  /// Fills a table of 32 MiB.
  private static let mostKeys = 1_500_000

  /// By a 64-bit hash of the key, whose secret seed keeps a file from choosing collisions.
  private var sequences: [Int: UInt64] = [:]
  /// If not, the keys that did not fit count as live.
  private(set) var isComplete = true

  /// Those of the store's folder, worked out once. A file that is not named as LevelDB names them stands alone.
  static func around(_ store: Store, readBy reader: some LevelDBFileReader, budget: Budget) -> NewestSequences {
    // A context of its own, since a thread that waits for this result may hold the run's large buffers.
    func walker() -> StoreWalker {
      let registry = FormatRegistry(readers: [], describers: [])
      let context = ReadContext(registry: registry, limits: budget.limits, cancellation: budget.cancellation)
      return StoreWalker(context: context, visitor: Unseeing())
    }
    guard isDatabaseFile(store.main) else {
      var alone = NewestSequences()
      alone.add(store.main, readBy: reader, with: walker())
      return alone
    }
    let (files, folder) = (store.neighbours, store.path.parentPath)
    return files.cache.value(named: folder) {
      let byFolder: [String: [Entry]] = files.cache.value(named: "LevelDB files") {
        Dictionary(grouping: files.entries.filter(isDatabaseFile), by: \.path.parentPath)
      }
      var newest = NewestSequences()
      let walker = walker()
      for entry in byFolder[folder] ?? [] {
        if entry.path.isLevelDBTableName {
          newest.add(entry, readBy: LevelDBTableReader.files, with: walker)
        } else if let head = try? entry.head(LevelDBLogReader.blockSize),
          withExtendedLifetime(head, { LevelDBLogReader.startsLog(head.bytes, path: entry.path) })
        {
          newest.add(entry, readBy: LevelDBLogReader(), with: walker)
        }
      }
      return newest
    }
  }

  /// Whether the key was written again or deleted later.
  func supersede(_ write: LevelDBWrite) -> Bool { sequences[write.key.hashValue] ?? 0 > write.sequence }

  private static func isDatabaseFile(_ entry: Entry) -> Bool {
    entry.path.isLevelDBLogName || entry.path.isLevelDBTableName
  }

  private mutating func add(_ entry: Entry, readBy reader: some LevelDBFileReader, with walker: StoreWalker) {
    // A file's problems are listed when it is read as a store.
    _ = walker.walk(storedSize: entry.storedSize) { sink in
      try sink.files.withSource(of: entry) { source in
        try reader.forEachWrite(in: source, with: sink) { if $0.isCommitted { add($0) } }
      }
    }
  }

  private mutating func add(_ write: LevelDBWrite) {
    let hash = write.key.hashValue
    let known = sequences[hash]
    if known != nil || sequences.count < Self.mostKeys {
      sequences[hash] = max(known ?? 0, write.sequence)
    } else {
      isComplete = false
    }
  }
}

/// For a pass that only wants keys.
private final class Unseeing: ValueVisitor {
  let wantsNumbers = false
  let wantsLeaves = false
  let longestMatch = 0

  func leaf(_ value: Value, at cursor: Cursor) {}
}
