import AtRestFormats
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport
import Foundation

/// Every file of an input, with what is known about it.
package struct Inventory: Sendable {
  package struct File: Sendable {
    package let path: String
    package let size: Int
    package let format: String
    package let looksEncrypted: Bool
    package let modified: Date?
    package let sha256: String?
    package let backup: BackupExposure
    package let protection: ProtectionExposure
  }

  package private(set) var containers: [(summary: ContainerSummary, files: [File])] = []
  /// What could not be read, as messages.
  package private(set) var problems: [String] = []

  /// Lists the first input of an audit, with its evidence and its choice of apps. `path` picks a part of it.
  package init(of audit: Audit, path: String? = nil, hashing: Bool) throws {
    let (scope, input) = (try AuditScope(audit), audit.inputs[0])
    let targets = try scope.targets(in: input).filter { ![.keychain, .remainder].contains($0.container.kind) }
    func items(in target: AuditTarget, listing: Listing) -> [InputItem] {
      InputItem.all(in: target, listing: listing, input: input)
    }
    let isChosen = try path.map { path in
      try PathChoice(path, among: targets.flatMap { items(in: $0, listing: $0.container.list()) }, input: input).covers
    }
    for target in targets {
      let (container, evidence) = (target.container, scope.evidence(for: target))
      let chosen = items(in: target, listing: evidence.listing).filter { isChosen?($0.fullPath) ?? true }
      guard !chosen.isEmpty else { continue }
      let paths = Set(chosen.map(\.path))
      for (path, error) in evidence.listing.problems where isChosen == nil || path == "." || paths.contains(path) {
        problems.append("\(container.root.appendingPath(path)): \(error)")
      }
      let judge = ExposureJudge(container: container, evidence: evidence)
      // On a thread with the large stack that readers need.
      let files = try WorkerPool.run(jobs: 1) { _ in chosen.compactMap { file($0, judge: judge, hashing: hashing) } }
      let summary = ContainerSummary(
        id: container.id, input: target.inputName, root: container.root, kind: container.kind, files: files.count,
        bytes: files.reduce(0) { min($0 + min($1.size, 1 << 50), 1 << 50) })
      containers.append((summary, files.sorted { $0.path < $1.path }))
    }
    if let mismatch = scope.unusedEvidence.first { throw AuditError(mismatch) }
  }

  /// Drops the other files, and the containers that are left without any.
  package mutating func keepFiles(where isWanted: (File) -> Bool) {
    containers = containers.map { ($0.summary, $0.files.filter(isWanted)) }.filter { !$0.1.isEmpty }
  }

  private mutating func file(_ item: InputItem, judge: ExposureJudge, hashing: Bool) -> File? {
    guard let store = item.store, let entry = item.entry else { return nil }
    var kind = FileKind(name: "sidecar")
    var hash: String?
    do {
      if !item.isSidecar { kind = try FileKind(of: store) }
      if hashing { hash = try entry.sha256() }
    } catch {
      kind = FileKind(name: ReadError(error).reason.rawValue)
      problems.append("\(item.fullPath): \(ReadError(error))")
    }
    let exposure = judge.exposure(of: store.path, physicalPath: entry.path)
    return File(
      path: entry.path, size: entry.size, format: kind.name, looksEncrypted: kind.looksEncrypted,
      modified: entry.modified.flatMap { Date(plausible: Double($0)) }, sha256: hash, backup: exposure.backup,
      protection: exposure.protection)
  }
}

extension Date {
  /// From seconds since 1970. Nil for zero, which means none, and for what no calendar can show.
  init?(plausible seconds: Double) {
    guard seconds > 0, seconds < 2e11 else { return nil }
    self.init(timeIntervalSince1970: seconds)
  }

  /// As in `2026-01-12 09:41`, in UTC.
  package var toTheMinute: String { String(ISO8601Format().prefix(16)).replacing("T", with: " ") }
}
