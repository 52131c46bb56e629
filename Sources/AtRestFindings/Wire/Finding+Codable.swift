import AtRestModel

extension Finding: Codable {
  public init(from decoder: any Decoder) throws { self.init(try SavedFinding(from: decoder)) }
  public func encode(to encoder: any Encoder) throws { try saved(with: Guidance(self)).encode(to: encoder) }

  init(_ saved: SavedFinding) {
    let unsaid = "the report does not say"
    let backup = BackupExposure(
      saved.backup?.status ?? .unknown, saved.backup?.basis ?? .inferred, saved.backup?.reason ?? unsaid)
    let protection = ProtectionExposure(
      saved.protection?.class ?? .unknown, expected: saved.protection?.expected, saved.protection?.basis ?? .inferred,
      saved.protection?.reason ?? unsaid)
    self.init(
      fingerprint: saved.fingerprint, rule: saved.rule, title: saved.title ?? saved.rule, severity: saved.severity,
      path: saved.path, backup: backup, protection: protection)
    fingerprintVersion = saved.fingerprintVersion ?? 1
    formerFingerprints = saved.formerFingerprints ?? []
    foldedFingerprints = saved.foldedFingerprints ?? []
    concerns = saved.concerns ?? []
    seed = saved.seed
    kind = saved.kind
    input = saved.input ?? ""
    container = saved.container ?? ""
    containerKind = saved.containerKind
    containerRoot = saved.containerRoot ?? ""
    location = saved.location ?? ""
    trail = (saved.trail ?? []).map { Step(format: $0.format ?? "", at: $0.at) }
    storedIn = saved.storedIn?.file.map { StoredIn(file: $0, offset: saved.storedIn?.offset) }
    offsetInValue = saved.offsetInValue
    state = saved.state ?? .live
    copies = saved.copies ?? 1
    otherPaths = saved.otherPaths ?? []
    excerpt = saved.excerpt ?? ""
    value = saved.value
    fileSharing = saved.fileSharing
    thirdParty = saved.thirdParty
    keyEvidence = saved.keyEvidence
    detail = saved.detail
    baseline = saved.baseline
    accepted = saved.accepted
    isFalseAlarm = saved.falseAlarm ?? false
    valueGroups = saved.valueGroups ?? [:]
    causedByTest = saved.causedByTest
    lifetime = saved.lifetime
    thumbnail = saved.thumbnail
  }

  func saved(with guidance: Guidance) -> SavedFinding {
    SavedFinding(
      fingerprint: fingerprint, rule: rule, title: title, concerns: concerns, severity: severity, seed: seed,
      kind: kind, input: input, container: container, containerKind: containerKind, containerRoot: containerRoot,
      path: path, location: location, trail: trail.map { .init(format: $0.format, at: $0.at) },
      storedIn: storedIn.map { .init(file: $0.file, offset: $0.offset) }, state: state, copies: copies,
      otherPaths: otherPaths, excerpt: excerpt, value: value,
      backup: .init(status: backup.status, basis: backup.basis, reason: backup.reason),
      protection: .init(
        class: protection.class, expected: protection.expected, basis: protection.basis, reason: protection.reason),
      fileSharing: fileSharing, thirdParty: thirdParty, detail: detail, baseline: baseline, accepted: accepted,
      causedByTest: causedByTest, readableBy: guidance.readableBy, fix: guidance.fix, references: guidance.references,
      showCommand: showCommand,
      fingerprintVersion: fingerprintVersion, formerFingerprints: formerFingerprints,
      foldedFingerprints: foldedFingerprints, thumbnail: thumbnail, offsetInValue: offsetInValue,
      falseAlarm: isFalseAlarm, valueGroups: valueGroups, keyEvidence: keyEvidence, lifetime: lifetime
    )
  }
}
