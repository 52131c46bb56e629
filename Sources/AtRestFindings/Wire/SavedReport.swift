import AtRestModel

/// A report as JSON has it, for writing and for reading. These names are a contract: add to them, but never rename or
/// remove one. Only what a report makes no sense without is required, and names that are not here are passed over.
struct SavedReport: Codable {
  struct Tool: Codable {
    var name: String?
    var version: String?
  }

  struct Container: Codable {
    var id: String
    var input: String?
    var root: String?
    var kind: ContainerSummary.Kind?
    var files: Int?
    var bytes: Int?
    var app: String?
    var appName: String?
    var appVersion: String?
    var coverage: [Coverage]?
    var formats: [String: Int]?
  }

  struct Seed: Codable {
    var name: String
    var kind: AtRestModel.Seed.Kind?
    var findings: Int?
    var expected: Bool?
    var weakMatches: Int?
    var weakMatchTests: [String]?
    var source: String?
  }

  struct Gap: Codable {
    var input: String?
    var container: String?
    var path: String?
    var reason: AtRestModel.Gap.Reason
    var detail: String?
    var tests: [String]?
  }

  struct Opaque: Codable {
    var input: String?
    var container: String?
    var path: String?
    var location: String?
    var bytes: Int?
    var values: Int?
    var format: String?
    var searchCutShort: Bool?
  }

  struct Test: Codable {
    var title: String?
    var status: String?
    var detail: String?
    var references: [String]?
  }

  struct Change: Codable {
    var container: String?
    var path: String
    var change: FileChange.Kind?
  }

  struct Exclusion: Codable {
    var container: String?
    var path: String
    var pattern: String?
    var tests: [String]?
  }

  struct Issue: Codable {
    var id: String?
    var title: String?
    var severity: Severity?
    var status: String?
    var input: String?
    var container: String?
    var path: String?
    var impact: String?
    var fix: String?
    var values: Int?
    var findings: [String]?
  }

  struct Shard: Codable {
    var number: Int
    var count: Int
    var containersInAll: Int?
    var unusedEvidence: [String]?
  }

  var schemaVersion: Int
  var tool: Tool?
  var title: String?
  var date: String?
  var inputs: [HashedInput]?
  var containers: [Container]?
  var seeds: [Seed]?
  var detectors: [String]?
  /// Worked out anew from the findings, so it is not read.
  var issues: SavedList<Issue>?
  var findings: SavedList<SavedFinding>
  var omitted: Omission?
  var gaps: [Gap]?
  var opaque: [Opaque]?
  var perhapsOpaque: [Opaque]?
  var notes: [String]?
  var warnings: [String]?
  var errors: [String]?
  /// Worked out anew from the rest, so it is not read.
  var checklist: [Test]?
  var changes: [Change]?
  var deletedFiles: [DeletedFile]?
  var exclusions: [Exclusion]?
  var shard: Shard?
}

struct SavedFinding: Codable {
  struct StoredIn: Codable {
    var file: String?
    var offset: Int?
  }

  struct Backup: Codable {
    var status: BackupExposure.Status?
    var basis: Basis?
    var reason: String?
  }

  struct Protection: Codable {
    var `class`: ProtectionClass?
    var expected: ProtectionClass?
    var basis: Basis?
    var reason: String?
  }

  struct Step: Codable {
    var format: String?
    var at: String?

    /// Unlike every other name, `at` is left out where it has no value.
    func encode(to encoder: any Encoder) throws {
      var members = encoder.container(keyedBy: CodingKeys.self)
      try members.encode(format, forKey: .format)
      if let at { try members.encode(at, forKey: .at) }
    }
  }

  var fingerprint: String
  var rule: String
  var title: String?
  var concerns: [Concern]?
  var severity: Severity
  var seed: String?
  var kind: Seed.Kind?
  var input: String?
  var container: String?
  var containerKind: ContainerSummary.Kind?
  var containerRoot: String?
  var path: String
  var location: String?
  var trail: [Step]?
  var storedIn: StoredIn?
  var state: Finding.State?
  var copies: Int?
  var otherPaths: [String]?
  var excerpt: String?
  var value: String?
  var backup: Backup?
  var protection: Protection?
  var fileSharing: Bool?
  var thirdParty: String?
  var detail: String?
  var baseline: Finding.Baseline?
  var accepted: String?
  var causedByTest: Bool?
  // These four are worked out anew from the rest, so they are not read.
  var readableBy: String?
  var fix: String?
  var references: [String]?
  var showCommand: String?
  var fingerprintVersion: Int?
  var formerFingerprints: [String]?
  var foldedFingerprints: [String]?
  var thumbnail: String?
  var offsetInValue: Int?
  var falseAlarm: Bool?
  var valueGroups: [String: Int]?
  var keyEvidence: String?
  var lifetime: Finding.Lifetime?
}
