import AtRestSupport
import Foundation

/// A file together with its sidecars, such as a database and its write-ahead log.
package struct Store: Sendable {
  /// What the name of a sidecar adds to that of its main file, in any format.
  package static let sidecarSuffixes = ["-journal", "-shm", "-wal", ".crc"]

  package let main: Entry
  /// By the suffix that each adds to the main file's name.
  package let sidecars: [String: Entry]
  private let listNeighbours: @Sendable () -> FileSet

  /// Few readers ask for the `neighbours`, so a watch need not list them for every change.
  package init(main: Entry, sidecars: [String: Entry] = [:], neighbours: @escaping @autoclosure @Sendable () -> FileSet)
  {
    self.main = main
    self.sidecars = sidecars
    listNeighbours = neighbours
  }

  /// Every file of the same container or archive.
  package var neighbours: FileSet { listNeighbours() }
  package var path: String { main.path }
  /// The main file, and then its sidecars.
  package var entries: [Entry] { [main] + Self.sidecarSuffixes.compactMap { sidecars[$0] } }
  package var size: Int { sidecars.values.reduce(main.size) { $0 &+ $1.size } }
  package var storedSize: Int { sidecars.values.reduce(main.storedSize) { $0 &+ $1.storedSize } }
}

/// The files of one container or archive, found by path.
package final class FileSet: Sendable {
  package let entries: [Entry]
  /// What readers have worked out from several of the files.
  package let cache = SharedCache()
  private let indexByPath: [String: Int]

  package init(_ entries: [Entry]) {
    self.entries = entries
    indexByPath = Dictionary(zip(entries.map(\.path), entries.indices)) { first, _ in first }
  }

  package subscript(path: String) -> Entry? { indexByPath[path].map { entries[$0] } }

  /// The files directly in a folder.
  package func entries(in folder: String) -> [Entry] { entries.filter { $0.path.parentPath == folder } }

  /// Every entry exactly once, as a main file or as a sidecar, in the order of the main files.
  package func stores() -> [Store] {
    var sidecars: [Int: [String: Entry]] = [:]
    var mains: [Int] = []
    for (index, entry) in entries.enumerated() {
      // An archive can hold one path twice; the second stands alone.
      if indexByPath[entry.path] == index, let (owner, suffix) = owner(of: entry.path),
        self.owner(of: entries[owner].path) == nil
      {
        sidecars[owner, default: [:]][suffix] = entry
      } else {
        mains.append(index)
      }
    }
    return mains.map { Store(main: entries[$0], sidecars: sidecars[$0] ?? [:], neighbours: self) }
  }

  /// The store whose main file has this path.
  package func store(at path: String) -> Store? {
    guard let main = self[path] else { return nil }
    let sidecars = Store.sidecarSuffixes.compactMap { suffix in self[path + suffix].map { (suffix, $0) } }
    return Store(main: main, sidecars: Dictionary(uniqueKeysWithValues: sidecars), neighbours: self)
  }

  private func owner(of path: String) -> (index: Int, suffix: String)? {
    for suffix in Store.sidecarSuffixes where path.utf8.last == suffix.utf8.last && path.hasSuffix(suffix) {
      if let index = indexByPath[String(path.dropLast(suffix.count))] { return (index, suffix) }
    }
    return nil
  }
}

/// Values that are made once, by the first thread to ask, while others who want the same one wait.
package final class SharedCache: @unchecked Sendable {
  private struct Key: Hashable {
    let type: ObjectIdentifier
    let name: String
  }

  private final class Slot {
    let lock = NSLock()
    var value: (any Sendable)?
  }

  private let lock = NSLock()
  private var slots: [Key: Slot] = [:]

  package init() {}

  /// The value of this type and name. `make` may ask for other values, but must wait for nothing that a caller holds.
  package func value<Cached: Sendable>(named name: String = "", make: () -> Cached) -> Cached {
    let slot = lock.withLock {
      let key = Key(type: ObjectIdentifier(Cached.self), name: name)
      let slot = slots[key] ?? Slot()
      slots[key] = slot
      return slot
    }
    return slot.lock.withLock {
      let value = slot.value.flatMap { $0 as? Cached } ?? make()
      slot.value = value
      return value
    }
  }
}
