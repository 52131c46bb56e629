import AtRestFormats
import AtRestModel

/// Something to report at one place in a store, before masking.
struct Sighting: Sendable {
  struct Subject: Hashable {
    fileprivate var rule = Rule.storedValue
    fileprivate var seedIndex: Int?
    fileprivate var detector: Detector?

    /// By its index among the audit's seeds.
    static func seed(_ index: Int) -> Subject { Subject(seedIndex: index) }
    static func detector(_ detector: Detector) -> Subject { Subject(rule: detector.rule, detector: detector) }
    static func rule(_ rule: Rule) -> Subject { Subject(rule: rule) }
  }

  let subject: Subject
  var trail: [OwnedStep]
  var storedIn: Finding.StoredIn?
  var isDeleted = false
  /// A short seed inside a longer word or in binary data.
  var isWeak = false
  var isDigest = false
  /// Whether the seed is in a key or a name rather than in a value.
  var isInKey = false
  var copies = 1
  /// What a detector or a rule found, which the report must mask like a seed.
  var secret: String?
  /// A remark for the report, such as when a token expires.
  var detail: String?

  var seedIndex: Int? { subject.seedIndex }
  var detector: Detector? { subject.detector }
  var rule: Rule { subject.rule }
  var isShownOpenly: Bool { detector?.category == .lead }
}

/// The sightings in one store, with those at the same place folded as they come in.
struct SightingList {
  /// A value can be under a million different keys. Past this many places, the rest share one sighting.
  static let mostPlacesPerSeed = 50

  /// Tells places apart without making text of their trails.
  struct Place: Hashable {
    struct Kind: Hashable {
      let target: Int
      let isDeleted: Bool
      let isWeak: Bool
    }

    let kind: Kind
    /// Nil for the places past the limit.
    var trailHash: Int?

    init(_ kind: Kind, trail: Trail) {
      self.kind = kind
      var hasher = Hasher()
      for step in trail where step.role.identifiesPlace {
        step.owner.hash(into: &hasher)
        step.name.hash(into: &hasher)
        hasher.combine(step.role)
      }
      trailHash = hasher.finalize()
    }
  }

  private var entries: [(place: Place, encodings: Int, sighting: Sighting)] = []
  private var indexByPlace: [Place: Int] = [:]
  private var placesByKind: [Place.Kind: Int] = [:]

  var sightings: [Sighting] { entries.map(\.sighting) }

  /// Of the sightings at one place, the one under the fewest encodings is kept.
  mutating func add(at place: Place, encodings: Int, copies: Int, _ make: () -> Sighting) {
    if let index = indexByPlace[place] {
      let total = entries[index].sighting.copies + copies
      if encodings < entries[index].encodings && place.trailHash != nil { entries[index] = (place, encodings, make()) }
      entries[index].sighting.copies = total
    } else if place.trailHash != nil && placesByKind[place.kind, default: 0] >= Self.mostPlacesPerSeed {
      var overflow = place
      overflow.trailHash = nil
      add(at: overflow, encodings: 0, copies: copies) {
        var sighting = make()
        let example = "such as \(sighting.trail.location)"
        sighting.trail = [OwnedStep(format: "summary", role: .part, name: "further places", note: example)]
        return sighting
      }
    } else {
      placesByKind[place.kind, default: 0] += 1
      indexByPlace[place] = entries.count
      entries.append((place, encodings, make()))
    }
  }

  mutating func add(contentsOf other: SightingList) {
    for (place, encodings, sighting) in other.entries {
      add(at: place, encodings: encodings, copies: sighting.copies) { sighting }
    }
  }
}
