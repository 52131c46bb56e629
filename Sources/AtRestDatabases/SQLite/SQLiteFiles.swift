import AtRestReading
import AtRestSupport

/// The files that make up one database.
package struct SQLiteFiles: Sendable {
  package enum Role: Hashable, Sendable {
    case database, log, journal
  }

  package var database: any ByteSource
  /// The write-ahead log.
  package var log: (any ByteSource)?
  package var journal: (any ByteSource)?
  /// Off for decrypted views, whose checksums cover the ciphertext. Log frames are then trusted by their salt alone.
  package var verifiesChecksums = true
  /// Whether the sink has already searched these very bytes.
  package var areSearched = false
  /// The names of the files on disk that hold these very bytes, where there are any.
  package var names: [Role: String] = [:]

  package init(database: any ByteSource, log: (any ByteSource)? = nil, journal: (any ByteSource)? = nil) {
    self.database = database
    self.log = log
    self.journal = journal
  }

  subscript(role: Role) -> (any ByteSource)? {
    switch role {
    case .database: database
    case .log: log
    case .journal: journal
    }
  }
}

/// Where one version of a page is kept.
struct PageLocation: Hashable {
  let file: SQLiteFiles.Role
  let offset: Int
}

/// Pages that take the place of the database file's own.
struct PageOverlay {
  var locations: [Int: PageLocation]
  /// The size of the database with these pages in place.
  var pageCount: Int
}
