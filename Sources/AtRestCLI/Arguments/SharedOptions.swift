import AtRestKit

/// The options that several commands take.
extension Option {
  static let output = Option("output", "FILE", short: "o", writes: true, help: "Write to a file that only you can read")
  static let failOn = Option(
    "fail-on", "SEVERITY", choices: Severity.allCases.map(\.rawValue),
    help: "Exit 1 for a finding at least this severe, low by default")
  static let allowGaps = Option("allow-gaps", help: "Exit 0 even if something could not be searched")

  static let evidence = Option(
    "evidence", "PATH", repeatable: true,
    help: "A backup, a listing from the device, a keychain dump, or the .app or .ipa: adds classes and keys")
  static let app = Option("app", "ID", repeatable: true, help: "Only this app, with its groups and extensions")
  static let keyFile = Option(
    "key-file", "FILE", repeatable: true, help: "Keys to try on what is encrypted, one a line: text, hex:… or base64:…")
  static let detectors = Option("detectors", "FILE", repeatable: true, help: "Your own detectors, as JSON")
  static let ocr = Option("ocr", help: "Read the text in every PNG and JPEG, not only in app-switcher snapshots")
  static let passwordFile = Option(
    "password-file", "FILE", help: "An encrypted backup's password; else \(BackupPassword.variable), or a prompt")

  static let jobs = Option("jobs", "N", short: "j", help: "How many threads to use; one a core by default")

  private static let maxDepth = Option(
    "max-depth", "N", help: "How many formats and encodings may be nested in one another (\(Limits().layers))")
  private static let maxDecoded = Option(
    "max-decoded", "MIB",
    help: "How far any file may expand, beyond \(Limits().expansionRatio) times its size "
      + "(\(Limits().decodedBytesFloor >> 20))")
  private static let maxBuffer = Option(
    "max-buffer", "MIB",
    help: "The memory for a file that has to be decoded in one piece (\(Limits().bufferBytes >> 20))")
  private static let keyEffort = Option(
    "key-effort", "N", help: "Work N times as long at finding an app's keys among its values and constants")
  static let limits = [maxDepth, maxDecoded, maxBuffer, keyEffort]

  fileprivate static func limits(in arguments: Arguments) throws -> Limits {
    var limits = Limits()
    if let layers = try arguments.number(maxDepth, in: 1...400) { limits.layers = layers }
    if let size = try arguments.number(maxDecoded, in: 1...1 << 30) { limits.decodedBytesFloor = size << 20 }
    if let size = try arguments.number(maxBuffer, in: 16...4000) { limits.bufferBytes = size << 20 }
    if let effort = try arguments.number(keyEffort, in: 1...10_000) { limits.keyEffort = effort }
    return limits
  }
}

extension Arguments {
  /// An audit with the options that say how to open its inputs. A prompt for a password holds `progress` back.
  func audit(of inputs: [String], pausing progress: ProgressLine? = nil) throws -> Audit {
    var audit = Audit(inputs: inputs)
    audit.evidence = all(.evidence)
    audit.apps = all(.app)
    audit.seeds = seeds.all
    audit.keys = try all(.keyFile).flatMap(DecryptionKey.read(fromFile:))
    audit.readsEveryPicture = has(.ocr)
    audit.jobs = try number(.jobs, in: 1...256) ?? audit.jobs
    audit.limits = try Option.limits(in: self)
    audit.backupPassword = try BackupPassword.given(inFile: self[.passwordFile])
    audit.askForBackupPassword = { progress.map { $0.paused(during: BackupPassword.ask) } ?? BackupPassword.ask() }
    return audit
  }

  /// The user's own come first, as the more particular.
  func detectors() throws -> [Detector] { try all(.detectors).flatMap(Detector.read(fromFile:)) + Detector.builtIn }

  /// For a command with one output.
  var output: OutputFile { outputs.first ?? .standard }

  var failOn: Severity { self[.failOn].flatMap(Severity.init) ?? .low }
}
