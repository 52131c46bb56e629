import AtRestModel
import AtRestReading
import AtRestSupport

/// A SQLCipher database with its sidecars, read as plain SQLite through views that decrypt them.
struct SQLCipherReader: SeekingReader {
  /// The usual kind, which starts with a random salt.
  static let salted = SQLCipherReader(signature: .anyFile)
  /// The kind that starts as plain SQLite does, so it must be asked before `SQLiteReader`.
  static let plainHeader = SQLCipherReader(signature: .firstCharacter("S"))
  /// Only version 1 of Couchbase Lite uses SQLCipher, and the cipher of later ones looks the same.
  static let couchbase = SQLCipherReader(signature: .anyFile, isCouchbase: true)

  var format: Format { Format(isCouchbase ? "encrypted Couchbase Lite" : "SQLCipher", .database) }
  let sidecarSuffixes = SQLiteReader().sidecarSuffixes
  let signature: Signature
  var isCouchbase = false

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    guard signature == .anyFile else { return SQLCipherAppearance.hasPlainHeader(probe.bytes) }
    guard let store, !isCouchbase || store.path.hasSuffix(".cblite2/db.sqlite3") else { return false }
    return SQLCipherAppearance.isSalted(probe, store: store)
  }

  func read(_ source: any ByteSource, store: Store?, with sink: ValueSink) throws {
    let appearance = isCouchbase ? "an encrypted Couchbase Lite database, which a key opens only in version 1" : nil
    let isDoubtful = signature == .anyFile && store.map(SQLCipherAppearance.isNamedLikeDatabase) == false
    guard let cipher = try EncryptedFirstPage(source).unlock(as: appearance, isDoubtful: isDoubtful, with: sink) else {
      // Compressed data without a signature, and a file under the app's own cipher, can look the same.
      if signature == .anyFile { try sink.files.read(lookalike: source) }
      return
    }
    try SQLiteReader.withFiles(of: source, store: store, with: sink) { encrypted, hasAllFiles in
      try encrypted.decrypted(by: cipher, with: sink) { files, areIntact in
        if try SQLiteReader.read(files, store: store, with: sink), hasAllFiles, areIntact {
          sink.live.valuesAreComplete()
        }
      }
    }
  }
}

/// An encrypted write-ahead log whose database is missing or empty. It must be asked before `SQLiteLogReader`.
struct SQLCipherLogReader: SeekingReader {
  let format = Format("SQLCipher write-ahead log", .database)
  var signature: Signature { SQLiteLogReader().signature }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { SQLCipherAppearance.isEncryptedLog(probe.bytes) }

  func read(_ source: any ByteSource, store: Store?, with sink: ValueSink) throws {
    guard let offset = try offsetOfFirstPage(in: source, with: sink) else {
      return sink.report(ReadError(.encrypted, "appears to be the log of a SQLCipher database that is missing"))
    }
    guard let cipher = try EncryptedFirstPage(source, at: offset).unlock(with: sink) else { return }
    try SQLiteFiles(database: MemorySource([]), log: source).decrypted(by: cipher, with: sink) { files, _ in
      try SQLiteLogReader.read(files, pageSize: cipher.pageSize, store: store, with: sink)
    }
  }

  /// Only the database's first page has the salt.
  private func offsetOfFirstPage(in source: any ByteSource, with sink: ValueSink) throws -> Int? {
    let pageSize = try sink.memory.withBuffer { header in
      try source.read(at: 0, count: WriteAheadLog.headerSize, appendingTo: header)
      return WriteAheadLog.pageSize(inHeader: header.bytes)
    }
    guard let pageSize else { return nil }
    let log = try WriteAheadLog(source, pageSize: pageSize, verifiesChecksums: false)
    return log.frames.firstIndex { $0.page == 1 }.map { log.location(ofFrame: $0).offset }
  }
}

extension SQLiteFiles {
  /// Lends decrypted views whose bytes have been searched, and says whether their pages are intact.
  fileprivate func decrypted(
    by cipher: PageCipher, with sink: ValueSink, _ body: (SQLiteFiles, Bool) throws -> Void
  ) throws {
    let database = DecryptedFile(database: database, cipher: cipher)
    let log = try log.map { try DecryptedFile(log: $0, cipher: cipher) }
    let journal = try journal.map { try DecryptedFile(journal: $0, cipher: cipher) }
    let views = [database, log, journal].compactMap { $0 }
    var files = SQLiteFiles(database: database, log: log, journal: journal)
    (files.verifiesChecksums, files.areSearched) = (false, true)

    try sink.files.search(views) {
      let damaged = try views.compactMap { try $0.firstDamagedPage(with: sink) }.first
      if let damaged { sink.report(.damaged("SQLCipher: page \(damaged) fails its HMAC, and others may")) }
      try body(files, damaged == nil)
    }
  }
}
