import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// Who can read a place.
struct Exposure: Hashable, Sendable {
  var backup: BackupExposure
  let protection: ProtectionExposure
  let fileSharing: Bool?

  /// Higher where more people can read the value.
  var rank: Int {
    let certain = [backup.status == .included, fileSharing == true, protection.class == .unprotected].count { $0 }
    let readers = 2 * certain + (backup.status == .unknown ? 1 : 0)
    return readers * ProtectionClass.allCases.count - protection.strength
  }
}

/// Says whether a place in a container is backed up, and what is known of its protection class.
struct ExposureJudge {
  let container: Container
  let evidence: JoinedEvidence
  /// An excluded file is not opened.
  var isExcluded: @Sendable (String) -> Bool = { _ in false }

  /// What the tester should know about the answers for this container.
  func notes(given exposures: Set<Exposure>) -> [String] {
    guard container.belongsToApp, container.kind != .bundle else { return [] }
    let sample = evidence.listing.files.entries.prefix(200).map { evidence.facts(of: $0.path) }
    var notes: [String] = []
    if sample.contains(where: { $0.protection != nil }) {
      if exposures.contains(where: { $0.protection.class == .unknown }) {
        notes.append(
          "The class of files that the evidence lacks, such as caches (--evidence with a listing from the device).")
      }
    } else if !sample.isEmpty {
      notes.append(
        "Protection classes: a copied file has lost its class (--evidence BACKUP, or a listing from the device).")
    }
    if container.origin == .copy, evidence.isInBackup("") == nil, !sample.contains(where: \.showsFlags) {
      notes.append("Backup status goes by path: a copy may not show that the app excluded a file (--evidence BACKUP).")
    }
    return notes
  }

  /// `physicalPath` is the file of the store that holds the value, where that is a sidecar.
  func exposure(of path: String, physicalPath: String? = nil) -> Exposure {
    exposure(ofCapture: path) ?? exposure(onDevice: path, physicalPath: physicalPath)
  }

  /// Nil unless the tester captured the file. Finding out reads the file's start.
  func exposure(ofCapture path: String) -> Exposure? {
    captured(in: path).map { subject in
      Exposure(
        backup: BackupExposure(.excluded, .inferred, "it appears to be a capture of \(subject), which no backup holds"),
        protection: ProtectionExposure(.unknown, .inferred, "a capture has no class on the device"), fileSharing: nil)
    }
  }

  func exposure(onDevice path: String, physicalPath: String?, isRemnant: Bool = false) -> Exposure {
    Exposure(
      backup: backup(of: path, isRemnant: isRemnant),
      protection: protection(of: [physicalPath ?? path, path].withoutRepeats),
      fileSharing: evidence.bundle.map { $0.sharesDocuments && path.hasPrefix("Documents/") })
  }

  /// What a file was captured from, if the tester made it and it was never on the device.
  private func captured(in path: String) -> String? {
    guard container.kind.isLoose, container.origin == .copy, evidence.facts(of: path).protection == nil,
      evidence.isInBackup(path) != true
    else { return nil }
    var place = PlaceFacts(containerKind: container.kind, path: path)
    place.add(StoreResult(path: path, hits: .init()), entry: isExcluded(path) ? nil : evidence.listing.files[path])
    if place.has(.deviceLog) { return "the device's log" }
    return place.has(.memoryDump) ? "the app's memory" : nil
  }

  private func backup(of path: String, isRemnant: Bool) -> BackupExposure {
    switch container.origin {
    case .backup: return BackupExposure(.included, .recorded, "it is in this backup")
    case .backupExport: return BackupExposure(.included, .inferred, "this export is made from a backup")
    case .copy: break
    }
    let verdict = backup(ofCopied: path)
    guard verdict.status == .included, isRemnant, isSQLite(path) else { return verdict }
    return BackupExposure(
      .unknown, .inferred, "the database is backed up, but a backup may compact it and so drop what was deleted")
  }

  private func backup(ofCopied path: String) -> BackupExposure {
    let isInBackup = evidence.isInBackup(path)
    if isInBackup == true { return BackupExposure(.included, .recorded, "the backup given as evidence holds it") }
    if container.belongsToApp, let reason = BackupPathRules.exclusion(of: path, in: container.kind) {
      return BackupExposure(.excluded, .inferred, reason)
    }
    // A flag on a folder covers everything below it.
    let lineage = path.lineage.map { ($0, evidence.facts(of: $0)) }
    func holder(of flag: FileFacts.BackupFlag) -> String? {
      lineage.first { $0.1.flags.contains(flag) }.map { $0.0 == path ? "it" : $0.0.isEmpty ? "the container" : $0.0 }
    }
    if let holder = holder(of: .excluded) {
      guard holder.contains("WebsiteData/Default/") else {
        return BackupExposure(.excluded, .recorded, "\(holder) is flagged as excluded from backups")
      }
      return BackupExposure(
        .unknown, .recorded, "temporarily excluded: WebKit lifts a new site's flag once it is used again after 24 hours"
      )
    }
    guard container.belongsToApp else {
      return BackupExposure(.unknown, .inferred, "it is not in an app's container, so no path rule applies")
    }
    if let holder = holder(of: .legacy) {
      return BackupExposure(.unknown, .recorded, "\(holder) has only iOS 5's exclusion flag, which may not be honoured")
    }
    if holder(of: .excludedUnlessEncrypted) != nil {
      return BackupExposure(.included, .inferred, "flagged to be left out of unencrypted backups only")
    }
    if isInBackup == false {
      return BackupExposure(
        .unknown, .inferred, "eligible by its path, but not in the backup given: excluded by a flag, or made later")
    }
    let flags = lineage[0].1.showsFlags ? "no exclusion flag is set" : "an exclusion flag would not show in a copy"
    return BackupExposure(.included, .inferred, "eligible by its path; \(flags)")
  }

  private func protection(of paths: [String]) -> ProtectionExposure {
    if let recorded = paths.lazy.compactMap({ evidence.facts(of: $0).protection }).first {
      return ProtectionExposure(recorded, .recorded, "the input or its evidence gives the class on the device")
    }
    guard container.kind != .bundle else {
      return ProtectionExposure(.unknown, .inferred, "the app bundle is public, so its class protects nothing")
    }
    let stated = evidence.bundle?.defaultProtection
    let source = stated == nil ? "the default for apps" : "the default in the app's entitlements"
    return ProtectionExposure(
      .unknown, expected: stated ?? .completeUntilFirstUserAuthentication, .inferred,
      "nothing records this file's class; the expected one is \(source)")
  }

  /// The backup daemon goes by the signature too, so it does not compact an encrypted database.
  private func isSQLite(_ path: String) -> Bool { (try? evidence.listing.files[path]?.isSQLite()) == true }
}
