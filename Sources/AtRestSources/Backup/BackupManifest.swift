import AtRestDatabases
import AtRestDocuments
import AtRestModel
import AtRestReading
import AtRestSupport
import Foundation

/// A backup's `Manifest.db`. A domain's rows are read only when it is audited.
final class BackupManifest: @unchecked Sendable {
  struct Row: Sendable {
    let fileID: String
    let path: String
    /// 1 for a file, 2 for a folder, 4 for a symlink.
    let flags: Int64
    var size: Int?
    /// In seconds since 1970.
    var modified: Int?
    var protection: ProtectionClass?
    var wrappedKey: [UInt8]?
  }

  private let lock = NSLock()
  private let database: SQLiteDatabase
  private var rowIDsByDomain: [String: [Int64]] = [:]
  /// Why some rows are lost, if they are.
  private(set) var damage: ReadError?
  /// How many rows name no domain, or no path.
  private(set) var unusableRows = 0

  /// Throws if the database has no table of files.
  init(_ store: Store, limits: Limits) throws {
    database = try SQLiteDatabase(store: store, limits: limits)
    do {
      try database.query("SELECT rowid, domain, relativePath IS NULL FROM Files") { row in
        guard let rowID = row[0].integer, let domain = row[1].string, row[2].integer == 0 else {
          unusableRows += 1
          return
        }
        rowIDsByDomain[domain, default: []].append(rowID)
      }
      if database.isTruncated { damage = .damaged("it is cut short") }
    } catch let error as ReadError where !rowIDsByDomain.isEmpty {
      damage = error
    }
  }

  var domains: [String] { rowIDsByDomain.keys.sorted() }

  func rows(in domain: String) throws -> [Row] {
    let rowIDs = (rowIDsByDomain[domain] ?? []).map(String.init).joined(separator: ",")
    var rows: [Row] = []
    try lock.withLock {
      try database.query("SELECT fileID, relativePath, flags, file FROM Files WHERE rowid IN (\(rowIDs))") { fields in
        var row = Row(fileID: fields[0].string ?? "", path: fields[1].string ?? "", flags: fields[2].integer ?? 0)
        if let blob = fields[3].bytes { row.readMetadata(blob) }
        rows.append(row)
      }
    }
    return rows
  }

  /// The ids of all the files that belong to a domain.
  func fileIDs() throws -> Set<String> {
    var ids = Set<String>()
    try lock.withLock {
      try database.query("SELECT fileID FROM Files WHERE domain IS NOT NULL AND relativePath IS NOT NULL") { row in
        if let id = row[0].string { ids.insert(id) }
      }
    }
    return ids
  }
}

extension BackupManifest.Row {
  /// Without its record a file is still searched; only its class is unknown.
  fileprivate mutating func readMetadata(_ blob: Bytes) {
    guard let plist = try? BinaryPlist(blob), let archive = KeyedArchive(plist.root), let file = archive.root else {
      return
    }
    size = archive.value("Size", of: file)?.integer
    modified = archive.value("LastModified", of: file)?.integer
    protection = archive.value("ProtectionClass", of: file)?.integer.flatMap(ProtectionClass.init(number:))
    let key = archive.value("EncryptionKey", of: file)
    wrappedKey = (key?.data ?? key.flatMap { archive.value("NS.data", of: $0)?.data })?.array
  }
}
