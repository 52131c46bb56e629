import AtRestMatching
import AtRestReading
import AtRestSupport

/// The sightings in one store, with those at the same place folded as they come in.
struct SightingList {
  /// A value can be under a million different keys. A report lists this many of its places in one store.
  private static let mostListed = 50
  /// It tells this many apart, so that a baseline knows them. The rest are only counted.
  private static let mostToldApart = 5000

  /// Tells places apart without making text of their trails.
  struct Place: Hashable {
    struct Kind: Hashable {
      let target: Int
      let claim: Claim
      let isDeleted: Bool
      let isWeak: Bool
    }

    let kind: Kind
    let isDigest: Bool
    fileprivate var rank = Sighting.Rank.listed
    fileprivate var trailHash: Int

    init(_ kind: Kind, trail: Trail, isDigest: Bool) {
      self.kind = kind
      self.isDigest = isDigest
      var hasher = Hasher()
      trail.hashPlace(into: &hasher)
      trailHash = hasher.finalize()
    }
  }

  private var entries: [(place: Place, encodings: Int, sighting: Sighting)] = []
  private var indexByPlace: [Place: Int] = [:]
  private var placesByKind: [Place.Kind: Int] = [:]

  var sightings: [Sighting] { entries.map(\.sighting) }

  /// Of the sightings at one place, the one under the fewest encodings is kept.
  mutating func add(at place: Place, encodings: Int, copies: Int, secrets: [String: Int], _ make: () -> Sighting) {
    var place = place
    var made: Sighting?
    let known = placesByKind[place.kind, default: 0]
    if indexByPlace[place] == nil && known >= Self.mostListed {
      // Most stores with so many keys name them by ids, which makes them one place.
      let sighting = make()
      made = sighting
      place.rank = .further
      place.trailHash = Self.hashWithoutVolatileParts(of: sighting.trail)
      if indexByPlace[place] == nil && known >= Self.mostToldApart { place.rank = .rest }
    }
    if place.rank == .rest { place.trailHash = 0 }

    guard let index = indexByPlace[place] else {
      placesByKind[place.kind] = known + 1
      indexByPlace[place] = entries.count
      var sighting = made ?? make()
      sighting.rank = place.rank
      sighting.copies = copies
      sighting.secrets = secrets
      entries.append((place, encodings, sighting))
      return
    }
    if encodings < entries[index].encodings && place.rank == .listed {
      var plainer = make()
      plainer.copies = entries[index].sighting.copies
      plainer.secrets = entries[index].sighting.secrets
      entries[index] = (place, encodings, plainer)
    }
    entries[index].sighting.copies += copies
    entries[index].sighting.secrets.merge(secrets, uniquingKeysWith: +)
  }

  mutating func add(contentsOf other: SightingList) {
    for (place, encodings, sighting) in other.entries {
      add(at: place, encodings: encodings, copies: sighting.copies, secrets: sighting.secrets) { sighting }
    }
  }

  private static func hashWithoutVolatileParts(of trail: [OwnedStep]) -> Int {
    trail.filter(\.role.identifiesPlace).map { step in
      "\(step.format) \(step.owner) \(step.name) \(step.noteIdentifiesPlace ? step.note : "")".withoutVolatileParts
    }.hashValue
  }
}
