import AtRestModel

/// One value in one place. Its text is already masked, unless the audit was asked to reveal values.
public struct Finding: Sendable, Hashable {
  public enum State: String, Sendable, Codable {
    case live
    /// The store has no live copy, but the bytes are still in its files.
    case deleted
  }

  public enum Baseline: String, Sendable, Codable {
    /// Not in the baseline, or more exposed than it was.
    case new
    case unchanged
  }

  /// One step from the file to the value.
  public struct Step: Sendable, Hashable, Codable {
    public var format: String
    /// The place within that format. Nil for a step that only decodes.
    public var at: String?

    package init(format: String, at: String?) {
      self.format = format
      self.at = at
    }
  }

  /// The physical place of a value.
  public struct StoredIn: Sendable, Hashable, Codable {
    /// The name of the file, which may be a sidecar of the one in `path`.
    public var file: String
    /// Where the value starts, or the encoded data that holds it.
    public var offset: Int?

    package init(file: String, offset: Int?) {
      self.file = file
      self.offset = offset
    }
  }

  /// When a watch saw a value that was gone at its end.
  public struct Lifetime: Sendable, Hashable, Codable {
    /// As ISO 8601 writes it, in the time zone of the computer that watched.
    public var firstSeen: String
    /// The longest that it stayed.
    public var milliseconds: Int
    /// How often it came and went.
    public var times: Int

    package init(firstSeen: String, milliseconds: Int, times: Int) {
      self.firstSeen = firstSeen
      self.milliseconds = milliseconds
      self.times = times
    }
  }

  /// The same for the same leak in another install, with other test values.
  public var fingerprint: String
  /// 1 for a finding out of a report of release 0.1.0, whose fingerprints tell fewer places apart.
  public var fingerprintVersion = 2
  /// What release 0.1.0 called it, where that is not just `fingerprint`. Its baselines and acceptances match by these.
  public var formerFingerprints: [String] = []
  /// The places that a finding of "further places" stands for.
  public var foldedFingerprints: [String] = []
  public var rule: String
  /// The rule in words.
  public var title: String
  public var concerns: [Concern] = []
  public var severity: Severity
  /// The seed's name, or nil if no seed caused the finding.
  public var seed: String?
  /// The seed's kind.
  public var kind: Seed.Kind?
  public var input = ""
  /// The container's id.
  public var container = ""
  /// Nil in a report of release 0.1.0.
  public var containerKind: ContainerSummary.Kind?
  /// Where the container is in the input. Empty if it is the input.
  public var containerRoot = ""
  /// From the container's root.
  public var path: String
  /// The trail in words.
  public var location = ""
  public var trail: [Step] = []
  public var storedIn: StoredIn?
  /// Where the match starts in its decoded value, if that is far into a long line.
  public var offsetInValue: Int?
  public var state = State.live
  /// How many occurrences were folded into this finding.
  public var copies = 1
  /// The other files that those occurrences are in.
  public var otherPaths: [String] = []
  public var excerpt = ""
  /// The matched text as it is stored, or in hex if it is no text. Nil unless values are revealed.
  public var value: String?
  public var backup: BackupExposure
  public var protection: ProtectionExposure
  /// Whether a paired computer can read the file through file sharing. Nil without the app bundle.
  public var fileSharing: Bool?
  /// The SDK whose queue or request holds the value.
  public var thirdParty: String?
  /// The piece of evidence, a bundle or a keychain dump, that has the key which opened the value.
  public var keyEvidence: String?
  /// A remark of the rule's, such as when a token expires or which store a key opens.
  public var detail: String?
  /// Nil without a baseline.
  public var baseline: Baseline?
  /// Why the finding is accepted, if it is.
  public var accepted: String?
  /// Whether it is accepted because it is no leak at all. Then it is left out of the totals and the checklist.
  public var isFalseAlarm = false
  /// How many detected values it has in each group. A group is the values that the same findings of a container hold,
  /// so that an issue can count distinct values without showing them.
  package var valueGroups: [String: Int] = [:]
  /// Whether the test run put the value there. Nil without a copy from before it.
  public var causedByTest: Bool?
  /// Nil unless it has the concern `transient`.
  public var lifetime: Lifetime?
  /// A snapshot as a small PNG in base64, only where values are revealed.
  public var thumbnail: String?

  package init(
    fingerprint: String, rule: String, title: String, severity: Severity, path: String, backup: BackupExposure,
    protection: ProtectionExposure
  ) {
    self.fingerprint = fingerprint
    self.rule = rule
    self.title = title
    self.severity = severity
    self.path = path
    self.backup = backup
    self.protection = protection
  }

  /// The order of a report: worst first, and the same on every run.
  package static func precedes(_ left: Finding, _ right: Finding) -> Bool {
    guard left.severity == right.severity else { return left.severity > right.severity }
    guard left.seed ?? "" == right.seed ?? "" else { return left.seed ?? "" < right.seed ?? "" }
    guard left.rule == right.rule else { return left.rule < right.rule }
    return (left.input, left.container, left.containerRoot, left.path, left.location, left.fingerprint)
      < (right.input, right.container, right.containerRoot, right.path, right.location, right.fingerprint)
  }
}
