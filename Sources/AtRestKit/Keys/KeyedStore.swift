import AtRestReading

/// A store with something shut in it, and the keys that have been found for it so far.
struct KeyedStore {
  /// Values under several ciphers, or a column whose key was changed, take a round each.
  static let mostRounds = 6

  let store: Store
  /// The index of its container among the holders of the search.
  let holder: Int
  /// Of the last walk.
  private(set) var summary: StoreSummary
  private(set) var keys = StoreKeys()
  /// The number of the key that opens the store as a whole.
  private(set) var numberOfStoreKey: Int?
  private(set) var isStoreSearchCutShort = false
  /// By their longest samples, the places that have been searched for in vain, and whether that was cut short.
  private(set) var givenUp: [OpaqueValues.Sample: Bool] = [:]
  private var hasTriedStore = false
  private var openedPlaces: [Int: [OpaqueValues]] = [:]

  init(_ store: Store, in holder: Int, summary: StoreSummary) {
    self.holder = holder
    self.store = store
    self.summary = summary
  }

  /// Searches for the keys of all together. `walk` reads the stores with these indices again, with their new keys.
  static func unlock(_ stores: inout [KeyedStore], by search: KeySearch, walk: ([KeyedStore], [Int]) -> [StoreSummary])
  {
    var hasNewCandidates = false
    for _ in 0..<mostRounds {
      var changed: Set<Int> = []
      func attempt(_ pick: (KeyedStore) -> [Lock], _ open: ([Lock]) -> [KeySearch.Outcome]) {
        let locks = stores.indices.flatMap { index in pick(stores[index]).map { (owner: index, lock: $0) } }
        guard !locks.isEmpty else { return }
        for ((owner, lock), outcome) in zip(locks, open(locks.map(\.lock))) {
          stores[owner].note(outcome, of: lock, in: search)
          if case .opened = outcome { changed.insert(owner) }
        }
      }
      if hasNewCandidates { attempt({ $0.summary.locks.filter($0.hasTried) }, { search.open($0, trying: [.opened]) }) }
      attempt({ keyed in keyed.summary.locks.filter { !keyed.hasTried($0) } }, { search.open($0) })
      guard !changed.isEmpty else { return }
      let indices = changed.sorted()
      for index in indices { stores[index].makeValueKeys(by: search) }
      for (index, summary) in zip(indices, walk(stores, indices)) { stores[index].summary = summary }
      hasNewCandidates = search.sources.gather(opened: indices.map { stores[$0] })
    }
  }

  private func hasTried(_ lock: Lock) -> Bool { lock.place.map { givenUp[$0.samples[0]] != nil } ?? hasTriedStore }

  private mutating func note(_ outcome: KeySearch.Outcome, of lock: Lock, in search: KeySearch) {
    if lock.place == nil { hasTriedStore = true }
    switch (outcome, lock.place) {
    case (.opened(let number), nil):
      keys.store = search.keys[number].key
      numberOfStoreKey = number
    case (.opened(let number), let place?):
      // Its start has proved a key that the whole of it then refused, so it is damaged.
      let isRepeat = openedPlaces[number, default: []].contains { $0.samples == place.samples }
      if isRepeat { givenUp[place.samples[0]] = false } else { openedPlaces[number, default: []].append(place) }
    case (.shut(let isCutShort), nil):
      isStoreSearchCutShort = isStoreSearchCutShort || isCutShort
    case (.shut(let isCutShort), let place?):
      givenUp[place.samples[0]] = isCutShort || givenUp[place.samples[0]] == true
    }
  }

  private mutating func makeValueKeys(by search: KeySearch) {
    keys.values = openedPlaces.sorted { $0.key < $1.key }.compactMap { number, places in
      search.prover.valueKey(search.keys[number].key, for: places).map { (number, $0) }
    }
  }
}
