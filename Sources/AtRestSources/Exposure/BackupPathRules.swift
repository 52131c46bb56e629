import AtRestModel
import AtRestReading
import AtRestSupport

/// Which paths of a container the backup daemon takes, going by the path alone.
package enum BackupPathRules {
  /// In an app's or an extension's container, only these are walked. A group's is walked whole.
  private static let walkedFolders: Set = ["Documents", "Library", "GeoJSON"]

  /// Exact paths from the root: `Documents/Caches` is backed up.
  private static let skippedFolders = [
    "Library/Caches", "Library/SplashBoard", "Library/Saved Application State", "Library/SyncedPreferences",
    "SystemData/com.apple.AuthenticationServices", "SystemData/com.apple.chrono",
  ].map(\.pathParts)

  private static let longestPath = 997

  /// Why a path is never backed up, or nil if it is eligible.
  package static func exclusion(of path: String, in kind: ContainerSummary.Kind) -> String? {
    if kind == .bundle { return "the app bundle is never backed up" }
    let parts = path.pathParts
    guard let top = parts.first, let name = parts.last else { return nil }
    if let folder = skippedFolders.first(where: { $0[0] == top && parts.starts(with: $0) }) {
      return "\(folder.joined(separator: "/")) is never backed up"
    }
    if path == ContainerIdentity.metadataName { return "a container's metadata is never backed up" }
    if kind != .group && !walkedFolders.contains(top) {
      return ["tmp", "SystemData", "StoreKit"].contains(top)
        ? "\(top) is never backed up" : "only Documents and Library are backed up"
    }
    let isTemporary =
      (name.withBytes { $0.has(anyOf: [".plist."]) } && name.dropLast(7).hasSuffix(".plist."))
      || name.hasPrefix(".dat.nosync")
      || (name.hasSuffix(".dat") && path.contains("binarycookies_tmp"))
    if isTemporary { return "backups skip temporary files with such a name" }
    return path.utf8.count > longestPath ? "backups skip paths this long" : nil
  }
}
