import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// The files of one container in one of two copies. There are none if the copy lacks the container.
final class CopiedContainer {
  /// They only say again, by hashed names, which files differ.
  private static let recordsOfBackup: Set = ["Manifest.db", "Manifest.plist", "Status.plist", "Info.plist"]

  let stores: [String: Store]
  private let target: AuditTarget?
  private let listing: Listing?
  private let unreadPaths: Set<String>
  private let context: ReadContext
  private let keys: KeyRing?

  /// `singleName` is what to call a file that is an input itself, since the two may have different names.
  init(_ target: AuditTarget?, in copy: Copy, singleName: String?, audit: Audit, context: ReadContext) {
    self.target = target
    self.context = context
    listing = target?.container.list()
    keys = target.map { KeyRing(of: $0, among: copy.targets, audit: audit) }
    let isLoose = target?.container.kind == .folder
    let all = (listing?.files.stores() ?? []).filter { !isLoose || !Self.isBookkeeping($0.path, of: copy) }
    // Of two members of an archive with one path, the later is the one that unpacking leaves.
    stores = Dictionary(all.map { (singleName ?? $0.path, $0) }) { $1 }
    unreadPaths = Set((listing?.problems.map(\.path) ?? []) + (copy.isDamaged ? ["."] : []))
  }

  /// Whether a file outside the containers is a backup's record, or what the Finder left at the top of a case.
  private static func isBookkeeping(_ path: String, of copy: Copy) -> Bool {
    let isFinders = path == ".DS_Store" || (path.hasPrefix("._") && path.parentPath.isEmpty)
    return (copy.isBackup && recordsOfBackup.contains(path)) || (copy.manifest != nil && isFinders)
  }

  /// To be asked after the files have been read.
  func problems(admittedBy filter: PathFilter) -> [FileProblem] {
    guard let target, let listing else { return [] }
    return listing.problems.filter { !filter.excludes($0.path) }
      .map { FileProblem($0.error, in: target.fullPath(of: $0.path)) }
  }

  /// Whether a file could be there without having been listed.
  func mayHide(_ path: String) -> Bool { path.lineage.contains { unreadPaths.contains($0.isEmpty ? "." : $0) } }

  func file(_ store: Store) -> ComparedFile {
    ComparedFile(.store(store), named: target?.fullPath(of: store.path) ?? store.path, context: context) {
      self.keys?.keys(for: store, given: $0) ?? StoreKeys()
    }
  }
}

extension Store {
  /// False if either cannot be read.
  func hasSameBytes(as other: Store) -> Bool {
    guard Set(sidecars.keys) == Set(other.sidecars.keys), entries.map(\.size) == other.entries.map(\.size) else {
      return false
    }
    return zip(entries, other.entries).allSatisfy { own, other in
      guard let hash = try? own.sha256() else { return false }
      return (try? other.sha256()) == hash
    }
  }
}
