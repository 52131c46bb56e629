// Every public name of AtRestKit 0.1.0 that main.swift leaves out, with its type, its setter and its conformances.
// No switch has a default, so that a new case stops the build here as it would a user's.
import AtRestKit
import Foundation

func useTheRestOfTheAPI(on report: Report, savedFiles folder: String) throws {
  try useFiles(in: folder)
  try useCodable(report)
  useReport(report)
  useFinding(report.findings[0])
  useDetectors()
  useConstants()
  useFormats()
  useEnums(of: report)
}

private func readable<Value>(_: Value, as _: Value.Type) {}
private func writable<Value>(_: inout Value, as _: Value.Type) {}
private func sendable(_: any Sendable.Type...) {}
private func plainValues(_: any (Sendable & Hashable).Type...) {}
private func codableValues(_: any (Sendable & Hashable & Codable).Type...) {}

/// The cases are those of the release, with its raw values and in its order.
private func cases<Value: CaseIterable & RawRepresentable<String>>(of _: Value.Type, are names: String) {
  precondition(Value.allCases.map(\.rawValue).joined(separator: " ") == names, "\(Value.self) has other cases")
}

private func constants<Value: RawRepresentable<String> & Equatable>(_ values: [Value], are names: String) {
  precondition(values == names.split(separator: " ").map { Value(rawValue: String($0)) }, "\(Value.self) has changed")
}

private func useFiles(in folder: String) throws {
  sendable(Audit.self, Audit.Progress.self, Configuration.self, SeedsFile.self, RenderOptions.self)
  plainValues(DecryptionKey.self, AuditError.self, Acceptance.self, Limits.self, Seed.self)
  let configuration = try Configuration(contentsOfFile: "\(folder)/config.json")
  readable(configuration.exclusions, as: [String].self)
  var acceptance = Acceptance(fingerprint: configuration.accepted[0].fingerprint, reason: "known", expires: nil)
  writable(&acceptance.fingerprint, as: String.self)
  writable(&acceptance.reason, as: String.self)
  writable(&acceptance.expires, as: String?.self)

  let file = try SeedsFile(path: "\(folder)/seeds.txt", firstNumber: 3)
  var seed = file.seeds[0]
  precondition(seed == Seed(name: "seed-3", value: seed.value) && file.warnings.isEmpty)
  writable(&seed.name, as: String.self)
  writable(&seed.value, as: String.self)
  writable(&seed.kind, as: Seed.Kind.self)

  var audit = Audit(inputs: [])
  audit.keys = try DecryptionKey.read(fromFile: "\(folder)/keys.txt")
  audit.detectors = try Detector.read(fromFile: "\(folder)/detectors.json")
  audit.shard = Shard(1, of: 2)
  writable(&audit.inputs, as: [String].self)
  writable(&audit.warnings, as: [String].self)
  writable(&audit.limits.decodedBytesFloor, as: Int.self)
  writable(&audit.limits.expansionRatio, as: Int.self)
  writable(&audit.limits.bufferBytes, as: Int.self)
  do {
    _ = try audit.run()
    preconditionFailure("an audit without inputs ran")
  } catch let error as AuditError {
    precondition("\(error)" == error.description)
  }

  guard let shard = try Report(contentsOfFile: "\(folder)/shard-1.json").shard else { preconditionFailure("no shard") }
  precondition(shard.number == 1 && shard.count == 2 && shard.containersInAll > 0 && shard.unusedEvidence.isEmpty)
  let saved = Data(try String(contentsOfFile: "\(folder)/full-report.json", encoding: .utf8).utf8)
  let decoded = try JSONDecoder().decode(Report.self, from: saved)
  try useCodable(decoded)
  useChangesAndGaps(of: decoded)
}

private func useCodable(_ report: Report) throws {
  codableValues(Report.self, ContainerSummary.self, ContainerSummary.Kind.self, SeedSummary.self, Seed.Kind.self)
  codableValues(Finding.self, Finding.State.self, Finding.Baseline.self, Finding.Step.self, Finding.StoredIn.self)
  codableValues(BackupExposure.self, BackupExposure.Status.self, ProtectionExposure.self, ProtectionClass.self)
  codableValues(Basis.self, Concern.self, Coverage.self, Severity.self, Gap.self, Gap.Reason.self, Shard.self)
  codableValues(FileChange.self, FileChange.Kind.self, Exclusion.self)
  func survives<Value: Codable & Equatable>(_ value: Value) throws {
    let again = try JSONDecoder().decode(Value.self, from: JSONEncoder().encode(value))
    precondition(again == value, "\(Value.self) changes when it is encoded and decoded")
  }
  try survives(report)
  try survives(report.findings)
  try survives(report.containers)
  try survives(report.seeds)
  try survives(report.gaps)
}

