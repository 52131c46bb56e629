import AtRestReading

/// A Finder or iTunes backup with its `Manifest.db`, or laid out as `domain/path`.
struct BackupSource: FolderSource {
  func open(_ folder: InputFolder, options: InputOptions) throws -> OpenedFolder? {
    try Backup(folder.node, children: folder.children, path: folder.path, options: options).map {
      OpenedFolder(containers: $0.containers(), remainder: [], notes: [Backup.note])
    }
  }
}

/// A backup from iOS 9 or older.
struct OldBackupSource: FolderSource {
  func open(_ folder: InputFolder, options: InputOptions) throws -> OpenedFolder? {
    guard folder.children["Manifest.mbdb"] != nil, folder.children["Manifest.db"] == nil else { return nil }
    guard BackupFolder(folder.children).isEncrypted != true else {
      throw ReadError(.unsupported, "an encrypted backup from iOS 9 or older (Manifest.mbdb), which is not supported")
    }
    let node = folder.node
    let note =
      "This backup is from iOS 9 or older (Manifest.mbdb). It was searched as loose files, so their real paths, "
      + "apps and classes are not known."
    return OpenedFolder(
      containers: [Container(id: node.name, kind: .folder, root: folder.path, origin: .backup) { _ in node }],
      remainder: [], notes: [note, Backup.note])
  }
}

/// A backup without its `Manifest.db`. As a plain folder, its ciphertext would be searched and found clean.
struct BrokenBackupSource: FolderSource {
  func open(_ folder: InputFolder, options: InputOptions) throws -> OpenedFolder? {
    let backup = BackupFolder(folder.children)
    // Caches name their files by hash too, so something else has to say that this is a backup.
    guard backup.hasDescription || (folder.isAlone && backup.hasOnlyHashedFolders), backup.hasContent else {
      return nil
    }
    guard backup.isEncrypted != true else {
      throw ReadError(.missing, "an encrypted backup without its Manifest.db, which holds the keys of its files")
    }
    let problem =
      backup.isEncrypted == nil
      ? ReadError(.unreadable, "a backup without its manifests, whose files may be encrypted or absent; back up again")
      : backup.interruption
    return OpenedFolder(
      containers: [], remainder: folder.children, notes: [Backup.note],
      problems: problem.map { [(folder.path, $0)] } ?? [])
  }
}
