import AtRestSupport

/// Gathers the places of one store whose values may be encrypted.
package struct OpaqueSurvey: Sendable {
  /// How sure it is that some bytes are a value of their own.
  enum Standing: Sendable, Comparable {
    /// Decoded from what is no encoding.
    case none
    /// A part of some text, or in a spelling that tokens have too.
    case doubtful
    /// Stored as they are, or as the hex or base64 of a whole value.
    case whole
  }

  private struct Place: Sendable {
    let hint: NameHint
    /// Into `places`. Nil while all its values were digests or ids.
    var index: Int?
  }

  private static let mostLikelyPlaces = 1000
  private static let mostOtherPlaces = 100
  private static let mostNames = 20_000

  package var places: [OpaqueValues] = []
  /// Whether it has a value that could be a salted hash.
  package private(set) var mayHoldVerifier = false
  /// How many values this walk has added to `places`.
  private(set) var valueCount = 0
  private var known: [Int: Place] = [:]
  private var lastLikely: Int?
  private var likelyCount = 0

  package init() {}

  /// `start` is all or the start of `size` bytes that no reader knows.
  mutating func note(_ start: Bytes, size: Int, standing: Standing, at cursor: Cursor) {
    let header = CipherHeader(start, size: size)
    guard header != nil || (standing != .none && Self.isLongEnough(size) && start.startsLikeNoise) else { return }
    if size == 20 || size == 32 || size == 64 { mayHoldVerifier = true }
    guard size != 20 else { return }

    var hasher = Hasher()
    cursor.trail.hashPlace(into: &hasher)
    hasher.combine(header)
    let id = hasher.finalize()
    var place = known[id] ?? Place(hint: NameHint(cursor.nameOfEncodedValue))
    defer { if known.count < Self.mostNames { known[id] = place } }
    if place.hint == .random && Self.isSizeOfDigest(size) && header == nil { return }
    if size >= 64 && MediaFile.name(of: start) != nil { return }

    let isWhole = standing == .whole && cursor.isAtAppsOwnValue
    let isNamed = place.hint == .secret || place.hint == .typed
    var likelihood = place.index.map { places[$0].likelihood } ?? (isNamed ? .possibleSecret : .possible)
    if likelihood != .likely {
      let isOfOneSize = place.index.map { places[$0].samples[0].size == size } ?? true
      let hasTellingSize = !Self.isSizeOfDigest(size) || !isOfOneSize
      let isTelling = place.hint == .ciphertext || place.hint == .typed || (place.hint != .random && hasTellingSize)
      if header != nil || (isTelling && isWhole && Self.looksEncrypted(start, size: size, at: cursor)) {
        likelihood = .likely
      }
    }
    place.index = place.index ?? addPlace(header: header, likelihood: likelihood, at: cursor)
    guard let index = place.index else { return }
    places[index].likelihood = likelihood
    if !cursor.isDeleted { places[index].isDeleted = false }
    if isWhole { places[index].hasWholeValue = true }
    places[index].add(start, size: size)
    valueCount += 1
  }

  /// Takes in the survey of a later part of the same store.
  mutating func add(_ part: OpaqueSurvey) {
    mayHoldVerifier = mayHoldVerifier || part.mayHoldVerifier
    let ids = Dictionary(part.known.compactMap { id, place in place.index.map { ($0, id) } }, uniquingKeysWith: min)
    for (index, values) in part.places.enumerated() {
      if !values.standsForMore, let id = ids[index] {
        if let own = known[id]?.index {
          places[own].add(values)
          continue
        }
        known[id] = part.known[id].map { Place(hint: $0.hint, index: places.count) }
      }
      places.append(values)
    }
  }

  /// Frees what only the walk needed.
  mutating func finish() { known = [:] }

  private mutating func addPlace(header: CipherHeader?, likelihood: OpaqueValues.Likelihood, at cursor: Cursor) -> Int?
  {
    if likelihood == .likely {
      if likelyCount >= Self.mostLikelyPlaces, let lastLikely {
        places[lastLikely].standsForMore = true
        return lastLikely
      }
      likelyCount += 1
      lastLikely = places.count
    } else if places.count - likelyCount >= Self.mostOtherPlaces * (likelihood == .possible ? 1 : 2) {
      return nil
    }
    places.append(OpaqueValues(at: cursor.trail.map(OwnedStep.init), header: header, likelihood: likelihood))
    return places.count - 1
  }

  /// One block, a SHA-1, or a sealed box that holds something.
  static func isLongEnough(_ size: Int) -> Bool { size == 16 || size == 20 || size >= 29 }

  /// Or of a key, or of a point on a curve.
  private static func isSizeOfDigest(_ size: Int) -> Bool { size <= 33 || size == 64 || size == 65 }

  private static func looksEncrypted(_ start: Bytes, size: Int, at cursor: Cursor) -> Bool {
    let isDER = start[0] == 0x30 && (Int(start[1]) == size - 2 || (start[1] == 0x82 && start.uint16(at: 2) == size - 4))
    // As a backup records them, with or without their class.
    let isWrappedKey = (size == 40 || size == 44) && cursor.nameOfEncodedValue.endsIgnoringCase(with: "key")
    // A piece of MPEG sound or film.
    let isStream = size > 1024 && (start.uint16(at: 0) >= 0xFFE0 || (start[0] == 0x47 && start[188] == 0x47))
    return !isDER && !isWrappedKey && !isStream && start.upTo(4096).withoutRepeatedBlocks.withBytes(\.isEvenlySpread)
  }
}

extension Cursor {
  /// What a server sends is full of random tokens, and text that was carved out of other bytes may be a part of anything.
  fileprivate var isAtAppsOwnValue: Bool {
    cookie == nil && !marks.isCarved
      && !trail.contains { $0.role == .url || ($0.role == .position && Bytes($0.format).equals("binary")) }
  }
}
