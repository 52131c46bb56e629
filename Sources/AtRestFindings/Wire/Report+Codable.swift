import AtRestModel

// To and from the saved form. What a saved report does not say is read as the answer that proves least.

extension Report: Codable {
  public init(from decoder: any Decoder) throws {
    let saved = try SavedReport(from: decoder)
    self.init()
    schemaVersion = saved.schemaVersion
    title = saved.title
    date = saved.date
    inputs = saved.inputs ?? []
    containers = saved.containers?.map(ContainerSummary.init) ?? []
    findings = saved.findings.map(Finding.init)
    omitted = saved.omitted
    let counts = Dictionary(grouping: findings, by: \.seed).mapValues(\.count)
    seeds = (saved.seeds ?? []).map { SeedSummary($0, findings: counts[$0.name] ?? 0) }
    detectors = saved.detectors
    gaps = saved.gaps?.map(Gap.init) ?? []
    opaque = saved.opaque?.map(OpaquePlace.init) ?? []
    perhapsOpaque = saved.perhapsOpaque?.map(OpaquePlace.init) ?? []
    listsOpaquePlaces = saved.opaque != nil
    notes = saved.notes ?? []
    warnings = saved.warnings ?? []
    errors = saved.errors ?? []
    changes = (saved.changes ?? []).map {
      FileChange(container: $0.container ?? "", path: $0.path, change: $0.change ?? .changed)
    }
    deletedFiles = saved.deletedFiles ?? []
    exclusions = saved.exclusions?.map(Exclusion.init) ?? []
    shard = try saved.shard.map { saved in
      guard var shard = Shard(saved.number, of: saved.count) else {
        throw AuditError("its shard's number is not from 1 to the count")
      }
      shard.containersInAll = saved.containersInAll ?? 0
      shard.unusedEvidence = saved.unusedEvidence ?? []
      return shard
    }
  }

  public func encode(to encoder: any Encoder) throws {
    let guide = Guide()
    var saved = SavedReport(
      schemaVersion: schemaVersion, findings: SavedList(findings) { $0.saved(with: guide.guidance(for: $0)) })
    saved.tool = .init(name: "atrest", version: atrestVersion)
    saved.title = title
    saved.date = date
    saved.inputs = inputs
    saved.issues = SavedList(issues) { issue in
      let worst = issue.worst
      let guidance = guide.guidance(for: worst)
      return .init(
        id: issue.id, title: issue.counted.count == 1 ? guidance.title : issue.title, severity: issue.severity,
        status: issue.standing.rawValue, input: worst.input, container: worst.container, path: worst.path,
        impact: guidance.impact, fix: guidance.fix, values: issue.values, findings: issue.findings.map(\.fingerprint))
    }
    saved.containers = containers.map(\.saved)
    saved.seeds = seeds.map {
      .init(
        name: $0.name, kind: $0.kind, findings: $0.findings, expected: $0.expected, weakMatches: $0.weakMatches,
        weakMatchTests: $0.weakMatchTests, source: $0.source)
    }
    saved.omitted = omitted
    saved.detectors = detectors
    saved.gaps = gaps.map {
      .init(
        input: $0.input, container: $0.container, path: $0.path, reason: $0.reason, detail: $0.detail, tests: $0.tests)
    }
    // An empty list would say that release 0.1.0 had looked for them.
    saved.opaque = listsOpaquePlaces || !opaque.isEmpty ? opaque.map(\.saved) : nil
    saved.perhapsOpaque = perhapsOpaque.map(\.saved)
    saved.notes = notes
    saved.warnings = warnings
    saved.errors = errors
    saved.checklist = checklist.map {
      .init(title: $0.title, status: $0.status.rawValue, detail: $0.detail, references: $0.references)
    }
    saved.changes = changes.map { .init(container: $0.container, path: $0.path, change: $0.change) }
    saved.deletedFiles = deletedFiles
    saved.exclusions = exclusions.map {
      .init(container: $0.container, path: $0.path, pattern: $0.pattern, tests: $0.tests)
    }
    saved.shard = shard.map {
      .init(number: $0.number, count: $0.count, containersInAll: $0.containersInAll, unusedEvidence: $0.unusedEvidence)
    }
    try saved.encode(to: encoder)
  }
}

extension ContainerSummary: Codable {
  public init(from decoder: any Decoder) throws { self.init(try SavedReport.Container(from: decoder)) }
  public func encode(to encoder: any Encoder) throws { try saved.encode(to: encoder) }

  fileprivate init(_ saved: SavedReport.Container) {
    self.init(
      id: saved.id, input: saved.input ?? "", root: saved.root ?? "", kind: saved.kind ?? .folder,
      files: saved.files ?? 0, bytes: saved.bytes ?? 0)
    app = saved.app ?? id
    appName = saved.appName
    appVersion = saved.appVersion
    coverage = saved.coverage ?? []
    formats = saved.formats ?? [:]
  }

  fileprivate var saved: SavedReport.Container {
    .init(
      id: id, input: input, root: root, kind: kind, files: files, bytes: bytes, app: app, appName: appName,
      appVersion: appVersion, coverage: coverage,
      formats: formats)
  }
}

extension SeedSummary {
  fileprivate init(_ saved: SavedReport.Seed, findings: Int) {
    self.init(name: saved.name, kind: saved.kind ?? .other, expected: saved.expected ?? false)
    self.findings = saved.findings ?? findings
    source = saved.source
    weakMatches = saved.weakMatches ?? 0
    weakMatchTests = saved.weakMatchTests ?? (weakMatches == 0 ? [] : nil)
  }
}

extension Gap {
  fileprivate init(_ saved: SavedReport.Gap) {
    self.init(
      input: saved.input ?? "", container: saved.container ?? "", path: saved.path ?? ".", reason: saved.reason,
      detail: saved.detail ?? "")
    tests = saved.tests
  }
}

extension OpaquePlace {
  fileprivate init(_ saved: SavedReport.Opaque) {
    self.init(
      input: saved.input ?? "", container: saved.container ?? "", path: saved.path ?? ".",
      location: saved.location ?? "", bytes: saved.bytes ?? 0)
    values = saved.values ?? 1
    format = saved.format
    isSearchCutShort = saved.searchCutShort ?? false
  }

  fileprivate var saved: SavedReport.Opaque {
    SavedReport.Opaque(
      input: input, container: container, path: path, location: location, bytes: bytes, values: values, format: format,
      searchCutShort: isSearchCutShort)
  }
}

extension Exclusion {
  fileprivate init(_ saved: SavedReport.Exclusion) {
    self.init(container: saved.container ?? "", path: saved.path, pattern: saved.pattern ?? "")
    tests = saved.tests
  }
}
