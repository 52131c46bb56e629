import AtRestModel
import AtRestReading
import AtRestSupport
import Foundation

/// A file and its sidecars as they were at one moment, taken without a lock while an app may be writing to them.
struct SteadyCopy {
  /// A larger file is held open instead, so that it can still be read once it is deleted.
  static let largestFile = 64 << 20
  private static let mostAttempts = 8
  /// It changes when SQLite starts its log anew.
  private static let logHeaderSize = 32

  private(set) var main: Entry
  /// By their suffixes.
  private(set) var sidecars: [String: Entry] = [:]
  /// False if it changed under every attempt, or was too large to copy.
  private(set) var isSteady = false

  /// `path` is what its entries are called. Nil if no file is there.
  init?(of file: HostPath, at path: String) {
    main = Entry(path: path, bytes: [])
    for attempt in 0..<Self.mostAttempts {
      Thread.sleep(forTimeInterval: Double(attempt) * 0.001)
      let log = file.extended(by: "-wal")
      let header = Self.header(ofLog: log)
      guard let first = Part(of: file, at: path) else { return nil }
      var parts: [String: Part] = [:]
      for suffix in Store.sidecarSuffixes { parts[suffix] = Part(of: file.extended(by: suffix), at: path + suffix) }
      main = first.entry
      sidecars = parts.mapValues(\.entry)
      if first.isTooLarge || parts.values.contains(where: \.isTooLarge) { return }

      // A checkpoint only writes pages that the log has, so the file may change as long as the log only grows.
      let isConsistent = header.isEmpty ? first.isStartOf(file) : header == Self.header(ofLog: log)
      let isInCommit = parts["-journal"]?.isLiveJournal ?? false
      isSteady = isConsistent && !isInCommit && !first.hasShrunk && !parts.values.contains(where: \.hasShrunk)
      if isSteady { return }
    }
  }

  private static func header(ofLog log: HostPath) -> [UInt8] {
    guard case .file = try? log.status() else { return [] }
    return Entry(fileAt: log, named: "", size: 0, cancellation: Cancellation()).firstBytes(logHeaderSize)
  }
}

extension Entry {
  /// Empty if it cannot be read.
  func firstBytes(_ count: Int) -> [UInt8] {
    guard let buffer = try? head(count) else { return [] }
    return buffer.array
  }
}

/// One file of the store.
private struct Part {
  private(set) var entry: Entry
  private var content: MemorySource?
  private(set) var isTooLarge = false
  private(set) var hasShrunk = false

  init?(of file: HostPath, at path: String) {
    guard case .file(let size, _) = try? file.status() else { return nil }
    let source: any ByteSource
    do {
      source = try file.openFile(listedSize: 0)
    } catch {
      // The path may have been free for a moment, between two files.
      guard let reopened = try? file.openFile(listedSize: 0) else {
        if file.isGone { return nil }
        entry = Entry(path: path, size: size) { throw error }
        return
      }
      source = reopened
    }
    entry = Entry(path: path, size: source.size) { .seekable(source) }
    isTooLarge = source.size > SteadyCopy.largestFile
    guard !isTooLarge else { return }
    let buffer = ByteBuffer(capacity: source.size)
    hasShrunk = (try? entry.forEachPiece(buffer.append)) == nil
    let content = MemorySource(owning: buffer)
    self.content = content
    entry = Entry(path: path, size: content.size) { .seekable(content) }
  }

  /// Whether the file still has these bytes, as a log does that has only grown. One that has gone cannot say otherwise.
  func isStartOf(_ file: HostPath) -> Bool {
    guard let content, let source = try? file.openFile(listedSize: 0) else { return true }
    var rest = content.bytes
    var isSame = source.size >= rest.count
    try? Entry(path: "", size: source.size) { .seekable(source) }.forEachPiece { piece in
      let count = min(piece.count, rest.count)
      isSame = isSame && memcmp(piece.pointer, rest.pointer, count) == 0
      rest = rest.from(count)
    }
    return withExtendedLifetime(content) { isSame }
  }

  /// A rollback journal starts with its signature only while the database is half written.
  var isLiveJournal: Bool { content.map { $0.size > 0 && $0.bytes[0] != 0 } ?? false }
}

extension Store {
  /// The same store as it is now. Nil if it has gone.
  func copied(from file: HostPath) -> Store? {
    SteadyCopy(of: file, at: path).map { Store(main: $0.main, sidecars: $0.sidecars, neighbours: neighbours) }
  }
}
