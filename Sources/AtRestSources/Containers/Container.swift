import AtRestModel
import AtRestReading
import AtRestSupport

/// An app's data container, a group's, an extension's, an app's keychain items, or files that are in no container.
package struct Container: Sendable {
  /// How its files got here, which decides what they prove about backups.
  package enum Origin: Sendable {
    case copy
    case backup
    /// Taken out of a backup by a tool that keeps none of its records.
    case backupExport
  }

  /// How release 0.1.0 saw a container, which is what its fingerprints hold.
  package struct Former: Sendable {
    /// Empty if it was anonymous, or no container at all.
    package let id: String
    /// What stood before its paths, if its files were loose ones.
    package var folder = ""
  }

  enum Content: Sendable {
    case files(@Sendable (ListingLog) throws -> Node)
    case keychain(KeychainGroup)
  }

  package let id: String
  package let kind: ContainerSummary.Kind
  /// Where it is in the input.
  package let root: String
  package let origin: Origin
  /// Whether `id` is only the folder's name.
  package var isAnonymous = false
  /// Nil if release 0.1.0 had the same id and paths for it.
  package var former: Former?
  /// Whether it carries the gaps of a damaged archive or backup, which may have lost files of any container.
  package var standsForDamagedInput = false
  /// Whether a case has it as evidence, and not as what the app wrote. It is searched for seeds only, and for no
  /// control value.
  package var isEvidence = false
  /// For a container that holds the installed app.
  var bundleFolder: Node?
  /// What the backup or the export that it is in says of its app.
  var appLabel: @Sendable () -> AppLabel? = { nil }
  var content: Content

  package var keychain: KeychainGroup? {
    if case .keychain(let group) = content { group } else { nil }
  }

  /// Walks it. Nothing is kept between calls, so only the containers being audited take memory.
  package func list() -> Listing {
    let log = ListingLog()
    switch content {
    case .files(let tree):
      do {
        return Listing(try tree(log), log: log)
      } catch {
        log.add(ReadError(.unreadable, ReadError(error).description), at: ".")
      }
    case .keychain(let group):
      group.report(to: log)
    }
    return Listing(.folder(named: id, []), log: log)
  }

  /// Makes a gap of something that was lost before its files got here.
  mutating func add(_ error: ReadError, at path: String) {
    guard case .files(let tree) = content else { return }
    content = .files { log in
      log.add(error, at: path)
      return try tree(log)
    }
  }

  /// Whether the path rules for backups apply to it.
  package var belongsToApp: Bool { [.app, .group, .appExtension, .bundle].contains(kind) }
}

extension [Container] {
  /// Makes gaps of some paths from the input's root. One more container, called `name`, carries those that are in none.
  mutating func add(_ problems: [SourceProblem], orElseIn name: String) {
    var elsewhere: [SourceProblem] = []
    for (path, error) in problems {
      guard let index = firstIndex(where: { $0.belongsToApp && path.lineage.contains($0.root) }) else {
        elsewhere.append((path, error))
        continue
      }
      let inner = path.relativePath(from: self[index].root)
      self[index].add(error, at: inner.isEmpty ? "." : inner)
    }
    guard !elsewhere.isEmpty else { return }
    var lost = Container(id: name, kind: .folder, root: "") { _ in .folder(named: "", []) }
    for (path, error) in elsewhere { lost.add(error, at: path) }
    lost.isAnonymous = true
    lost.standsForDamagedInput = true
    append(lost)
  }
}

extension Container {
  init(
    id: String, kind: ContainerSummary.Kind, root: String, origin: Origin = .copy,
    tree: @escaping @Sendable (ListingLog) throws -> Node
  ) {
    self.init(id: id, kind: kind, root: root, origin: origin, content: .files(tree))
  }
}
