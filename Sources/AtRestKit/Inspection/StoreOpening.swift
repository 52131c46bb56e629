import AtRestReading
import AtRestSources

extension StoreWalker {
  /// Walks a store. An encrypted one is walked again with its key, if that was given or is among its app's values.
  /// `all` are the containers of the input that `target` is one of.
  func walkUnlocking(_ store: Store, of target: AuditTarget, among all: [AuditTarget], audit: Audit) -> [ReadProblem] {
    let problems = walk(store)
    guard let lock = summary.lock else { return problems }
    func ownKey() -> StoreKey? {
      let app = ([target] + all.filter(target.sharesApp)).map(\.container)
      let holders = app.map { ($0.list().files.stores(), $0.keychain?.items ?? []) }
      return KeySearch(for: [lock], in: holders, audit: audit).discover(lock)?.key
    }
    return (lock.key(among: audit.keys) ?? ownKey()).map { walk(store, key: $0) } ?? problems
  }
}
