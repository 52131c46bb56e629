import AtRestFindings
import AtRestFormats
import AtRestInput
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport
import Foundation

/// An audit of one or more inputs: containers, backups, archives, keychain dumps, other folders or single files.
///
/// ```swift
/// let audit = Audit(inputs: ["dump"], seeds: [Seed(name: "password", value: "tamarind-Kestrel-4471")])
/// let report = try audit.run()
/// print(ReportFormat.text.render(report))
/// ```
public struct Audit: Sendable {
  /// How far a run has got.
  public struct Progress: Sendable {
    public internal(set) var filesDone = 0
    public internal(set) var bytesDone = 0
    /// Grows as containers are listed.
    public internal(set) var bytesListed = 0
    /// Whether an encrypted backup's key is being derived, which takes several seconds.
    public internal(set) var isDerivingKey = false
    /// Whether the keys of encrypted stores and values are being searched for, which can take several seconds too.
    public internal(set) var isSearchingForKeys = false
    /// How often a candidate has been tried on something encrypted.
    public internal(set) var keysTried = 0
  }

  /// Paths on this computer. The kind of each is recognised from its content, and none is ever changed.
  public var inputs: [String]
  public var seeds: [Seed]
  /// The names of control seeds that must be found. They prove that the input is the right one.
  public var expected: [String] = []
  /// Paths of backups, device listings, app bundles and keychain dumps, which add what a copy has lost.
  public var evidence: [String] = []
  /// The bundle ids of the only apps to audit, each with its groups and extensions. Empty for all.
  public var apps: [String] = []
  /// Whether to look for the seeds outside `apps` too.
  public var searchesEverywhere = false
  /// Shell patterns for the paths of each container to leave out. The report lists what they match.
  public var exclusions: [String] = []
  /// The paths of the inputs and keychain dumps as they were before the test run, to tell what the run wrote.
  public var earlierCopies: [String] = []
  /// The first of `earlierCopies`. Setting it replaces them all.
  public var before: String? {
    get { earlierCopies.first }
    set { earlierCopies = newValue.map { [$0] } ?? [] }
  }
  /// Whether the inputs were taken after signing out or reinstalling, so that nothing should remain.
  public var isSignedOut = false
  /// The part of a batch to audit. `Report.init(merging:)` joins the parts.
  public var shard: Shard?
  public var backupPassword: String?
  /// Called at most once, if an encrypted backup is met and there is no `backupPassword`.
  public var askForBackupPassword: (@Sendable () -> String?)?
  /// Whether to report anything besides the seeds.
  public var detects = true
  /// What to look for besides the seeds.
  public var detectors = Detector.builtIn
  /// To try on encrypted stores and values, before the app's own values are.
  public var keys: [DecryptionKey] = []
  /// Whether to look for the seeds under a single-byte XOR too, which slows the search.
  public var isDeep = false
  /// Whether to read the text in every picture, not only in app-switcher snapshots.
  public var readsEveryPicture = false
  /// Whether the report shows values instead of masking them.
  public var reveals = false
  /// Whether a short seed inside a longer word or in binary data is a finding rather than a count.
  public var listsWeakMatches = false
  /// Whether the report has the SHA-256 of each input and piece of evidence, which reads them all a second time.
  public var hashesInputs = false
  /// How many threads to use.
  public var jobs = ProcessInfo.processInfo.activeProcessorCount
  public var limits = Limits()
  /// Doubts to carry into the report, such as those of a `SeedsFile`.
  public var warnings: [String] = []
  /// From a `TrafficCapture`. Each is a gap, since a credential that is no seed may be stored unseen.
  public var partlyReadCaptures: [String] = []
  /// Called often, from any thread.
  public var onProgress: (@Sendable (Progress) -> Void)?
  /// Cancel it from any thread, and `run()` soon throws `CancellationError`. Copies of an audit share it.
  public var cancellation = Cancellation()
  /// Whether it is part of a `Watch`, so that an app may be writing to the input.
  var isWatched = false
  /// If set, no key is searched for: only `keys` are tried, and these say where some of them are known to lie.
  var knownKeys: Set<ProvedKey>?

  public init(inputs: [String], seeds: [Seed] = []) {
    self.inputs = inputs
    self.seeds = seeds
  }

  var registry: FormatRegistry { readsEveryPicture ? .readingEveryPicture : .standard }

  func readContext(registry: FormatRegistry? = nil, workers: WorkerPool? = nil) -> ReadContext {
    ReadContext(registry: registry ?? self.registry, limits: limits, cancellation: cancellation, workers: workers)
  }

  /// Runs the audit, and blocks until it is done.
  ///
  /// - Throws: `AuditError` if it cannot start. An input that cannot be read is listed in `Report.errors` instead,
  ///   and the others are still audited. `CancellationError` if it was cancelled: a part of a report could pass for a
  ///   clean one, so there is none.
  public func run() throws -> Report {
    try run { audit, workers in
      let run = try AuditRun(audit, workers: workers)
      return try run.report(of: run.outcome())
    }
  }

  /// Runs `body` with the checked audit, and masks the error that it throws.
  func run(_ body: (Audit, WorkerPool) throws -> Report) throws -> Report {
    do {
      let audit = try checked()
      return try WorkerPool.run(jobs: jobs) { try body(audit, $0) }
    } catch {
      // A cancellation may have surfaced as a file that cannot be read.
      try cancellation.check()
      throw AuditError(reveals ? "\(error)" : "\(error)".masking(seeds))
    }
  }

  /// The same audit, with each seed once and under a name that can be shown.
  private func checked() throws -> Audit {
    let given = try validated(seeds)
    var audit = self
    audit.seeds = given.safelyNamed
    guard !inputs.isEmpty else { throw AuditError("there is no input to audit") }
    guard detects || !seeds.isEmpty else { throw AuditError("there is nothing to look for: give --seed or --seeds") }
    audit.expected = try expected.enumerated().map { number, name in
      if let index = given.firstIndex(where: { $0.name == name }) { return audit.seeds[index].name }
      // The text is not repeated: it may be a value given by mistake.
      let names = audit.seeds.map(\.name).joined(separator: ", ")
      throw AuditError("--expect number \(number + 1) is not the name of a seed; the names are \(names)")
    }
    for (old, new) in zip(given, audit.seeds) where old.name != new.name {
      audit.warnings.append("the name of \(new.name) holds a seed's value, so it is not shown; give it another")
    }
    let ids = (Rule.builtIn + detectors.map(\.rule)).map(\.id)
    if let id = ids.first(where: { id in ids.count { $0 == id } > 1 }) {
      throw AuditError("two rules have the id '\(id)'")
    }
    return audit
  }
}
