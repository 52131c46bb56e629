import AtRestModel
import AtRestReading
import AtRestSupport

/// All that the input and the evidence record about the files of one container.
package struct JoinedEvidence: Sendable {
  package let listing: Listing
  /// The app's bundle, for an app's own container.
  package let bundle: AppBundle?
  /// The container's domain in each backup that was given.
  private var backups: [Listing] = []
  /// The container itself, and those domains.
  private var copies: [Container]
  private var listed: [String: FileFacts] = [:]
  /// Each finding asks about its file and every folder above it, and each answer may take a system call.
  private let recentFacts = Locked(Memo<FileFacts>())

  /// `isAlone` says that the input has no other container of this kind, so evidence that names none must mean this one.
  package init(container: Container, listing: Listing, isAlone: Bool, evidence: [Evidence], bundles: BundleIndex) {
    self.listing = listing
    copies = [container]
    let kind = container.kind == .folder && isAlone ? .app : container.kind
    /// An unnamed copy is matched with evidence about one app only.
    func pick(_ candidates: [Container]) -> Container? {
      candidates.first { $0.id == container.id }
        ?? (container.isAnonymous && isAlone && candidates.count == 1 ? candidates.first : nil)
    }
    var bundleID = container.id
    for source in evidence {
      if kind == .app, let bundle = pick(source.containers.filter { $0.bundleFolder != nil }) {
        bundleID = bundle.id
        source.noteMatch()
      }
      if let domain = pick(source.containers.filter { $0.origin == .backup && $0.kind == kind }),
        case let backup = domain.list(), backup.files.entries.contains(where: { listing.files[$0.path] != nil })
      {
        copies.append(domain)
        backups.append(backup)
        source.noteMatch()
      }
      for record in source.records where record.isAbout(container, kind: kind, isAlone: isAlone) {
        listed[record.path, default: FileFacts()].merge(record.facts)
        if listing.files[record.path] != nil || !record.facts.flags.isEmpty && listing.otherPaths.contains(record.path)
        {
          source.noteMatch()
        }
      }
    }
    bundle = kind == .app ? bundles[bundleID] : nil
  }

  /// A bundle comes first, since the App Store's name for an app is often longer than the one under its icon.
  package var appLabel: AppLabel {
    let own = copies[0].bundleFolder?.descendant("Info.plist")?.propertyList.map(AppLabel.init(info:))
    let recorded = copies.map { $0.kind == .app ? $0.appLabel() : nil }
    return AppLabel(firstOf: [own, bundle?.label] + recorded)
  }

  package func facts(of path: String) -> FileFacts {
    recentFacts.withLock { $0.value(for: path) { readFacts(of: path) } }
  }

  private func readFacts(of path: String) -> FileFacts {
    var facts = listing.facts(of: path)
    if let record = listed[path] { facts.merge(record) }
    for backup in backups { facts.merge(backup.facts(of: path)) }
    return facts
  }

  /// Whether a backup that was given as evidence has this file or folder. Nil without one.
  package func isInBackup(_ path: String) -> Bool? {
    backups.isEmpty ? nil : backups.contains { $0.files[path] != nil || $0.otherPaths.contains(path) }
  }
}

extension DeviceListing.Record {
  fileprivate func isAbout(_ container: Container, kind: ContainerSummary.Kind, isAlone: Bool) -> Bool {
    if let containerFolder, containerFolder == container.root.lastPathPart { return true }
    if let containerID, !container.isAnonymous {
      return containerID == container.id && (containerKind ?? kind) == kind && kind != .bundle
    }
    return isAlone && (containerKind ?? (containerID?.hasPrefix("group.") == true ? .group : .app)) == kind
  }
}
