import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSources

/// A container's files, listed once for the search and the key search alike, and all that was learnt about them.
struct SearchedContainer: Sendable {
  /// What an earlier copy says.
  struct Earlier {
    var changes: [(path: String, kind: FileChange.Kind)] = []
    var deletedPaths: [String] = []
    var changedStores: Set<String> = []
    var stores: [Store] = []
    /// What the changed stores held.
    var results: [StoreResult] = []
    /// What the deleted stores held, which their names may repeat.
    var deletedResults: [StoreResult] = []
    /// Its files and folders.
    var paths: Set<String> = []
    /// Whether the two copies differ in a way that only using the app explains.
    var showsActivity = false
  }

  let target: AuditTarget
  let evidence: JoinedEvidence
  /// Without the excluded ones.
  let stores: [Store]
  let items: [KeychainItem]
  let excluded: [(entry: Entry, pattern: String)]
  private let patterns: [PathPattern]

  var results: [StoreResult] = []
  var earlier: Earlier?
  /// Of the key search for its whole app.
  var keyNotes: [String] = []
  var provedKeys: [ProvedKey] = []

  init(_ target: AuditTarget, evidence: JoinedEvidence, excluding patterns: [PathPattern]) {
    self.target = target
    self.evidence = evidence
    self.patterns = patterns
    var excluded: [(entry: Entry, pattern: String)] = []
    stores = evidence.listing.files.stores().filter { store in
      guard let pattern = patterns.first(where: { $0.covers(store.path) }) else { return true }
      excluded += store.entries.map { ($0, pattern.text) }
      return false
    }
    let keychain = target.container.keychain
    if let keychain, keychain.isAmongFiles, let pattern = patterns.first(where: { $0.covers(keychain.path) }) {
      excluded.append((Entry(path: keychain.path, bytes: []), pattern.text))
      items = []
    } else {
      items = keychain?.items ?? []
    }
    self.excluded = excluded
  }

  var container: Container { target.container }
  var listing: Listing { evidence.listing }

  /// A bundle's pictures were made before anything was typed, so they do not count.
  var unreadPictures: Int {
    container.kind == .bundle ? 0 : results.reduce(0) { $0 + $1.summary.unreadPictures }
  }

  var hasSomethingShut: Bool { results.contains { target.mayHaveKeys(for: $0.summary) } }

  func isExcluded(_ path: String) -> Bool { patterns.contains { $0.covers(path) } }
}
