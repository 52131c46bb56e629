import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// A container as it was before a test run.
struct EarlierCopy {
  /// Empty if the container did not exist yet.
  let files: FileSet
  let keychainItems: [KeychainItem]
  /// False if only one of the two is a backup, or if this is a copy of something else. Then either may lack any file.
  private let listsSameFiles: Bool

  init(of target: AuditTarget, in input: Input) {
    let container = target.container
    let sameKind = input.containers.filter { $0.kind == container.kind }
    let named = sameKind.filter { $0.id == container.id }
    // A fresh install has no preferences file yet to be named after.
    let isUnnamed = container.isAnonymous || container.kind == .file || sameKind.allSatisfy(\.isAnonymous)
    let earlier =
      named.first { $0.root == container.root } ?? named.first
      ?? (target.isAlone && isUnnamed && sameKind.count == 1 ? sameKind.first : nil)
    files = earlier?.list().files ?? FileSet([])
    keychainItems = earlier?.keychain?.items ?? []
    let isNew = sameKind.count > (target.isAlone ? 1 : 0)
    listsSameFiles = earlier.map { $0.origin == container.origin } ?? isNew
  }

  /// A file counts only if the later copy would have listed it.
  func deletedPaths(leaving later: Listing) -> [String] {
    guard listsSameFiles else { return [] }
    let unread = Set(later.problems.map { $0.path == "." ? "" : $0.path })
    return files.entries.map(\.path).filter { later.files[$0] == nil && !$0.lineage.contains(where: unread.contains) }
  }

  func showsActivity(_ changes: [(path: String, kind: FileChange.Kind)], deleting deleted: [String]) -> Bool {
    let paths = changes.filter { listsSameFiles || $0.kind == .changed }.map(\.path) + deleted
    // Finder and the system write hidden files.
    return paths.contains { !$0.lastPathPart.hasPrefix(".") }
  }

  /// Nil if the file is as it was. One that cannot be read counts as changed.
  func change(of entry: Entry) -> FileChange.Kind? {
    guard let earlier = files[entry.path] else { return .created }
    guard earlier.size == entry.size, let hash = try? earlier.sha256() else { return .changed }
    return (try? entry.sha256()) == hash ? nil : .changed
  }
}
