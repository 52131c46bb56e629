import AtRestFindings
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// The identity of a finding across installs.
struct Fingerprint: Sendable {
  var current: String
  /// What release 0.1.0 called the findings that this one was, or was part of.
  var former: [String]
  /// The places that it sums up.
  var folded: [String] = []
}

/// Lends any thread a `Fingerprinter` for one app.
struct Fingerprinters: Sendable {
  let concealers: ObjectPool<Concealer>
  let seeds: [Seed]
  let secrets: SecretIndex

  func withOne<Result>(_ body: (Fingerprinter) -> Result) -> Result {
    concealers.withObject { body(Fingerprinter(concealer: $0, seeds: seeds, secrets: secrets)) }
  }
}

/// Makes the fingerprints of one app, on one thread. Baselines store them, so what goes into one must never change:
/// a new rule is a new version, and the old ones are still worked out beside it.
final class Fingerprinter {
  /// The two versions give the same fingerprint for an ordinary place.
  private enum Version {
    case first, second
  }

  private let concealer: Concealer
  private let seeds: [Seed]
  /// The seeds by their names, and the app's secrets as `*`.
  private let secrets: SecretIndex
  /// The two versions mostly hash the same parts, one after the other.
  private var last: (parts: [String], digest: String) = ([], "")
  private var stableTexts = Memo<(first: String, second: String)>()

  init(concealer: Concealer, seeds: [Seed], secrets: SecretIndex) {
    self.concealer = concealer
    self.seeds = seeds
    self.secrets = secrets
  }

  /// For the sightings of one store.
  func identities(of sightings: [Sighting], at path: String, in container: Container) -> [Fingerprint] {
    struct Subject: Hashable {
      let subject: Sighting.Subject
      let isWeak: Bool
    }
    // Only a remnant needs these.
    let isLive = { (sighting: Sighting) in !sighting.isDeleted && !sighting.isLiveSpan }
    let live = sightings.allSatisfy(isLive) ? [] : sightings.filter(isLive)
    let firstLive = Dictionary(live.map { (Subject(subject: $0.subject, isWeak: $0.isWeak), $0) }) { first, _ in first }
    return sightings.map { sighting in
      func fingerprint(_ version: Version, rule: String = sighting.rule.id, place: [String]) -> String {
        self.fingerprint(version, of: sighting, rule: rule, place: place, at: path, in: container)
      }
      var formerPlaces = sighting.formerTrails(in: container).map { place(along: $0, .first) }
      if sighting.isDeleted || sighting.isLiveSpan {
        formerPlaces.append(["deleted"])
        // The first version took every remnant for a copy of the store's first live value.
        if let live = firstLive[Subject(subject: sighting.subject, isWeak: sighting.isWeak)] {
          formerPlaces += live.formerTrails(in: container).map { place(along: $0, .first) }
        }
      }
      if sighting.rank != .listed && !sighting.isDeleted {
        formerPlaces.append(place(along: sighting.trail.prefix(sighting.leadingSteps), .first) + [".further places"])
      }
      let former = sighting.formerRules.flatMap { rule in
        formerPlaces.withoutRepeats.map { fingerprint(.first, rule: rule, place: $0) }
      }
      // Places that are not told apart are known by their number.
      let livePlace =
        sighting.rank == .rest ? ["\(sighting.copies) more"] : place(along: sighting.trail + sighting.purpose, .second)
      // Where a remnant lies is a matter of chance, so all of a store's remnants are one place.
      return Fingerprint(
        current: fingerprint(.second, place: sighting.isDeleted ? ["deleted"] : livePlace), former: former)
    }
  }

  private func fingerprint(
    _ version: Version, of sighting: Sighting, rule: String, place: [String], at path: String, in container: Container
  ) -> String {
    // The name of a dump or of an unnamed copy's folder is the tester's choice, and may change from run to run.
    var owner = container.isAnonymous && container.kind != .file ? "" : container.id
    var file = container.kind == .keychain ? "keychain" : path
    if version == .first, let former = container.former {
      owner = former.id
      file = former.folder.appendingPath(path)
    }
    let parts = [
      stable(owner, container.kind == .file ? version : .first), rule,
      sighting.seedIndex.map { seeds[$0].name } ?? "", stable(file, version),
    ]
    let all = parts + place + (sighting.isWeak ? ["weak"] : [])
    if !all.elementsEqual(last.parts, by: { $0.utf8.elementsEqual($1.utf8) }) { last = (all, Finding.digest(of: all)) }
    return last.digest
  }

  private func place(along trail: some Sequence<OwnedStep>, _ version: Version) -> [String] {
    trail.filter(\.role.identifiesPlace).map { step in
      switch step.role {
      case .layer:
        return step.format
      case .url:
        let url = version == .first ? step.name : concealer.withoutPlainSeeds(step.name, insideWords: false)
        let segments = stable(String(url.prefix { $0 != "?" && $0 != "#" }), version).pathParts
        return segments.map { $0.utf8.allSatisfy(\.isDigit) ? "*" : $0 }.joined(separator: "/")
      default:
        let row = version == .second && step.noteIdentifiesPlace ? "[\(stable(step.note, version))]" : ""
        return "\(stable(step.owner, version)).\(stable(step.name, version))\(row)"
      }
    }
  }

  /// A path or key without the seeds, and without what differs between installs.
  private func stable(_ text: String, _ version: Version) -> String {
    guard !text.isEmpty else { return text }
    let stable = stableTexts.value(for: text) {
      let (first, second) = withoutSecrets(text)
      return (first.starring(where: \.firstVolatileLength), second.withoutVolatileParts)
    }
    return version == .first ? stable.first : stable.second
  }

  private func withoutSecrets(_ text: String) -> (first: String, second: String) {
    if concealer.hasNothingToHide(text, isMessage: false, given: secrets) { return (text, text) }
    let first = concealer.withoutSeeds(text.withoutURLSecrets, insideWords: false)
    let trimmed = concealer.withoutPlainSeeds(text, insideWords: false).withoutQueryValues(isMessage: false)
    let withoutSeeds = trimmed == text ? first : concealer.withoutSeeds(trimmed.withoutURLSecrets, insideWords: false)
    var second = concealer.without(secrets, withoutSeeds)
    if second.utf8.contains(UInt8(ascii: "*")) { second.replace(Concealment.placeholder("*"), with: "*") }
    return (first, second)
  }
}

extension Bytes {
  /// What the first version took to differ between installs.
  fileprivate var firstVolatileLength: Int? {
    if let length = lengthOfUUIDOrDate { return length }
    return leadingToken.count >= 20 && leadingToken.changesCaseOften ? leadingToken.count : lengthOfSerialWord
  }

  private var changesCaseOften: Bool {
    func kind(_ byte: UInt8) -> Int { byte.isDigit ? 0 : byte == byte.lowercased ? 1 : 2 }
    let changes = (1..<count).count { kind(self[$0]) != kind(self[$0 - 1]) }
    return changes * 5 >= count * 2 && contains { kind($0) == 2 } && contains { $0.isLetter && kind($0) == 1 }
  }
}
