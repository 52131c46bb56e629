import AtRestKit

// Reports as an audit would give them, for tests of what is said about one.

let builtApp = "com.example.app"
let builtDefaults = "Library/Preferences/com.example.app.plist"

extension Report {
  /// Of a whole copy of one app, to which the test wrote.
  static func built(
    _ findings: [Finding] = [], opaque: [OpaquePlace] = [], coverage: [Coverage] = [], app: String = builtApp
  ) -> Report {
    var container = ContainerSummary(id: app, input: "container", root: "", kind: .app, files: 3, bytes: 900)
    container.coverage = [.wholeContainer, .detectors, .backupStatus, .written] + coverage
    var report = Report()
    report.containers = [container]
    report.seeds = [
      SeedSummary(name: "password", kind: .password, expected: false),
      SeedSummary(name: "pin", kind: .pin, expected: false),
    ]
    report.findings = findings
    report.opaque = opaque
    report.normalise()
    return report
  }
}

extension Finding {
  static func built(
    _ rule: Rule = .storedValue, seed: Seed.Kind? = .password, path: String = builtDefaults,
    at location: String = "session", configure: (inout PlaceFacts) -> Void = { _ in }
  ) -> Finding {
    let isInBundle = rule == .keyInBundle
    var facts = PlaceFacts(containerKind: isInBundle ? .bundle : .app, path: path)
    facts.isBackedUp = !isInBundle
    configure(&facts)
    let isSafe = facts.concerns.hasSafeKey && !facts.isSignedOut
    var finding = Finding(
      fingerprint: digest(of: [rule.id, path, location]), rule: rule.id, title: rule.summary,
      severity: isSafe ? .info : .high, path: path,
      backup: BackupExposure(isInBundle ? .excluded : .included, .inferred, "by its path"),
      protection: ProtectionExposure(.unknown, .inferred, "a copy has no classes"))
    finding.concerns = facts.concerns
    finding.kind = rule == .storedValue ? seed : nil
    finding.seed = finding.kind?.rawValue
    finding.input = isInBundle ? "App.app" : "container"
    finding.container = builtApp
    finding.containerKind = facts.containerKind
    finding.location = location
    return finding
  }

  static func encrypted(_ key: PlaceFacts.Key, path: String = builtDefaults) -> Finding {
    built(path: path) { $0.key = key }
  }

  static func key(_ rule: Rule, opening path: String) -> Finding {
    var finding = built(rule, path: rule == .keyInBundle ? "App" : "Documents/key", at: "offset 600")
    finding.detail = "it opens \(path)"
    return finding
  }
}

extension OpaquePlace {
  static func built(_ path: String = builtDefaults, at location: String = "", app: String = builtApp) -> OpaquePlace {
    OpaquePlace(input: "container", container: app, path: path, location: location, bytes: 96)
  }
}
