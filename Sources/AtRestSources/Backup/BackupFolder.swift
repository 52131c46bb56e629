import AtRestReading

/// What the top of a backup's folder shows, without its `Manifest.db`.
struct BackupFolder {
  private let children: [Node]

  init(_ children: [Node]) {
    self.children = children
  }

  /// Whether a node is named as a hashed file, or as a folder of them.
  static func isHashed(_ node: Node) -> Bool {
    node.name.utf8.count == (node.isFolder ? 2 : 40) && node.name.utf8.allSatisfy(\.isHexDigit)
  }

  /// Nil if nothing says.
  var isEncrypted: Bool? { children["Manifest.plist"]?.propertyList?.bool("IsEncrypted") }

  var hasDescription: Bool {
    isEncrypted != nil || state != nil || children["Info.plist"]?.propertyList?.string("Target Identifier") != nil
  }

  var hasContent: Bool { children.contains(where: Self.isHashed) || hasPendingFiles }

  var hasOnlyHashedFolders: Bool {
    let shown = children.filter { !$0.name.hasPrefix(".") }
    return shown.allSatisfy { $0.isFolder && Self.isHashed($0) } && shown.contains(where: Self.holdsHashedFiles)
  }

  /// Why the backup may lack files, if it did not finish.
  var interruption: ReadError? {
    guard hasPendingFiles || (state ?? "finished") != "finished" else { return nil }
    return ReadError(.missing, "the backup did not finish, so files may be absent or out of date; back up again")
  }

  private var state: String? { children["Status.plist"]?.propertyList?.string("SnapshotState") }

  /// A backup in progress keeps its new files here.
  private var hasPendingFiles: Bool {
    ((try? children["Snapshot"]?.children()) ?? []).contains {
      ($0.entry != nil && !$0.name.hasPrefix(".")) || Self.holdsHashedFiles($0)
    }
  }

  private static func holdsHashedFiles(_ folder: Node) -> Bool {
    ((try? folder.children()) ?? []).contains { $0.entry != nil && isHashed($0) }
  }
}
