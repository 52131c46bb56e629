import AtRestFindings
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport
import Foundation

/// Gives each sighting in one container its exposure, concerns, severity and fingerprint.
final class LeakJudge: Sendable {
  struct Outcome {
    var leaks: [Leak] = []
    /// Without those of control values, which fail no test.
    var exposures: Set<Exposure> = []
  }

  private let searched: SearchedContainer
  private let audit: Audit
  private let places: PlaceJudge
  private let fingerprinters: Fingerprinters
  private let workers: WorkerPool

  init(
    searched: SearchedContainer, audit: Audit, places: PlaceJudge, fingerprinters: Fingerprinters, workers: WorkerPool
  ) {
    self.searched = searched
    self.audit = audit
    self.places = places
    self.fingerprinters = fingerprinters
    self.workers = workers
  }

  func all() -> Outcome {
    var outcome = judge(searched.results)
    guard let earlier = searched.earlier else { return outcome }
    // In a changed store, a leak that was there before with as many copies is not the test's doing.
    struct Place: Hashable {
      let fingerprint: String
      let path: InputText
    }
    func copies(of leaks: [Leak]) -> [Place: Int] {
      Dictionary(leaks.map { (Place(fingerprint: $0.identity.current, path: $0.path), $0.copies) }, uniquingKeysWith: +)
    }
    let (before, after) = (copies(of: judge(earlier.results).leaks), copies(of: outcome.leaks))
    for (index, leak) in outcome.leaks.enumerated() where leak.causedByTest == true {
      let place = Place(fingerprint: leak.identity.current, path: leak.path)
      outcome.leaks[index].causedByTest = after[place, default: 0] > before[place, default: 0]
    }
    return outcome
  }

  /// A secret belongs in the keychain, and other apps' secrets are not this audit's business.
  func wantsDetected(in result: StoreResult) -> Bool {
    audit.detects && result.keychainItem == nil && !searched.target.isOutsideApp
  }

  private func judge(_ results: [StoreResult]) -> Outcome {
    let exposures = Locked(Set<Exposure>())
    let leaks = workers.flatMap(batchesOf: results) { batch in
      let outcome = fingerprinters.withOne { judge(batch, by: $0) }
      exposures.withLock { $0.formUnion(outcome.exposures) }
      return outcome.leaks
    }
    return Outcome(leaks: leaks, exposures: exposures.withLock { $0 })
  }

  private func judge(_ results: ArraySlice<StoreResult>, by fingerprinter: Fingerprinter) -> Outcome {
    var outcome = Outcome()
    outcome.leaks.reserveCapacity(results.count)
    for result in results {
      let sightings = sightings(in: result)
      guard !sightings.isEmpty else { continue }
      let identities = fingerprinter.identities(of: sightings, at: result.path, in: searched.container)
      let facts = places.facts(of: result)
      let ofCapture = places.exposures.exposure(ofCapture: result.path)
      let first = outcome.leaks.count
      for (sighting, identity) in zip(sightings, identities) {
        let exposure = ofCapture ?? exposure(of: sighting, in: result)
        let isControl = seed(of: sighting).map { audit.expected.contains($0.name) } ?? false
        if !isControl { outcome.exposures.insert(exposure) }
        outcome.leaks.append(leak(for: sighting, identity: identity, in: result, facts: facts, exposure: exposure))
      }
      outcome.leaks[first].thumbnail = thumbnail(of: result).map(Unmasked.init)
    }
    return outcome
  }

  /// What was seen in a store, and the rules that the store itself breaks.
  private func sightings(in result: StoreResult) -> [Sighting] {
    let wantsDetected = wantsDetected(in: result)
    let seen = result.hits.sightings.filter { wantsDetected || $0.seedIndex != nil }.withRemnantsFolded
    if let item = result.keychainItem {
      guard audit.detects, !searched.target.isOutsideApp else { return seen }
      let kinds = seen.filter { !$0.isWeak }.compactMap(kindHeld)
      return seen + keychain(item).brokenRules(holding: kinds).map { Sighting(subject: .rule($0), trail: [item.step]) }
    }
    let needsLook = wantsDetected && result.summary.snapshot == .showsSomething
    return needsLook && seen.allSatisfy { $0.seedIndex == nil }
      ? seen + [Sighting(subject: .rule(.snapshot), trail: [])] : seen
  }

