extension [Sighting] {
  /// Of one store's sightings, counts each remnant of a live value as its copy. The other remnants of a seed or a
  /// detector become one, under the best-named place.
  var withRemnantsFolded: [Sighting] {
    var folded = filter { !$0.isDeleted }
    let live = folded.indices
    guard live.count < count else { return self }
    let liveSecrets = LiveSecrets(of: folded)
    for var remnant in self where remnant.isDeleted {
      // A hash is no copy of a value that was once there in plain.
      let original = folded[live].firstIndex { $0.isAbout(sameAs: remnant) && (remnant.isDigest || !$0.isDigest) }
      if let original {
        let different = remnant.secrets.filter { !liveSecrets.hold($0.key) }
        let remaining = Swift.min(remnant.copies, different.values.reduce(0, +))
        folded[original].copies += remnant.copies - remaining
        guard let example = different.keys.min() else { continue }
        remnant.copies = remaining
        remnant.secrets = different
        if different[remnant.stored?.match ?? ""] == nil { remnant.stored = StoredText(example) }
      }
      let others = folded[live.endIndex...]
      guard let index = others.firstIndex(where: { $0.isAbout(sameAs: remnant) && $0.isDigest == remnant.isDigest })
      else {
        folded.append(remnant)
        continue
      }
      let copies = folded[index].copies + remnant.copies
      let secrets = folded[index].secrets.merging(remnant.secrets, uniquingKeysWith: +)
      if remnant.namedSteps > folded[index].namedSteps { folded[index] = remnant }
      folded[index].copies = copies
      folded[index].secrets = secrets
    }
    return folded
  }
}

/// What the detectors found in a store's live data.
private struct LiveSecrets {
  /// Comparing each remnant with each live secret would be quadratic in a store that is full of both.
  private static let mostToCompare = 64

  private let all: Set<String>
  private let compared: [String]

  init(of sightings: [Sighting]) {
    all = Set(sightings.flatMap(\.secrets.keys))
    compared = Array(all.sorted().prefix(Self.mostToCompare))
  }

  /// A remnant may be cut short, or run on into the bytes beside it.
  func hold(_ secret: String) -> Bool {
    all.contains(secret) || compared.contains { $0.overlapsMostly(secret) || secret.overlapsMostly($0) }
  }
}

extension String {
  fileprivate func overlapsMostly(_ part: String) -> Bool { part.utf8.count >= 8 && contains(part) }
}

extension Sighting {
  fileprivate var namedSteps: Int { trail.count(where: \.role.identifiesPlace) }

  fileprivate func isAbout(sameAs other: Sighting) -> Bool { subject == other.subject && isWeak == other.isWeak }
}
