import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSupport

/// A key that opened something, and where it lies.
struct ProvedKey: Hashable, Sendable {
  let bytes: [UInt8]
  let source: PlaceFacts.Key
}

/// Says what the proved keys of one app mean: for the values that they opened, and as findings of their own.
struct KeyFindings {
  private static let mostPathsNamed = 3

  private let keys: [KeySearch.Key]
  private let origins: [KeyOrigin]
  /// By the number of the key.
  private var openedPaths: [Int: [String]] = [:]
  private var openedPlaces: [Int: [[OwnedStep]]] = [:]

  init(keys: [KeySearch.Key], origins: [KeyOrigin]) {
    self.keys = keys
    self.origins = origins
  }

  /// Each key that opened something, and whatever it was made of.
  var provedKeys: [ProvedKey] {
    openedPaths.keys.sorted().flatMap { number in
      let origin = origins[number]
      return [keys[number].key.bytes, keys[number].text, origin.candidate?.bytes ?? []].filter { !$0.isEmpty }
        .map { ProvedKey(bytes: $0, source: origin.source) }
    }.withoutRepeats
  }

  /// `earlier` is the result of the same store without keys.
  mutating func judged(_ result: StoreResult, insteadOf earlier: StoreResult, storeKey: Int?) -> StoreResult {
    var result = result
    result.numberOfStoreKey = storeKey
    let opened = result.summary.opened
    // What could be seen without the store's key, such as the keys of a Hive box, is not behind it.
    let inPlain = Set(earlier.hits.sightings.filter { !$0.isWeak }.map(\.subject))
    let ciphertexts = Set(opened.map { Array($0.dropLast()).place })
    // A detector that went by a value's name has only seen its ciphertext.
    result.hits.sightings.removeAll { $0.detector != nil && ciphertexts.contains($0.placeInStore) }
    for (index, sighting) in result.hits.sightings.enumerated() {
      let outer = inPlain.contains(sighting.subject) ? [] : [storeKey].compactMap { $0 }
      result.hits.sightings[index].opening = opening(by: outer + sighting.trail.compactMap(\.keyNumber))
    }

    let uses =
      (storeKey.map { [(number: $0, trail: [OwnedStep]())] } ?? [])
      + opened.compactMap { trail in
        trail.last?.keyNumber.map { (number: $0, trail: trail) }
      }
    for uses in uses.grouped(by: \.number) {
      let (number, trail) = uses[0]
      openedPaths[number, default: []].append(result.path)
      let file = OwnedStep(format: "path", role: .part, name: result.path)
      openedPlaces[number, default: []] += uses.map { [file] + $0.trail.place }
      result.openings[number] = opening(by: [number])
      if origins[number].source == .fromPIN {
        result.hits.sightings.append(Sighting(subject: .rule(.keyFromPIN), trail: trail))
      }
    }
    return result
  }

  /// Adds a finding for each key that lies in a file or in the bundle.
  func addKeys(to containers: inout [SearchedContainer], listing list: (AuditTarget) -> SearchedContainer) {
    let exposed = openedPaths.keys.sorted().filter { origins[$0].source <= .inFile }
    for numbers in exposed.grouped(by: { origins[$0].candidate?.bytes }) {
      let origin = origins[numbers[0]]
      guard let target = origin.target, let key = origin.candidate else { continue }
      if !containers.contains(where: { $0.target.isSame(as: target) }) { containers.append(list(target)) }
      guard let holder = containers.firstIndex(where: { $0.target.isSame(as: target) }) else { continue }
      let paths = numbers.flatMap { openedPaths[$0] ?? [] }.withoutRepeats
      var sighting = sighting(of: key, as: origin.source == .inBundle ? .keyInBundle : .keyBesideData, opening: paths)
      if origin.opener != nil { sighting.opening = opening(by: key.trail.compactMap(\.keyNumber)) }
      if origin.source == .inBundle {
        sighting.purpose = numbers.flatMap { openedPlaces[$0] ?? [] }.min { $0.location < $1.location } ?? []
      }
      for (index, result) in containers[holder].results.enumerated() where result.path == key.path {
        // A value that is proved to be a key is not also reported for having a telling name, or for looking random.
        containers[holder].results[index].hits.sightings.removeAll {
          $0.detector != nil && key.offset == nil && key.trail.starts(with: $0.trail)
        }
        containers[holder].results[index].shut.removeAll { $0.trail.place == key.trail.place }
      }
      containers[holder].results.append(StoreResult(path: key.path, hits: .init(sightings: [sighting])))
    }
  }

  /// Of several keys around one value, the one that is kept best protects it.
  private func opening(by numbers: [Int]) -> Sighting.Opening? {
    guard let origin = numbers.map({ origins[$0] }).max(by: { $0.source < $1.source }) else { return nil }
    let input = (origin.opener ?? origin.target)?.inputName
    return Sighting.Opening(source: origin.source, input: input)
  }

  private func sighting(of key: KeyCandidate, as rule: Rule, opening paths: [String]) -> Sighting {
    let text = key.bytes.withBytes(\.looksLikeText) ? String(validating: key.bytes, as: UTF8.self) : nil
    let shown = text ?? Hex.encode(key.bytes)
    let more = paths.count > Self.mostPathsNamed ? " and \(paths.count - Self.mostPathsNamed) more" : ""
    let offset = key.offset.map { [OwnedStep.offset($0, isUnused: false)] } ?? []
    return Sighting(
      subject: .rule(rule), trail: key.trail.isEmpty ? offset : key.trail,
      storedIn: key.offset.map { Finding.StoredIn(file: key.path.lastPathPart, offset: $0) }, isDeleted: key.isDeleted,
      stored: StoredText(shown), secrets: [shown: 1],
      detail: "it opens \(paths.prefix(Self.mostPathsNamed).joined(separator: ", "))\(more)")
  }
}
