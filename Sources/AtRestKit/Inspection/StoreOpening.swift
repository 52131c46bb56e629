import AtRestReading
import AtRestSources

extension StoreWalker {
  /// Walks a store. An encrypted one is walked again with its key, if that was given or is among its app's values.
  /// `all` are the containers of the input that `target` is one of.
  func walkUnlocking(_ store: Store, of target: AuditTarget, among all: [AuditTarget], audit: Audit) -> [ReadProblem] {
    let problems = walk(store)
    guard let lock = summary.lock else { return problems }
    let key = lock.key(among: audit.keys) ?? lock.key(storedIn: [target] + all.filter(target.sharesApp), audit: audit)
    return key.map { walk(store, key: $0) } ?? problems
  }
}

extension StoreLock {
  /// The key, if it is among the values of an app's containers.
  func key(storedIn app: [AuditTarget], audit: Audit) -> StoreKey? {
    let holders = app.map(\.container).map { ($0.list().files.stores(), $0.keychain?.items ?? []) }
    return KeySearch(for: [self], in: holders, audit: audit).discover(self)?.key
  }
}