private func useReport(_ original: Report) {
  var report = original
  precondition(report.schemaVersion == Report.currentSchemaVersion)
  writable(&report.schemaVersion, as: Int.self)
  writable(&report.findings, as: [Finding].self)
  writable(&report.notes, as: [String].self)
  writable(&report.warnings, as: [String].self)
  writable(&report.errors, as: [String].self)
  writable(&report.shard, as: Shard?.self)
  writable(&report.containers[0].id, as: String.self)
  writable(&report.containers[0].input, as: String.self)
  writable(&report.containers[0].root, as: String.self)
  writable(&report.containers[0].kind, as: ContainerSummary.Kind.self)
  writable(&report.containers[0].files, as: Int.self)
  writable(&report.containers[0].bytes, as: Int.self)
  writable(&report.containers[0].formats, as: [String: Int].self)
  writable(&report.containers[0].app, as: String.self)
  writable(&report.containers[0].coverage, as: [Coverage].self)
  writable(&report.seeds[0].name, as: String.self)
  writable(&report.seeds[0].kind, as: Seed.Kind.self)
  writable(&report.seeds[0].findings, as: Int.self)
  writable(&report.seeds[0].expected, as: Bool.self)
  writable(&report.seeds[0].weakMatches, as: Int.self)
  precondition(report.verdict() == .findings && !report.failingFindings().isEmpty)

  plainValues(ReportDiff.self, ChecklistItem.self, ChecklistItem.Status.self, Verdict.self)
  let diff = ReportDiff(from: original, to: report)
  precondition(diff.unchanged.count == report.findings.count && diff.fixed.isEmpty && diff.notSearched.isEmpty)
  let item = report.checklist[0]
  readable([item.title, item.detail] + item.references, as: [String].self)
}

private func useChangesAndGaps(of original: Report) {
  var report = original
  writable(&report.changes[0].container, as: String.self)
  writable(&report.changes[0].path, as: String.self)
  writable(&report.changes[0].change, as: FileChange.Kind.self)
  writable(&report.exclusions[0].container, as: String.self)
  writable(&report.exclusions[0].path, as: String.self)
  writable(&report.exclusions[0].pattern, as: String.self)
  writable(&report.gaps[0].input, as: String.self)
  writable(&report.gaps[0].container, as: String.self)
  writable(&report.gaps[0].path, as: String.self)
  writable(&report.gaps[0].reason, as: Gap.Reason.self)
  writable(&report.gaps[0].detail, as: String.self)
  readable(report.gaps[0].reason.failsRun, as: Bool.self)
}

private func useFinding(_ original: Finding) {
  var finding = original
  let texts: [WritableKeyPath<Finding, String>] = [
    \.fingerprint, \.rule, \.title, \.input, \.container, \.containerRoot, \.path, \.location, \.excerpt,
    \.backup.reason, \.protection.reason,
  ]
  let optionalTexts: [WritableKeyPath<Finding, String?>] = [\.seed, \.thirdParty, \.detail, \.accepted, \.thumbnail]
  for text in texts { finding[keyPath: text] = "" }
  for text in optionalTexts { finding[keyPath: text] = nil }
  writable(&finding.concerns, as: [Concern].self)
  writable(&finding.severity, as: Severity.self)
  writable(&finding.kind, as: Seed.Kind?.self)
  writable(&finding.state, as: Finding.State.self)
  writable(&finding.copies, as: Int.self)
  writable(&finding.otherPaths, as: [String].self)
  writable(&finding.fileSharing, as: Bool?.self)
  writable(&finding.baseline, as: Finding.Baseline?.self)
  writable(&finding.causedByTest, as: Bool?.self)
  writable(&finding.backup.status, as: BackupExposure.Status.self)
  writable(&finding.backup.basis, as: Basis.self)
  writable(&finding.protection.class, as: ProtectionClass.self)
  writable(&finding.protection.expected, as: ProtectionClass?.self)
  writable(&finding.protection.basis, as: Basis.self)
  for index in finding.trail.indices {
    writable(&finding.trail[index].format, as: String.self)
    writable(&finding.trail[index].at, as: String?.self)
  }
  finding.storedIn?.file = ""
  finding.storedIn?.offset = nil as Int?
  readable([finding.readableBy, finding.showCommand], as: [String].self)
}

