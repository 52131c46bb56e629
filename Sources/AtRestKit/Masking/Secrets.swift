import AtRestFindings
import AtRestMatching
import AtRestModel
import AtRestSupport

/// All that the detectors and the key search have come upon, whether or not it is reported.
struct Secrets: Sendable {
  private struct Origin {
    let rule: String
    let category: Detector.Category
    /// Of two rules for one secret, the one with the lower number names it.
    let precedence: Int
  }

  private var origins: [String: Origin] = [:]

  var count: Int { origins.count }

  init() {}

  init(in containers: [SearchedContainer], detectors: [Detector]) {
    let earlier = containers.compactMap(\.earlier).flatMap { $0.results + $0.deletedResults }
    for result in (containers.map(\.results) + [earlier]).joined() {
      for (secret, index) in result.hits.secrets where detectors[index].category != .lead {
        add(secret, Origin(rule: detectors[index].id, category: detectors[index].category, precedence: index))
      }
      // With its salt, a PIN's digest is the PIN.
      for digest in result.hits.sightings.compactMap(\.verifiedDigest) {
        for text in [Hex.encode(digest), Base64.encode(digest)] {
          add(text, Origin(rule: "salted-hash", category: .secret, precedence: -2))
        }
      }
    }
    for key in containers.flatMap(\.provedKeys) { add(key: key.bytes, from: key.source) }
  }

  /// In each spelling that a name could have it in.
  mutating func add(key: [UInt8], from source: PlaceFacts.Key) {
    // A tester's guess, such as "test", is in many a name by chance, and is not known to be the app's secret.
    let mayBeChance = source == .given && key.count < Seed.trustedLength
    let text = key.withBytes { $0.looksLikeText && !mayBeChance ? [$0.string] : [] }
    for spelling in text + [Hex.encode(key), Hex.encode(key).uppercased(), Base64.encode(key)] {
      add(spelling, Origin(rule: "key", category: .secret, precedence: -1))
    }
  }

  mutating func add(_ other: Secrets) {
    guard !origins.isEmpty else {
      origins = other.origins
      return
    }
    for (secret, origin) in other.origins { add(secret, origin) }
  }

  private mutating func add(_ secret: String, _ origin: Origin) {
    if origin.precedence < origins[secret]?.precedence ?? .max { origins[secret] = origin }
  }

  /// Everything that a report must not show, whole or in part.
  func forMasking(seeds: [Seed]) -> SecretIndex {
    var index = SecretIndex()
    let seeds = seeds.flatMap(\.variants)
    for seed in seeds { index.add(seed.value, as: seed.name) }
    for seed in seeds {
      // A capture may have thousands of long tokens, too many to keep every stretch of each.
      if seed.isFromTraffic && seed.value.utf8.count > 64 {
        index.addTellingParts(of: seed.value, as: seed.name)
      } else {
        index.addTellingParts(of: seed)
      }
    }
    // In order, so that a block which two secrets share has the same name on every run.
    let byRule = Dictionary(grouping: origins) { $0.value.precedence }.sorted { $0.key < $1.key }
    for (secret, origin) in byRule.lazy.flatMap(\.value) {
      index.add(secret, as: origin.rule)
      if origin.category == .secret { index.addTellingParts(of: secret, as: origin.rule) }
    }
    return index
  }

  /// What a fingerprint must not depend on. Nothing is short enough here to be in a name by chance.
  func forFingerprints(seeds: [Seed]) -> SecretIndex {
    var index = SecretIndex()
    for seed in seeds.flatMap(\.variants) where !seed.isShort { index.add(seed.value, as: seed.name) }
    for (secret, origin) in origins where origin.category == .secret && secret.count >= Seed.trustedLength {
      index.add(secret, as: "*")
    }
    return index
  }
}
