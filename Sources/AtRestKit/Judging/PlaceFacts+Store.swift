import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSupport

extension PlaceFacts {
  /// What a file's path and its container say.
  init(of path: String, in target: AuditTarget) {
    let container = target.container
    // A backup's domain stands for a folder, and a single file's folder says as much as its name.
    let telling = container.belongsToApp ? path : target.inputName.appendingPath(container.root).appendingPath(path)
    self.init(containerKind: container.kind, path: container.kind == .keychain ? "" : telling)
    isOutsideApp = target.isOutsideApp
  }

  /// Adds what the search of a store learnt about it, and what the start of its file shows.
  mutating func add(_ result: StoreResult, entry: @autoclosure () -> Entry?) {
    traits = result.summary.format?.traits ?? []
    if result.summary.snapshot != nil {
      content = .snapshot
    } else if let start = result.start ?? entry().flatMap(FileStart.init(of:)) {
      content = start.content
      if start.isText { traits.insert(.text) }
    }
  }

  mutating func add(_ exposure: Exposure) {
    isBackedUp = exposure.backup.status == .included
    hasClassNone = exposure.protection.class == .unprotected
    isShared = exposure.fileSharing == true
  }

  mutating func add(_ sighting: Sighting) {
    key = sighting.opening?.source
    isWeak = sighting.isWeak
    isDeleted = sighting.isDeleted
    isDigest = sighting.isDigest && !sighting.isVerifier
    isVerifier = sighting.isVerifier
    isInFileName = sighting.trail.first == .fileName
    isInHTTPExchange = sighting.trail.contains { $0.role == .url }
  }
}
