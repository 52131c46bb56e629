import AtRestFormats
import AtRestModel
import AtRestSources

/// Says whether a place in a container is backed up, and what is known of its protection class.
struct ExposureJudge {
  let container: Container
  let listing: Listing

  private var isContainer: Bool { container.kind != .folder && container.kind != .file }

  /// What the tester should know about the answers for this container.
  var notes: [String] {
    let classes =
      "Protection classes: a copied file has lost its class. The default is "
      + "completeUntilFirstUserAuthentication; on the device, objection's ls shows each file's."
    let backups =
      isContainer
      ? "Backup status goes by path: a copy does not show whether the app excluded a file from backups."
      : "Backup status is unknown for files outside a container; scan the folder that holds Documents and Library."
    return [classes, backups]
  }

  func backup(of path: String, isRemnant: Bool = false) -> BackupExposure {
    guard isContainer, container.kind != .system else {
      return BackupExposure(.unknown, .inferred, "the file is not in an app's container, so no path rule applies")
    }
    if let reason = BackupPathRules.exclusion(of: path, in: container.kind) {
      return BackupExposure(.excluded, .inferred, reason)
    }
    if isRemnant && isSQLite(path) {
      return BackupExposure(
        .unknown, .inferred, "the database is backed up, but a backup may compact it and so drop what was deleted")
    }
    return BackupExposure(.included, .inferred, "eligible by its path; an exclusion flag would not show in a copy")
  }

  func protection(of path: String) -> ProtectionExposure {
    ProtectionExposure(
      .unknown, expected: .completeUntilFirstUserAuthentication, .inferred,
      "a copied file has lost its class; this is the default for apps")
  }

  /// The backup daemon goes by the signature too, so it does not compact an encrypted database.
  private func isSQLite(_ path: String) -> Bool {
    guard let head = try? listing.files[path]?.head(16) else { return false }
    return withExtendedLifetime(head) { head.bytes.starts(with: "SQLite format 3") }
  }
}
