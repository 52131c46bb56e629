import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport

/// What the detectors saw in some captures, and which of it signs somebody in.
struct TrafficSightings {
  struct Credential {
    let value: String
    let kind: Seed.Kind
    /// After the place where it was first seen.
    let name: TrafficName
    var files: Set<Int>
  }

  private struct Seen {
    let place: TokenPlace
    let file: Int
  }

  static let mostCredentials = 10_000
  /// Beyond this many, the values that are no credentials so far are forgotten.
  private static let mostHeld = 5 * mostCredentials
  /// Nonces and cursors whose names the detectors let pass.
  private static let otherJobs: Set = ["nonce", "idempotency", "cursor", "forgery", "authenticity"]
  private static let placeholders: Set = [
    "null", "nil", "none", "undefined", "true", "false", "hidden", "masked", "filtered", "removed", "scrubbed",
    "sanitized", "deleted", "enabled", "disabled", "required", "optional",
  ]

  private var seen: [Seen] = []
  private var hashes: Set<Int> = []
  private var held = 0

  /// All that a message must not show.
  var values: [String] { seen.flatMap(\.place.sighting.secrets.keys) }

  /// Returns false if there are surely too many credentials.
  mutating func add(_ sightings: [Sighting], file: Int) -> Bool {
    for var sighting in sightings where hashes.insert(Self.hash(of: sighting, file: file)).inserted {
      sighting.stored = nil
      // Neither judging nor naming needs more, and a query can be long.
      sighting.trail[0].name = String(sighting.trail[0].name.prefix(512).prefix { $0 != "?" })
      let place = TokenPlace(of: sighting, at: "")
      guard let detector = sighting.detector, TrafficDetectors.applies(detector, at: place) else { continue }
      seen.append(Seen(place: place, file: file))
      held += sighting.secrets.count
    }
    if hashes.count > 10 * Self.mostHeld { hashes = [] }
    guard held > Self.mostHeld else { return true }
    let verdicts = verdicts()
    forgetAll(but: verdicts)
    return Set(verdicts.joined()).count <= Self.mostCredentials
  }

  /// In the order in which they first appear.
  func credentials() -> [Credential] {
    let signing = Set(verdicts().joined())
    var credentials: [Credential] = []
    var indexByValue: [String: Int] = [:]
    for entry in seen {
      let place = entry.place
      guard let detector = place.sighting.detector else { continue }
      for secret in place.sighting.secrets.keys.sorted() where signing.contains(secret) {
        let value = Self.unescaped(secret, of: place.sighting)
        if let index = indexByValue[value] {
          credentials[index].files.insert(entry.file)
          continue
        }
        indexByValue[value] = credentials.count
        let kind = TrafficDetectors.kind(foundBy: detector)
        credentials.append(
          Credential(value: value, kind: kind, name: TrafficName(of: place.sighting), files: [entry.file]))
      }
    }
    return credentials
  }

  /// For each place, the values that it shows to be credentials.
  private func verdicts() -> [[String]] {
    let places = seen.map(\.place)
    // A site that is given a password is the app's own.
    let signInHosts = places.filter { $0.kindOfSeed == .password && !$0.isInReply }.compactMap(\.host)
    let roles = CredentialRoles(at: places, ownHosts: signInHosts)
    return places.map { place in
      guard !Self.hasOtherJob(place) else { return [] }
      return roles.credentials(at: place).filter { !Self.isRedacted($0, isPassword: place.kindOfSeed == .password) }
    }
  }

  /// Keeps the first place of each credential, which names it, and one in each file that shows what it is.
  private mutating func forgetAll(but verdicts: [[String]]) {
    var unnamed = Set(verdicts.joined())
    var provedByFile: [Int: Set<String>] = [:]
    var remaining: [Seen] = []
    for (entry, proved) in zip(seen, verdicts) {
      var sighting = entry.place.sighting
      var needed = Set(sighting.secrets.keys.filter { unnamed.remove($0) != nil })
      needed.formUnion(proved.filter { provedByFile[entry.file, default: []].insert($0).inserted })
      sighting.secrets = sighting.secrets.filter { needed.contains($0.key) }
      if !needed.isEmpty { remaining.append(Seen(place: TokenPlace(of: sighting, at: ""), file: entry.file)) }
    }
    seen = remaining
    held = seen.reduce(0) { $0 + $1.place.sighting.secrets.count }
  }

  /// The same for a value that is sent in the same way again, to any path.
  private static func hash(of sighting: Sighting, file: Int) -> Int {
    var hasher = Hasher()
    hasher.combine(file)
    hasher.combine(Set(sighting.secrets.keys))
    hasher.combine(sighting.claim)
    hasher.combine(sighting.trail.host)
    for step in sighting.trail.dropFirst() where step.role.identifiesPlace { hasher.combine(step.name) }
    return hasher.finalize()
  }

  private static func hasOtherJob(_ place: TokenPlace) -> Bool {
    let sighting = place.sighting
    if place.server != nil || sighting.detector?.kind == .pushToken { return true }
    // A reply with many is a list of places on a map, or of other people's networks.
    let isTyped = place.kindOfSeed == .pin || place.kindOfSeed == .password
    if isTyped { return place.isInReply && sighting.secrets.count > CredentialRoles.mostOfOneUser }
    let name = sighting.trail.last { $0.role == .key }?.name ?? ""
    // Laravel's guard against forged forms is `_token`.
    return name == "_token" || !otherJobs.isDisjoint(with: name.identifierWords)
  }

  /// Whether a tool or a person has taken the value out.
  private static func isRedacted(_ value: String, isPassword: Bool) -> Bool {
    let text = value.lowercased()
    let isWrapped = [("<", ">"), ("{{", "}}"), ("${", "}")].contains { text.hasPrefix($0) && text.hasSuffix($1) }
    // A person may well put stars or dots inside a password.
    let isInside = isPassword && [text.first, text.last].allSatisfy { $0.map { $0.isLetter || $0.isNumber } ?? false }
    let isBlanked = text.withBytes {
      $0.has(anyOf: ["redacted", "xxxxxx"]) || (!isInside && $0.has(anyOf: ["***", "•••", "…", "..."]))
    }
    return isWrapped || isBlanked
      || placeholders.contains(text.filter { $0 != "[" && $0 != "]" && $0 != "(" && $0 != ")" })
  }

  /// A cookie and a link in some text are escaped. The plain value is found in either form.
  private static func unescaped(_ secret: String, of sighting: Sighting) -> String {
    guard sighting.cookie != nil || sighting.trail.last?.format == "name" else { return secret }
    return String(validating: secret.withBytes(\.percentDecoded), as: UTF8.self) ?? secret
  }
}

extension TokenPlace {
  fileprivate var kindOfSeed: Seed.Kind? { sighting.detector.map(TrafficDetectors.kind(foundBy:)) }
}
