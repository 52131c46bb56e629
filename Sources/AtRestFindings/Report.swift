import AtRestModel

/// The result of an audit. Its text is already masked, unless the audit was asked to reveal values.
public struct Report: Sendable, Hashable {
  /// The version of the JSON form that this library writes.
  public static let currentSchemaVersion = 1

  public var schemaVersion = currentSchemaVersion
  /// The tester's name for the report.
  public var title: String?
  /// The day of the audit, as `YYYY-MM-DD`.
  public var date: String?
  /// Empty unless the audit was asked to hash its inputs.
  public var inputs: [HashedInput] = []
  public var containers: [ContainerSummary] = []
  public var seeds: [SeedSummary] = []
  /// The ids of the detectors that ran. Nil if none did, or if the report does not say.
  public var detectors: [String]?
  /// Worst first.
  public var findings: [Finding] = []
  /// Set by `omit(_:)`.
  public package(set) var omitted: Omission?
  public var gaps: [Gap] = []
  /// What looks encrypted and was not opened. An encrypted store is among the `gaps` too.
  public var opaque: [OpaquePlace] = []
  /// Values that are as likely to be digests or tokens. A finding that was at one of them is not called fixed.
  package var perhapsOpaque: [OpaquePlace] = []
  /// False for a report of release 0.1.0, which passed over encrypted values without a word.
  var listsOpaquePlaces = true
  /// What the input cannot show, so that a clean result is not over-read.
  public var notes: [String] = []
  /// Doubts about the seeds and options.
  public var warnings: [String] = []
  /// What could not be done as asked. The rest was still audited.
  public var errors: [String] = []
  /// The files that the test run wrote, given a copy from before it.
  public var changes: [FileChange] = []
  /// The files that the test run deleted, given a copy from before it.
  public var deletedFiles: [DeletedFile] = []
  public var exclusions: [Exclusion] = []
  /// Set if this is only one part of a batch.
  public var shard: Shard?

  package init() {}

  package var isOfWatch: Bool { containers.contains { $0.coverage.contains(.watched) } }

  /// Puts everything in its fixed order, and counts each seed's findings.
  package mutating func normalise() {
    containers.sort { ($0.input, $0.id, $0.root, $0.kind.rawValue) < ($1.input, $1.id, $1.root, $1.kind.rawValue) }
    findings.sort(by: Finding.precedes)
    gaps.sort { ($0.input, $0.container, $0.path, $0.detail) < ($1.input, $1.container, $1.path, $1.detail) }
    opaque.sort(by: OpaquePlace.precedes)
    perhapsOpaque.sort(by: OpaquePlace.precedes)
    changes.sort { ($0.container, $0.path) < ($1.container, $1.path) }
    deletedFiles.sort { ($0.container, $0.path) < ($1.container, $1.path) }
    exclusions.sort { ($0.container, $0.path) < ($1.container, $1.path) }
    (notes, warnings, errors) = (notes.withoutRepeats, warnings.withoutRepeats, errors.withoutRepeats)
    countFindingsOfSeeds()
  }

  mutating func countFindingsOfSeeds() {
    var counts: [String?: Int] = [:]
    for finding in allFindings where !finding.isFalseAlarm { counts[finding.seed, default: 0] += 1 }
    for index in seeds.indices { seeds[index].findings = counts[seeds[index].name] ?? 0 }
  }
}

/// An input, or a piece of evidence, as it was when it was audited.
public struct HashedInput: Sendable, Hashable, Codable {
  public var path: String
  /// The folder's name, where `path` ends in `.` or `..` and so does not show it.
  public var name: String?
  public var sha256: String

  package init(path: String, sha256: String) {
    self.path = path
    self.sha256 = sha256
  }
}

/// What became of a seed.
public struct SeedSummary: Sendable, Hashable, Codable {
  public var name: String
  public var kind: Seed.Kind
  public var findings = 0
  /// Whether it is a control value that had to be found. Its findings do not fail a run.
  public var expected: Bool
  /// How often a short seed occurs inside a longer word or in binary data.
  public var weakMatches = 0
  /// The ids of the checklist's tests that those matches hold back. Nil for all.
  public var weakMatchTests: [String]? = []
  /// Set for one that was read from a proxy's capture: `traffic`.
  public var source: String?

  /// An API key is built into the app, which may store it before anyone uses the app.
  var isBuiltIn: Bool { source != nil && kind == .key }

  package init(name: String, kind: Seed.Kind, expected: Bool) {
    self.name = name
    self.kind = kind
    self.expected = expected
  }
}

extension Report {
  /// Takes in a report on other containers.
  package mutating func add(_ other: Report) {
    title = title ?? other.title
    date = [date, other.date].compactMap { $0 }.max()
    if !other.inputs.isEmpty { inputs = (inputs + other.inputs).withoutRepeats }
    containers += other.containers
    // One part often has them all, and is then not copied.
    if findings.isEmpty {
      findings = other.findings
    } else if !other.findings.isEmpty {
      findings += other.findings
    }
    gaps += other.gaps
    opaque += other.opaque
    perhapsOpaque += other.perhapsOpaque
    listsOpaquePlaces = listsOpaquePlaces && other.listsOpaquePlaces
    changes += other.changes
    deletedFiles += other.deletedFiles
    exclusions += other.exclusions
    notes = (notes + other.notes).withoutRepeats
    warnings += other.warnings
    errors += other.errors
    if let theirs = other.detectors { detectors = detectors?.filter(theirs.contains) ?? theirs }
    for seed in other.seeds {
      if let index = seeds.firstIndex(where: { $0.name == seed.name }) {
        seeds[index].weakMatches &+= seed.weakMatches
        seeds[index].weakMatchTests = seeds[index].weakMatchTests.flatMap { own in
          seed.weakMatchTests.map { Set(own + $0).sorted() }
        }
      } else {
        seeds.append(seed)
      }
    }
  }
}