private func useDetectors() {
  plainValues(Detector.self, Detector.Example.self, Detector.Category.self, Detector.Check.self, Rule.self)
  var example: Detector.Example = "ACME-\(1)"
  writable(&example.key, as: String?.self)
  writable(&example.value, as: String.self)
  var detector = Detector(
    id: "acme", summary: "An order", severity: .low, category: .secret, anchors: ["ACME-"], pattern: "ACME-[0-9]",
    keys: nil, value: nil, check: nil, examples: [example], counterexamples: [Detector.Example("key", "value")])
  precondition(detector.rule == Detector(id: "acme", summary: "An order", severity: .low).rule)
  writable(&detector.id, as: String.self)
  writable(&detector.summary, as: String.self)
  writable(&detector.severity, as: Severity.self)
  writable(&detector.category, as: Detector.Category.self)
  writable(&detector.anchors, as: [String].self)
  writable(&detector.pattern, as: String?.self)
  writable(&detector.keys, as: String?.self)
  writable(&detector.value, as: String?.self)
  writable(&detector.check, as: Detector.Check?.self)
  writable(&detector.examples, as: [Detector.Example].self)
  writable(&detector.counterexamples, as: [Detector.Example].self)

  let rules: [Rule] = [
    .storedValue, .keyBesideData, .snapshot, .keychainAlways, .keychainMigrates, .keychainPassword, .keychainLeftBehind,
  ]
  precondition(Set(rules).isSubset(of: Rule.builtIn))
  readable([rules[0].id, rules[0].summary], as: [String].self)
  readable(rules[0].severity, as: Severity?.self)
}

private func useConstants() {
  let concerns: [Concern] = [
    .backedUp, .classNone, .fileSharing, .appGroup, .outsideContainer, .signedOut, .keychain, .keychainAlways,
    .keychainMigrates, .storedPassword, .userDefaults, .httpCache, .cookie, .webStorage, .log, .keyboardCache,
    .pasteboard, .savedState, .memoryDump, .snapshot, .thirdParty, .encryptedStore, .fileName, .unsaltedHash, .remnant,
    .weakMatch,
  ]
  constants(
    concerns,
    are: "backed-up class-none file-sharing app-group outside-container signed-out keychain keychain-always "
      + "keychain-migrates stored-password user-defaults http-cache cookie web-storage log keyboard-cache pasteboard "
      + "saved-state memory-dump snapshot third-party encrypted-store file-name unsalted-hash remnant weak-match")
  let coverage: [Coverage] = [
    .wholeContainer, .classes, .backupStatus, .bundle, .groups, .detectors, .signedOut, .blankSnapshots, .keychain,
    .deviceLog, .keyboard, .pasteboard, .memory,
  ]
  constants(
    coverage,
    are: "whole-container classes backup-status bundle groups detectors signed-out blank-snapshots keychain "
      + "device-log keyboard pasteboard memory")
  let kinds: [ContainerSummary.Kind] = [.app, .group, .appExtension, .bundle, .system, .keychain, .folder, .file]
  constants(kinds, are: "app group extension bundle system keychain folder file")
  readable(Concern(rawValue: "ours"), as: Concern.self)
  readable(Coverage(rawValue: "ours"), as: Coverage.self)
  readable(ContainerSummary.Kind(rawValue: "ours"), as: ContainerSummary.Kind.self)
}

private func useFormats() {
  plainValues(ReportFormat.self)
  let formats: [ReportFormat] = [.text, .json, .sarif, .junit, .html, .markdown, .csv]
  precondition(formats.map(\.name) == ["text", "json", "sarif", "junit", "html", "markdown", "csv"])
  precondition(formats.map(\.fileExtension) == ["txt", "json", "sarif", "xml", "html", "md", "csv"])
  var options = RenderOptions()
  writable(&options.colour, as: Bool.self)
  writable(&options.seconds, as: Double?.self)
  writable(&options.failOn, as: Severity.self)
  writable(&options.allowsGaps, as: Bool.self)
}

private func useEnums(of report: Report) {
  cases(of: Seed.Kind.self, are: "password pin key card health token id email phone name address other")
  cases(of: Severity.self, are: "info low medium high critical")
  cases(of: Gap.Reason.self, are: "unreadable missing limit damaged encrypted unsupported")
  cases(of: ProtectionClass.self, are: "none completeUntilFirstUserAuthentication completeUnlessOpen complete unknown")
  cases(of: Detector.Category.self, are: "secret personal lead")
  cases(of: Detector.Check.self, are: "card iban jwt random")
  precondition(Severity.low < .high)
  precondition([Verdict.clean, .findings, .failed, .incomplete].map(\.rawValue) == [0, 1, 2, 3])
  precondition(ReportFormat.text.render(report).contains("Ledger.sqlite"))

  let finding = report.findings[0]
  switch report.verdict() {
  case .clean, .findings, .failed, .incomplete: break
  }
  switch report.checklist[0].status {
  case .fail, .pass, .notAssessed, .byHand: break
  }
  switch report.changes.first?.change {
  case nil, .created, .changed: break
  }
  switch finding.baseline {
  case nil, .new, .unchanged: break
  }
  switch finding.kind {
  case nil, .password, .pin, .key, .card, .health, .token, .id, .email, .phone, .name, .address, .other: break
  }
  switch finding.protection.class {
  case .unprotected, .completeUntilFirstUserAuthentication, .completeUnlessOpen, .complete, .unknown: break
  }
  switch Detector.builtIn[0].category {
  case .secret, .personal, .lead: break
  }
  switch Detector.builtIn[0].check {
  case nil, .card, .iban, .jwt, .random: break
  }
}
