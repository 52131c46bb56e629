import AtRestReading

/// A store or a place in it that looks encrypted, and that no key opened.
struct ShutPlace: Sendable {
  var trail: [OwnedStep] = []
  var bytes: Int
  var values = 1
  var format: String?
  var isSearchCutShort: Bool
  /// Whether it may as well be a digest or a token. A report then keeps it only for comparisons.
  var isDoubtful = false

  /// `result` is that of the store's last walk.
  static func all(in keyed: KeyedStore, of result: StoreResult) -> [ShutPlace] {
    if result.summary.lock != nil {
      return [ShutPlace(bytes: keyed.store.main.size, isSearchCutShort: keyed.isStoreSearchCutShort)]
    }
    // A seed's digest or a seed itself can look random too.
    let explained = Set(result.hits.sightings.filter { $0.seedIndex != nil && !$0.isWeak }.map(\.placeInStore))
    let likely = result.summary.opaque.places.filter { $0.likelihood == .likely }
    let livePlaces = Set(likely.filter { !$0.isDeleted }.map(\.trail.place))
    return result.summary.opaque.places.filter { values in
      guard values.likelihood == .likely || (values.hasWholeValue && !values.isDeleted) else { return false }
      let place = values.trail.place
      // Among many ciphertexts, a few pass for records with random fields. Remnants have lost their column.
      let isPartOfAnother = place.indices.contains { livePlaces.contains(Array(place.prefix($0))) }
      let isRemnant = values.isDeleted && !livePlaces.isEmpty
      return !isPartOfAnother && !isRemnant && (values.count > 1 || !explained.contains(place))
    }.map { place in
      ShutPlace(
        trail: place.trail, bytes: place.bytes, values: place.count, format: place.header?.name.description,
        isSearchCutShort: keyed.givenUp[place.samples[0]] ?? true || place.standsForMore,
        isDoubtful: place.likelihood != .likely)
    }
  }
}

extension AuditTarget {
  /// For a command without a report: that some values of a store look encrypted, unless a gap says so already.
  func problemsOfShutValues(in summary: StoreSummary) -> [ReadProblem] {
    guard holdsAppsOwnValues, summary.lock == nil else { return [] }
    let error = ReadError(.encrypted, "looks encrypted, and no key opened it (--evidence APP, --key-file, --seeds)")
    let places = summary.opaque.places.lazy.filter { $0.likelihood == .likely && $0.header != .openSSL }
    return places.prefix(1).map { ReadProblem(error: error, trail: $0.trail) }
  }
}
