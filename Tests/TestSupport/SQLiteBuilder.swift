import AtRestReading
import CSQLite
import Foundation

/// The files of a database that real SQLite wrote, copied while it was open as they are from a running app.
package struct SQLiteBuilder {
  package struct Failure: Error {
    package let message: String
  }

  package var database: [UInt8]
  /// By suffix, such as `-wal`.
  package var sidecars: [String: [UInt8]] = [:]

  /// Runs the statements with nothing wiped on deletion and no automatic checkpoint, unless they say otherwise.
  /// `reservedBytes` are left unused at the end of every page.
  package init(_ sql: String, reservedBytes: Int32 = 0) throws {
    let folder = FileManager.default.temporaryDirectory.appendingPathComponent("atrest-\(UUID().uuidString)")
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    defer { try? FileManager.default.removeItem(at: folder) }
    let path = folder.appendingPathComponent("db").path

    var connection: OpaquePointer?
    defer { sqlite3_close(connection) }
    let script = "PRAGMA secure_delete = OFF; PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = OFF;" + sql
    var reservedBytes = reservedBytes
    guard sqlite3_open(path, &connection) == SQLITE_OK,
      sqlite3_file_control(connection, "main", SQLITE_FCNTL_RESERVE_BYTES, &reservedBytes) == SQLITE_OK,
      sqlite3_exec(connection, script, nil, nil, nil) == SQLITE_OK
    else { throw Failure(message: String(cString: sqlite3_errmsg(connection))) }

    func contents(_ suffix: String) -> [UInt8]? { FileManager.default.contents(atPath: path + suffix).map(Array.init) }
    database = contents("") ?? []
    for suffix in ["-wal", "-shm", "-journal"] { sidecars[suffix] = contents(suffix) }
  }

  /// The database first, and then its sidecars.
  package func files(at path: String = "app.db") -> [(path: String, bytes: [UInt8])] {
    [(path, database)] + sidecars.sorted { $0.key < $1.key }.map { (path + $0.key, $0.value) }
  }

  package var recording: Recording { Recording(files: files()) }

  /// A statement that inserts `values`, in which `n` counts from 1, `count` times.
  package static func insert(_ count: Int, into table: String, _ values: String) -> String {
    "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT \(count)) "
      + "INSERT INTO \(table) SELECT \(values) FROM c;"
  }
}

extension [UInt8] {
  /// The bytes as a blob in SQL.
  package var sqlLiteral: String { "x'\(FuzzCorpus.add(self, as: "blob").hex)'" }
}
