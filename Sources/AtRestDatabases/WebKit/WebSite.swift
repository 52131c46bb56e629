import AtRestReading
import AtRestSupport

/// Finds the site that a WebKit store belongs to, as in `https://example.com`.
enum WebSite {
  private static let longestOriginFile = 4096

  /// `<site>.localstorage`, or `LocalStorage/localstorage.sqlite3` beside an `origin` file.
  static func ofLocalStorage(_ store: Store) -> String? {
    let (name, suffix) = (store.main.name, ".localstorage")
    if name.hasSuffix(suffix) { return site(named: name.dropLast(suffix.count)) }
    return site(recordedIn: store.path.parentPath.parentPath, of: store.neighbours)
  }

  /// A file in `<site>/<database>/`, or in `IndexedDB/<database>/` beside an `origin` file.
  static func ofIndexedDB(_ store: Store) -> String? {
    let folder = store.path.parentPath.parentPath
    return site(recordedIn: folder.parentPath, of: store.neighbours) ?? site(named: folder.lastPathPart[...])
  }

  /// A file below a folder with an `origin` file. How far below depends on the release.
  static func ofCacheStorage(_ store: Store) -> String? {
    store.path.parentPath.lineage.prefix(8).firstResult { site(recordedIn: $0, of: store.neighbours) }
  }

  /// Reads `<scheme>_<host>_<port>`, where the host may be empty or hold underscores of its own.
  private static func site(named name: Substring) -> String? {
    let parts = name.split(separator: "_", omittingEmptySubsequences: false)
    guard parts.count >= 3, let port = parts.last.flatMap({ UInt16($0) }) else { return nil }
    return site(scheme: String(parts[0]), host: parts.dropFirst().dropLast().joined(separator: "_"), port: port)
  }

  /// The file names the top-level page and then the frame, whose data it is.
  private static func site(recordedIn folder: String, of files: FileSet) -> String? {
    guard let file = try? files[folder.appendingPath("origin")]?.head(longestOriginFile) else { return nil }
    defer { withExtendedLifetime(file) {} }
    var reader = ByteReader(file.bytes)
    guard (try? site(from: &reader)) != nil else { return nil }
    return try? site(from: &reader)
  }

  private static func site(from reader: inout ByteReader) throws -> String? {
    let (scheme, host) = (try reader.persistentText(), try reader.persistentText())
    let port = try reader.byte() == 0 ? 0 : try reader.littleEndian(UInt16.self)
    return site(scheme: scheme.string, host: host.string, port: port)
  }

  private static func site(scheme: String, host: String, port: UInt16) -> String? {
    guard scheme.utf8.first?.isLetter == true else { return nil }
    return "\(scheme)://\(host)" + (port == 0 ? "" : ":\(port)")
  }
}