  private func exposure(of sighting: Sighting, in result: StoreResult) -> Exposure {
    if let item = result.keychainItem { return keychain(item).exposure }
    let physicalPath = sighting.storedIn.map { result.path.parentPath.appendingPath($0.file) }
    // A full-text index keeps a deleted term in a live row, which compacting the database does not touch.
    let isInLiveRow = sighting.trail.first?.role == .key && sighting.trail.contains { $0.format == "fts" }
    return places.exposures.exposure(
      onDevice: result.path, physicalPath: physicalPath, isRemnant: sighting.isDeleted && !isInLiveRow)
  }

  private func leak(
    for sighting: Sighting, identity: Fingerprint, in result: StoreResult, facts: PlaceFacts, exposure: Exposure
  ) -> Leak {
    let seed = seed(of: sighting)
    var severity = seed?.kind.baseSeverity ?? sighting.rule.severity ?? .info
    if sighting.isForeign || (sighting.isVerifier && seed?.isHardToGuess == true) { severity = severity.lowered }
    // Where it outlives signing out, a well-kept key is no excuse.
    let isWellKept = sighting.opening.map { $0.source >= .fromPassword } == true && !audit.isSignedOut
    if sighting.isWeak || isWellKept { severity = .info }

    var facts = facts
    facts.add(sighting)
    var thirdParty: ThirdParty?
    if let item = result.keychainItem {
      let kind = sighting.rule == .keychainPassword ? .password : kindHeld(by: sighting)
      facts.keychainItem = keychain(item).facts(holding: kind)
      if seed != nil { severity = keychain(item).severity(startingAt: severity) }
    } else {
      facts.add(exposure)
      thirdParty = ThirdParty.owning(path: result.path, trail: sighting.trail)
      facts.isThirdParty = thirdParty != nil
    }
    let concerns = facts.concerns
    if severity > .info && !concerns.having(.exposes).isEmpty { severity = severity.raised }

    return Leak(
      identity: identity, rule: sighting.rule, seedName: seed?.name, seedKind: seed?.kind, concerns: concerns,
      severity: severity, exposureRank: exposure.rank, rank: sighting.rank, path: InputText(result.path),
      trail: Unmasked(sighting.trail), storedIn: sighting.storedIn.map(Unmasked.init),
      offsetInValue: sighting.offsetInValue, isDeleted: sighting.isDeleted,
      isInKey: sighting.isInKey, copies: sighting.copies, stored: sighting.stored.map(Unmasked.init),
      secrets: Set(sighting.secrets.keys.map(InputText.init)), isLead: sighting.detector?.category == .lead,
      exposure: Unmasked(exposure), thirdParty: thirdParty?.name,
      keyEvidence: sighting.opening?.input.flatMap { $0 == searched.target.inputName ? nil : InputText($0) },
      detail: detail(of: sighting).map(InputText.init),
      causedByTest: searched.earlier.map { $0.changedStores.contains(result.path) || !$0.paths.contains(result.path) },
      isLocated: sighting.placeInStore.contains { $0.role != .layer })
  }

  /// The expiry is stated and not judged: an app that stores tokens is no safer because this one has run out.
  private func detail(of sighting: Sighting) -> String? {
    let token = sighting.detector?.check == .jwt ? sighting.stored.map { WebToken($0.match) } : nil
    var expiry: String?
    if let seconds = token?.expiry ?? sighting.cookie?.expiry, (0..<2e11).contains(seconds) {
      expiry = "expiry \(Date(timeIntervalSince1970: seconds).formatted(.iso8601.year().month().day()))"
    } else if let token {
      expiry = token.isEncrypted ? "its claims are encrypted" : "it states no expiry"
    }
    let remarks = [sighting.detail, expiry].compactMap { $0 }
    return remarks.isEmpty ? nil : remarks.joined(separator: "; ")
  }

  private func thumbnail(of result: StoreResult) -> Thumbnail? {
    guard audit.reveals, result.summary.snapshot == .showsSomething,
      let png = try? searched.listing.files[result.path]?.picture().png(longestSide: 480)
    else { return nil }
    return Thumbnail(base64: Base64.encode(png))
  }

  private func seed(of sighting: Sighting) -> Seed? { sighting.seedIndex.map { audit.seeds[$0] } }

  /// An item that has only a verifier does not give the password away.
  private func kindHeld(by sighting: Sighting) -> Seed.Kind? { sighting.isVerifier ? .other : seed(of: sighting)?.kind }

  private func keychain(_ item: KeychainItem) -> KeychainJudge {
    KeychainJudge(item: item, isFromBackup: searched.container.origin == .backup, isSignedOut: audit.isSignedOut)
  }
}

extension Seed {
  /// Whether there are too many values like it to try them all against a hash.
  fileprivate var isHardToGuess: Bool {
    [.password, .key, .token, .other].contains(kind) && !isShort && !value.utf8.allSatisfy(\.isDigit)
  }
}
