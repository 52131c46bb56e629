import AtRestModel
import AtRestReading
import AtRestSupport

/// A SQLite database with its sidecars: every live row, and then whatever is left of earlier ones.
struct SQLiteReader: SeekingReader {
  let format = Format("SQLite", .database)
  let sidecarSuffixes = ["-wal", "-journal", "-shm"]
  var signature: Signature { .firstCharacter("S") }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { probe.bytes.starts(with: SQLiteImage.magic) }

  func read(_ source: any ByteSource, store: Store?, with sink: ValueSink) throws {
    try Self.withFiles(of: source, store: store, with: sink) { files, hasAllFiles in
      if try Self.read(files, store: store, with: sink), hasAllFiles { sink.live.valuesAreComplete() }
    }
  }

  /// Lends a database together with its sidecars, and says whether all of them could be opened.
  static func withFiles(
    of source: any ByteSource, store: Store?, with sink: ValueSink, _ body: (SQLiteFiles, Bool) throws -> Void
  ) throws {
    let (log, journal) = (store?.sidecars["-wal"], store?.sidecars["-journal"])
    try withSource(of: log, with: sink) { logSource in
      try withSource(of: journal, with: sink) { journalSource in
        var files = SQLiteFiles(database: source, log: logSource, journal: journalSource)
        files.areSearched = true
        if sink.files.isAtStore {
          files.names = [.database: store?.main, .log: log, .journal: journal].compactMapValues { $0?.name }
        }
        try body(files, (log == nil) == (logSource == nil) && (journal == nil) == (journalSource == nil))
      }
    }
  }

  /// Reads a database from any sources, such as decrypted views. Returns whether every live row was read.
  static func read(_ files: SQLiteFiles, store: Store?, with sink: ValueSink) throws -> Bool {
    let image = try SQLiteImage(files)
    if image.isTruncated { sink.report(.damaged("SQLite: the file is shorter than its header says")) }
    let database = SQLiteDatabase.open(image)
    let layout = try SQLiteLayout(image, database: database, with: sink)
    var isComplete = false
    try sink.live.keepingSpans {
      // The lost pages of a table are read later, as live rows.
      if layout.tables.allSatisfy(\.tree.isSound) { try LiveBytes(layout: layout).include(with: sink) }
    } values: {
      isComplete = try LiveRows(layout: layout, store: store).read(database: database, with: sink)
    }
    if isComplete && !layout.isSound { sink.report(.damaged("SQLite: some pages of an index are lost")) }
    try Remnants(of: layout).read(store: store, database: database, with: sink)
    return isComplete && !image.isTruncated
  }

  /// A sidecar that cannot be opened is a gap, and the database is read without it.
  private static func withSource(
    of entry: Entry?, with sink: ValueSink, _ body: ((any ByteSource)?) throws -> Void
  )
    throws
  {
    guard let entry else { return try body(nil) }
    var wasOpened = false
    do {
      try sink.files.withSource(of: entry) { source in
        wasOpened = true
        try body(source)
      }
    } catch let error as ReadError where !wasOpened {
      sink.report(ReadError(error.reason, "\(entry.name): \(error)"))
      try body(nil)
    }
  }
}

/// A write-ahead log whose database is missing or empty. Without that, no frame can be called old.
struct SQLiteLogReader: SeekingReader {
  let format = Format("SQLite write-ahead log", .database)
  var signature: Signature { .firstByte([0x37]) }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { WriteAheadLog.pageSize(inHeader: probe.bytes) != nil }

  func read(_ source: any ByteSource, store: Store?, with sink: ValueSink) throws {
    let pageSize = try sink.memory.withBuffer { header in
      try source.read(at: 0, count: 12, appendingTo: header)
      return WriteAheadLog.pageSize(inHeader: header.bytes)
    }
    var files = SQLiteFiles(database: MemorySource([]), log: source)
    files.areSearched = true
    if sink.files.isAtStore { files.names[.log] = store?.main.name }
    try Self.read(files, pageSize: pageSize, store: store, with: sink)
  }

  /// Reads a log from any source, such as a decrypted view.
  static func read(_ files: SQLiteFiles, pageSize: Int?, store: Store?, with sink: ValueSink) throws {
    let image = try SQLiteImage(files, pageSize: pageSize)
    // A log that goes back to the database's first day has the schema too.
    let database = SQLiteDatabase.open(image)
    let layout = try SQLiteLayout(image, database: database, with: sink)
    try Remnants(everyFrameOf: layout).read(store: store, database: database, with: sink)
  }
}

extension Entry {
  package func isSQLite() throws -> Bool {
    let head = try head(16)
    return withExtendedLifetime(head) { head.bytes.starts(with: SQLiteImage.magic) }
  }
}
