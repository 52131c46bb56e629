import AtRestFormats
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// Every file of an input, with what is known about it.
package struct Inventory: Sendable {
  package struct File: Sendable {
    package let path: String
    package let size: Int
    package let format: String
    package let sha256: String?
    package let backup: BackupExposure
    package let protection: ProtectionExposure
  }

  package private(set) var containers: [(summary: ContainerSummary, files: [File])] = []
  /// What could not be read, as messages.
  package private(set) var problems: [String] = []

  /// Lists the first input of an audit, with its evidence and its choice of apps.
  package init(of audit: Audit, hashing: Bool) throws {
    let scope = try AuditScope(audit)
    for target in try scope.targets(in: audit.inputs[0]) where ![.keychain, .remainder].contains(target.container.kind)
    {
      let (container, evidence) = (target.container, scope.evidence(for: target))
      let listing = evidence.listing
      let judge = ExposureJudge(container: container, evidence: evidence)
      problems += listing.problems.map { "\(container.root.appendingPath($0.path)): \($0.error)" }
      var files: [File] = []
      for store in listing.files.stores() {
        for entry in store.entries {
          var (format, hash) = ("", String?.none)
          do {
            format = entry.path == store.path ? try FormatRegistry.standard.formatName(of: store) : "sidecar"
            if hashing { hash = try entry.sha256() }
          } catch {
            format = ReadError(error).reason.rawValue
            problems.append("\(container.root.appendingPath(entry.path)): \(ReadError(error))")
          }
          let exposure = judge.exposure(of: store.path, physicalPath: entry.path)
          files.append(
            File(
              path: entry.path, size: entry.size, format: format, sha256: hash, backup: exposure.backup,
              protection: exposure.protection))
        }
      }
      let summary = ContainerSummary(
        id: container.id, input: target.inputName, root: container.root, kind: container.kind, files: files.count,
        bytes: listing.byteCount)
      containers.append((summary, files.sorted { $0.path < $1.path }))
    }
    if let mismatch = scope.unusedEvidence.first { throw AuditError(mismatch) }
  }

  /// Drops the other files, and the containers that are left without any.
  package mutating func keepFiles(where isWanted: (File) -> Bool) {
    containers = containers.map { ($0.summary, $0.files.filter(isWanted)) }.filter { !$0.1.isEmpty }
  }
}
