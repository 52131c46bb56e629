import AtRestFormats
import AtRestReading
import AtRestSources
import AtRestSupport

/// The keys for the stores of one container, for a command that reads one store at a time.
final class KeyRing {
  private let target: AuditTarget
  private let all: [AuditTarget]
  private let audit: Audit
  private let isForOneStore: Bool
  private var keysByPath: [String: StoreKeys] = [:]
  private lazy var walker = StoreWalker(context: audit.readContext(registry: .withoutPrograms), visitor: NoVisitor())

  private lazy var search: KeySearch = {
    let holders = ([target] + all.filter(target.sharesApp)).map {
      KeySources.Holder(
        target: $0, stores: $0.container.list().files.stores(), items: $0.container.keychain?.items ?? [])
    }
    return KeySearch(in: KeySources(holders: holders, bundle: target.bundle(), audit: audit), audit: audit)
  }()

  /// `all` are the containers of the input that `target` is one of.
  init(of target: AuditTarget, among all: [AuditTarget], audit: Audit, isForOneStore: Bool = false) {
    self.target = target
    self.all = all
    self.audit = audit
    self.isForOneStore = isForOneStore
  }

  /// Walks the store to see what is shut in it.
  func keys(for store: Store) -> StoreKeys {
    _ = walker.walk(store)
    return keys(for: store, given: walker.summary)
  }

  /// `summary` is that of a walk without keys.
  func keys(for store: Store, given summary: StoreSummary) -> StoreKeys {
    if let keys = keysByPath[store.path] { return keys }
    guard target.mayHaveKeys(for: summary) else { return StoreKeys() }
    var stores = [KeyedStore(store, in: 0, summary: summary)]
    if !isForOneStore {
      // Searched for one by one, the first stores would use up the work that an audit shares among all.
      _ = search.sources.gather(for: summary.locks)
      stores += search.sources.surveyed.filter {
        $0.holder == 0 && $0.store.path != store.path && keysByPath[$0.store.path] == nil
      }.map { KeyedStore($0.store, in: 0, summary: $0.summary) }
      search.sources.surveyed = []
    }
    KeyedStore.unlock(&stores, by: search) { stores, changed in
      changed.map { index in
        _ = walker.walk(stores[index].store, keys: stores[index].keys)
        return walker.summary
      }
    }
    for keyed in stores { keysByPath[keyed.store.path] = keyed.keys }
    return stores[0].keys
  }
}

/// For a walk that only its summary is wanted of.
private final class NoVisitor: ValueVisitor {
  let wantsNumbers = false
  let wantsLeaves = false
  let longestMatch = 0

  func mayWant(_ bytes: Bytes) -> Bool { false }
  func leaf(_ value: Value, at cursor: Cursor) {}
}

extension AuditTarget {
  /// Whether a key search is due for one of its stores. What an app ships or an archive adds is full of random bytes.
  func mayHaveKeys(for summary: StoreSummary) -> Bool {
    summary.lock != nil || (!summary.opaque.places.isEmpty && holdsAppsOwnValues)
  }

  var holdsAppsOwnValues: Bool { !isOutsideApp && container.kind != .bundle && container.kind != .remainder }
}
