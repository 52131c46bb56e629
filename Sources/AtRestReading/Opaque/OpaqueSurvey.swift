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

    var likelihood = place.index.map { places[$0].likelihood } ?? (place.hint == .secret ? .possibleSecret : .possible)
    if likelihood != .likely {
      let isOfOneSize = place.index.map { places[$0].samples[0].size == size } ?? true
      let hasTellingSize = !Self.isSizeOfDigest(size) || !isOfOneSize
      let isTelling = place.hint == .ciphertext || (place.hint != .random && hasTellingSize)
      if header != nil || (isTelling && standing == .whole && Self.looksEncrypted(start, size: size, at: cursor)) {
        likelihood = .likely
      }
    }
    place.index = place.index ?? addPlace(header: header, likelihood: likelihood, at: cursor)
    guard let index = place.index else { return }
    places[index].likelihood = likelihood
    places[index].add(start, size: size)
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
  private static func isLongEnough(_ size: Int) -> Bool { size == 16 || size == 20 || size >= 29 }

  /// Or of a key, or of a point on a curve.
  private static func isSizeOfDigest(_ size: Int) -> Bool { size <= 33 || size == 64 || size == 65 }

  private static func looksEncrypted(_ start: Bytes, size: Int, at cursor: Cursor) -> Bool {
    // What a server sends is full of random tokens that are not the app's doing.
    guard cursor.cookie == nil, !cursor.trail.contains(where: { $0.role == .url }) else { return false }
    // Text that was carved out of other bytes may be a part of anything.
    guard !cursor.trail.contains(where: { $0.role == .position && Bytes($0.format).equals("binary") }) else {
      return false
    }
    let isDER = start[0] == 0x30 && (Int(start[1]) == size - 2 || (start[1] == 0x82 && start.uint16(at: 2) == size - 4))
    return !isDER && start.upTo(4096).withoutRepeatedBlocks.withBytes(\.isEvenlySpread)
  }
}
