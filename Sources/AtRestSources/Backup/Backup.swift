import AtRestFormats
import AtRestModel
import AtRestSupport
import Synchronization

/// A Finder or iTunes backup, as one container for each domain. Files are read in place under their hashed names.
final class Backup: Sendable {
  static let note =
    "A backup never holds Library/Caches, tmp, or what the app excluded from backups, and may drop deleted rows. "
    + "URL caches, logs and snapshots are not cleared by this result; audit a copy of the container too."

  private static let keychainFile = (domain: "KeychainDomain", path: "keychain-backup.plist")

  private let children: [Node]
  private let path: String
  private let manifest: BackupManifest?
  /// Nil unless the files are ciphertext.
  private let fileKeys: ClassKeys?
  /// Also there for a backup that another tool decrypted, if its password is known: its keychain items are still sealed.
  private let keychainKeys: ClassKeys?
  private let manifestEntry: Entry?
  /// By the name of a folder of hashed files, or "" for the top.
  private let contentFolders = Mutex([String: [String: Entry]]())

  /// Nil if the folder is no backup. Throws if it is one that cannot be opened.
  init?(_ children: [Node], path: String, options: InputOptions) throws {
    let index = children["Manifest.db"]?.entry
    let hasCompanion = children.contains {
      $0.name == "Manifest.plist" || $0.name == "Status.plist" || Self.isContent($0)
    }
    let isLayout = BackupDomain.isLayout(children)
    guard (index != nil && hasCompanion) || isLayout else {
      // As a plain folder, its ciphertext would be searched and found clean.
      if children.contains(where: Self.isContent), children["Manifest.plist"]?.propertyList?.bool("IsEncrypted") == true
      {
        throw ReadError(.missing, "an encrypted backup without its Manifest.db, which holds the keys of its files")
      }
      return nil
    }
    self.children = children
    self.path = path
    let description = children["Manifest.plist"]?.propertyList
    let keybag = description?.data("BackupKeyBag")
    func unlock() throws -> ClassKeys? { try keybag.map { try options.unlocker.keys(of: $0.withBytes(Keybag.init)) } }

    let manifestKey = description?.data("ManifestKey")
    if var index, try !index.isSQLite() {
      guard let manifestKey, let keys = try unlock() else {
        throw ReadError.damaged(
          "Manifest.db is damaged or encrypted, and there is no Manifest.plist with the keys for a password to open")
      }
      guard let key = keys.fileKey(from: manifestKey) else {
        throw ReadError.damaged("Manifest.db's key does not unwrap")
      }
      index.open = { [open = index.open] in try open().decrypted(with: key) {} }
      (fileKeys, keychainKeys, manifestEntry) = (keys, keys, index)
    } else {
      let claimsEncryption = keybag != nil && description?.bool("IsEncrypted") == true
      guard !claimsEncryption || manifestKey != nil || isLayout else {
        throw ReadError(.unsupported, "an encrypted backup from iOS 10.0 or 10.1, which is not supported")
      }
      (fileKeys, manifestEntry) = (nil, index)
      keychainKeys = claimsEncryption && options.unlocker.hasPassword ? try unlock() : nil
    }
    let sidecars = fileKeys == nil ? children.filter { $0.name.hasPrefix("Manifest.db-") }.compactMap(\.entry) : []
    do {
      manifest = try manifestEntry.flatMap { entry in
        try FileSet([entry] + sidecars).store(at: entry.path).map { try BackupManifest($0, limits: options.limits) }
      }
    } catch {
      throw ReadError.damaged("Manifest.db cannot be read: \(ReadError(error))")
    }
  }

  private static func isContent(_ node: Node) -> Bool {
    node.name.utf8.count == (node.isFolder ? 2 : 40) && node.name.utf8.allSatisfy(\.isHexDigit)
  }

  var notes: [String] {
    let state = children["Status.plist"]?.propertyList?.string("SnapshotState")
    return [Self.note]
      + (state == nil || state == "finished" ? [] : ["The backup did not finish, so files may be absent."])
  }

  /// The domains, the keychain's items, and last the backup's own files.
  func containers(named name: String) -> [Container] {
    let folders = children.filter { $0.isFolder && BackupDomain.isName($0.name) }.map(\.name)
    let domains = Set((manifest?.domains ?? []) + folders).sorted()
    let containers = domains.map { domain in
      let identity = BackupDomain(domain)
      return Container(id: identity.id, kind: identity.kind, root: path.appendingPath(domain), origin: .backup) { log in
        try self.tree(of: domain, log: log)
      }
    }
    let ownFiles = Container(id: name, kind: .folder, root: path) { log in try self.ownFiles(domains: domains, log: log)
    }
    return containers + keychain(in: containers) + [ownFiles]
  }

