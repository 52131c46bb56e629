import AtRestReading
import AtRestSources

/// The keys for the encrypted stores of one container. Its app's values are gathered once for all of them.
struct KeyRing {
  private let target: AuditTarget
  private let all: [AuditTarget]
  private let audit: Audit
  private var searchByKeyLengths: [Set<Int>: KeySearch] = [:]
  private var discoveries: [KeySearch.Discovery] = []
  private var slowSearchesLeft = KeySearch.mostSlowLocks

  /// `all` are the containers of the input that `target` is one of.
  init(of target: AuditTarget, among all: [AuditTarget], audit: Audit) {
    self.target = target
    self.all = all
    self.audit = audit
  }

  mutating func key(for lock: StoreLock) -> StoreKey? {
    if let given = lock.key(among: audit.keys) { return given }
    let search = searchByKeyLengths[lock.keyLengths] ?? gatherValues(for: lock)
    searchByKeyLengths[lock.keyLengths] = search
    guard let found = search.discover(lock, known: discoveries, tryingSlowPassphrases: slowSearchesLeft > 0) else {
      if lock.hasSlowPassphrase { slowSearchesLeft -= 1 }
      return nil
    }
    if !discoveries.contains(where: { $0.key == found.key }) { discoveries.append(found) }
    return found.key
  }

  private func gatherValues(for lock: StoreLock) -> KeySearch {
    let app = ([target] + all.filter(target.sharesApp)).map(\.container)
    return KeySearch(for: [lock], in: app.map { ($0.list().files.stores(), $0.keychain?.items ?? []) }, audit: audit)
  }
}
