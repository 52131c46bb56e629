import AtRestSupport

/// A folder whose pictures are app-switcher snapshots.
package enum SnapshotFolder {
  /// Only iOS writes there.
  case system
  /// `Snapshots` at the top of the input, which may be a copy of that folder or one of the app's own.
  case byNameAlone

  package init?(of store: Store?) {
    guard let folder = store?.path.withBytes(Self.folder) else { return nil }
    self = folder
  }

  private static func folder(of path: Bytes) -> SnapshotFolder? {
    if path.starts(with: "sceneID") { return .system }
    guard path.firstIndex(of: Bytes("Snapshots/")) != nil else { return nil }
    let folders: [StaticString] = ["Caches/Snapshots/", "SplashBoard/Snapshots/", "Snapshots/sceneID"]
    for folder in folders {
      if let start = path.firstIndex(of: Bytes(folder)), start == 0 || path[start - 1] == "/" { return .system }
    }
    return path.starts(with: "Snapshots/") ? .byNameAlone : nil
  }
}