  private func tree(of domain: String, log: ListingLog) throws -> Node {
    let tree = MemoryTree()
    let laidOut = children[domain].map { Listing($0) }
    var unlisted = Set(laidOut?.files.entries.map(\.path) ?? [])
    for row in try manifest?.rows(in: domain) ?? [] {
      let stored = try content(withID: row.fileID) ?? laidOut?.files[row.path]
      unlisted.remove(row.path)
      let kind: Node.Kind =
        if stored != nil || row.flags == 1 {
          .file(entry(for: row, stored: stored, log: log))
        } else {
          row.flags == 2 ? .folder { [] } : .other
        }
      tree.add(
        Node(name: "", kind: kind) { [protection = row.protection] in FileFacts(protection: protection) }, at: row.path)
    }
    for entry in laidOut?.files.entries ?? [] where unlisted.contains(entry.path) { tree.add(entry) }
    for problem in laidOut?.problems ?? [] { log.add(problem.error, at: problem.path) }
    return tree.root(named: domain)
  }

  private func entry(for row: BackupManifest.Row, stored: Entry?, log: ListingLog) -> Entry {
    guard var entry = stored else {
      if row.size == 0 { return Entry(path: row.path, bytes: []) }
      return Entry(path: row.path, size: 0) {
        throw ReadError(.missing, "the manifest lists it, but its file is not there")
      }
    }
    let padding = fileKeys == nil ? 0...0 : 0...AES.blockSize
    if let size = row.size, !padding.contains(entry.size &- size) {
      log.note("The manifest has the wrong size for some files, as is usual for databases. Each was read whole.")
    }
    guard let fileKeys, entry.size > 0 else { return entry }
    entry.open = { [open = entry.open, wrapped = row.wrappedKey, path = row.path] in
      // Not `encrypted`: with the right password every file should open, so this must not pass as a clean result.
      guard let key = wrapped.flatMap(fileKeys.fileKey) else { throw ReadError(.unreadable, "its key does not unwrap") }
      return try open().decrypted(with: key) {
        log.add(.damaged("its padding is invalid after decryption, so it may be cut short"), at: path)
      }
    }
    return entry
  }

  /// Only names that a folder's listing gave are opened, so an id cannot lead anywhere else.
  private func content(withID id: String) throws -> Entry? {
    try [String(id.prefix(2)), ""].lazy.compactMap { try self.contentFolder($0)[id] }.first
  }

  private func contentFolder(_ name: String) throws -> [String: Entry] {
    if let known = contentFolders.withLock({ $0[name] }) { return known }
    let nodes = name.isEmpty ? children : try children[name]?.children() ?? []
    let entries = nodes.filter(Self.isContent).compactMap { node in node.entry.map { (node.name, $0) } }
    let byID = Dictionary(entries) { first, _ in first }
    contentFolders.withLock { $0[name] = byID }
    return byID
  }

  /// The manifest, the property lists, and any content that no row accounts for.
  private func ownFiles(domains: [String], log: ListingLog) throws -> Node {
    if let damage = manifest?.damage {
      log.add(ReadError(.unreadable, "some of its rows are lost: \(damage)"), at: "Manifest.db")
    }
    if let count = manifest?.unusableRows, count > 0 {
      log.add(.damaged("rows without a domain or a path: \(count)"), at: "Manifest.db")
    }
    let listed = (try? manifest?.fileIDs()) ?? []
    let rest = try children.filter { !domains.contains($0.name) && !listed.contains($0.name) }.map { node in
      if node.name == "Manifest.db", let manifestEntry { return Node(name: node.name, kind: .file(manifestEntry)) }
      guard node.isFolder, Self.isContent(node) else { return node }
      let strays = try node.children().filter { !listed.contains($0.name) }
      for stray in strays where fileKeys != nil && Self.isContent(stray) {
        log.add(ReadError(.encrypted, "the manifest has no key for it"), at: "\(node.name)/\(stray.name)")
      }
      return .folder(named: node.name, strays)
    }
    return .folder(named: "", rest)
  }

  private func keychain(in containers: [Container]) -> [Container] {
    let (domain, file) = Self.keychainFile
    guard let container = containers.first(where: { $0.id == domain }), let entry = container.list().files[file],
      let bytes = try? entry.load()
    else { return [] }  // If the file cannot be read, its domain's audit says so.
    defer { withExtendedLifetime(bytes) {} }
    do {
      let dump = try KeychainDump(backupFile: bytes.bytes) { keychainKeys?.byNumber[$0] }
      return dump.containers(path: file, root: container.root, origin: .backup)
    } catch {
      return [.keychain(lacking: [ReadError(error)], path: file, root: container.root)]
    }
  }
}
