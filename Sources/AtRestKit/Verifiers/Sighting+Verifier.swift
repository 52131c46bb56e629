import AtRestModel
import AtRestReading
import AtRestSupport

extension Sighting {
  /// Nil unless one of the suspect's readings was proved.
  init?(of suspect: SuspectedVerifier, proofs: [[UInt8]: VerifierTrials.Proof]) {
    guard let digest = suspect.readings.first(where: { proofs[$0.bytes] != nil })?.bytes, let proof = proofs[digest]
    else { return nil }
    let source = proof.salt.name.map { $0.isEmpty ? "a value beside it" : "'\($0)'" } ?? "in the same value"
    let salt = "the salt is \(source)\(proof.remark.isEmpty ? "" : ", \(proof.remark)")"
    self.init(
      subject: .seed(proof.seedIndex),
      trail: suspect.trail + [OwnedStep(format: proof.recipe.stepName, role: .encoding)],
      storedIn: suspect.storedIn, isDeleted: suspect.isDeleted, isDigest: true, stored: StoredText(suspect.text),
      detail: "\(proof.recipe.description); \(salt)")
    verifiedDigest = digest
  }
}

extension StoreResult {
  /// Shorter texts, such as a PIN, may be in a digest by chance.
  private static let shortestSameSecret = 16

  /// Keeps each verifier at its deepest place, and takes back what else was made of the same values.
  mutating func add(verifiers: [Sighting], leading: [OwnedStep]) {
    var kept = Self.deepest(of: verifiers)
    let places = Set(kept.map(\.trail.place))
    shut.removeAll { places.contains($0.trail.place) }
    for index in kept.indices {
      let keyNumbers = ([numberOfStoreKey] + kept[index].trail.map(\.keyNumber)).compactMap { $0 }
      kept[index].opening = keyNumbers.compactMap { openings[$0] }.max { $0.source < $1.source }
      if let item = keychainItem {
        kept[index].trail.insert(OwnedStep(format: "keychain", role: .key, name: "data"), at: 0)
        kept[index].lead(with: [item.step])
        if item.isDeleted { kept[index].isDeleted = true }
      } else {
        if kept[index].trail.count == 1 { kept[index].trail.insert(.offset(0, isUnused: false), at: 0) }
        kept[index].lead(with: leading)
      }
    }
    let texts = Set(kept.compactMap(\.stored?.match))
    // A detector may have matched a part of the value, or more than it.
    let some = texts.sorted().prefix(64)
    hits.sightings =
      hits.sightings.compactMap { sighting in
        sighting.withoutSecrets { secret in
          texts.contains(secret)
            || (secret.utf8.count >= Self.shortestSameSecret
              && some.contains { $0.contains(secret) || secret.contains($0) })
        }
      } + kept
  }

  /// A string in a document is seen in the document, in its line and at its key.
  private static func deepest(of verifiers: [Sighting]) -> [Sighting] {
    let places = verifiers.map { $0.trail.prefix(($0.trail.lastIndex { $0.role != .encoding } ?? -1) + 1) }
    var taken = Set(
      zip(verifiers, places).flatMap { sighting, place in place.indices.map { Key(sighting, at: place[..<$0]) } })
    return zip(verifiers, places).filter { taken.insert(Key($0, at: $1)).inserted }.map(\.0)
  }

  private struct Key: Hashable {
    let digest: [UInt8]?
    let isDeleted: Bool
    let place: ArraySlice<OwnedStep>

    init(_ sighting: Sighting, at place: ArraySlice<OwnedStep>) {
      digest = sighting.verifiedDigest
      isDeleted = sighting.isDeleted
      self.place = place
    }
  }
}

extension Sighting {
  /// Nil if it is a detector's, and has no others.
  fileprivate func withoutSecrets(where isMeant: (String) -> Bool) -> Sighting? {
    guard detector != nil, secrets.keys.contains(where: isMeant) else { return self }
    var rest = self
    rest.secrets = secrets.filter { !isMeant($0.key) }
    guard let example = rest.secrets.keys.min() else { return nil }
    rest.copies = rest.secrets.values.reduce(0, +)
    if rest.secrets[stored?.match ?? ""] == nil { rest.stored = StoredText(example) }
    return rest
  }
}
