import AtRestFindings
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// Searches one app at a time, on any thread: its containers, then its encrypted stores, then what a test run changed.
final class AppSearch: Sendable {
  private let audit: Audit
  private let scope: AuditScope
  private let patterns: [PathPattern]
  private let earlierInputs: [Input]
  private let workers: WorkerPool
  private let progress: ProgressCounter
  private let scanners: ObjectPool<StoreScanner>
  private let keyboardWords: KeyboardWords
  /// What the typed seeds give if they are taken for base64 or hex. It looks random, but needs no search for a key.
  private let decodedSeeds: Set<[UInt8]>

  init(_ audit: Audit, matcher: Matcher, scope: AuditScope, workers: WorkerPool, progress: ProgressCounter) throws {
    self.audit = audit
    self.scope = scope
    self.workers = workers
    self.progress = progress
    patterns = audit.exclusions.map { PathPattern($0) }
    earlierInputs = try audit.earlierCopies.map(scope.open)
    let context = audit.readContext(workers: workers)
    scanners = ObjectPool { StoreScanner(matcher: matcher, context: context, listsWeakMatches: audit.listsWeakMatches) }
    decodedSeeds = Set(
      audit.seeds.filter { !$0.isFromTraffic }.flatMap { [Base64.decode($0.value), Hex.decode($0.value)] })
    keyboardWords = KeyboardWords(of: audit.seeds, context: context, listsWeakMatches: audit.listsWeakMatches)
  }

  /// `all` are the containers of the app's input. One that it shares with another app is listed only to look for keys,
  /// and comes back among `keyHolders` if it has any.
  func search(_ app: [AuditTarget], among all: [AuditTarget])
    -> (members: [SearchedContainer], keyHolders: [SearchedContainer])
  {
    var containers = workers.map(app.count) { search(list(app[$0])) }
    // A case's evidence is no part of the audit, unless it holds a seed or could not be read.
    containers.removeAll { $0.container.isEvidence && $0.results.isEmpty && $0.listing.problems.isEmpty }
    let memberCount = containers.count
    let locked = containers.filter(\.hasSomethingShut)
    // Other apps' stores are left shut, unless the tester has keys.
    if locked.contains(where: { !$0.target.isOutsideApp || !audit.keys.isEmpty }) {
      let shared = all.filter { other in
        !app.contains { $0.isSame(as: other) } && locked.contains { $0.target.sharesApp(with: other) }
      }
      containers += shared.map(list)
      Unlocking(audit: audit, scanners: scanners, workers: workers, progress: progress, list: list).unlock(&containers)
    }
    var members = containers.prefix(memberCount).map(comparedWithEarlierCopy)
    addVerifiers(to: &members)
    return (members, containers.dropFirst(memberCount).filter { !$0.results.isEmpty })
  }

  /// The earlier copy is allowed as much work as the later, or all that it held could seem new.
  private func addVerifiers(to members: inout [SearchedContainer]) {
    var now = members.map { VerifierSearch.Holder(stores: $0.stores, results: $0.results) }
    var before = members.map {
      VerifierSearch.Holder(stores: $0.earlier?.stores ?? [], results: $0.earlier?.results ?? [])
    }
    VerifierSearch(audit: audit).addSightings(to: &now)
    VerifierSearch(audit: audit).addSightings(to: &before)
    for index in members.indices {
      members[index].results = now[index].results
      members[index].earlier?.results = before[index].results
    }
  }

  private func list(_ target: AuditTarget) -> SearchedContainer {
    SearchedContainer(target, evidence: scope.evidence(for: target), excluding: patterns)
  }

  private func search(_ listed: SearchedContainer) -> SearchedContainer {
    var searched = listed
    searched.results = search(listed.stores, items: listed.items, of: listed.target)
    searched.results += searchOtherPaths(of: listed) + searchAnnotations(of: listed)
    if listed.container.isEvidence { searched.results = searched.results.compactMap(asEvidence) }
    return searched
  }

  /// Only seeds count, and no control value, which has to show that the app wrote. Nil if none is left, and all of it
  /// was searched.
  private func asEvidence(_ result: StoreResult) -> StoreResult? {
    var kept = result
    kept.hits.sightings.removeAll { $0.seedIndex.map { audit.expected.contains(audit.seeds[$0].name) } ?? true }
    kept.hits.exhaustedDetectors = []
    return kept.hits.sightings.isEmpty && !kept.problems.contains(where: \.error.reason.failsRun) ? nil : kept
  }

  private func search(_ stores: [Store], items: [KeychainItem], of target: AuditTarget, keys: [String: StoreKeys] = [:])
    -> [StoreResult]
  {
    progress.advance { $0.bytesListed = stores.reduce($0.bytesListed) { $0 &+ $1.size } }
    let contents = workers.map(stores.count) { index -> [StoreResult] in
      if audit.cancellation.isCancelled { return [] }
      let store = stores[index]
      var (content, name) = scanners.withObject {
        (
          $0.scan(store, keys: keys[store.path] ?? StoreKeys()),
          $0.scan(nameOf: store.path, below: target.container.root)
        )
      }
      content.summary.opaque.places.removeAll { $0.count == 1 && decodedSeeds.contains($0.samples[0].start) }
      if PlaceFacts(of: store.path, in: target).has(.keyboardCache) {
        keyboardWords.search(store, addingTo: &content)
      }
      progress.advance { progress in
        progress.filesDone += 1 + store.sidecars.count
        progress.bytesDone &+= store.size
      }
      return (content.isEmpty && content.summary.unreadPictures == 0 ? [] : [content]) + (name.isEmpty ? [] : [name])
    }
    let path = target.container.keychain?.path ?? ""
    var results: [StoreResult] = []
    results.reserveCapacity(contents.count + items.count)
    results += contents.joined()
    results += scanners.withObject { scanner in items.map { scanner.scan($0, path: path) } }
    return results
  }

  /// The names of folders and links, and of the folders that lead to the container itself.
  private func searchOtherPaths(of listed: SearchedContainer) -> [StoreResult] {
    let root = listed.container.root
    // An input that is one container has that container's folder as its name.
    let ownPath = root.isEmpty && listed.container.belongsToApp ? listed.target.inputName.pathParts.last ?? "" : root
    return scanners.withObject { scanner in
      let inner = listed.listing.otherPaths.lazy.filter { !listed.isExcluded($0) }
        .map { scanner.scan(nameOf: $0, below: root) }.filter { !$0.isEmpty }
      let outer = ownPath.lineage.dropLast().map { folder in
        var hits = scanner.scan(nameOf: folder, below: "").hits
        // The tester may have named these, so only a seed counts.
        hits.sightings.removeAll { $0.seedIndex == nil }
        return StoreResult(path: ".", hits: hits)
      }
      return inner + outer.filter { !$0.isEmpty }
    }
  }

  private func searchAnnotations(of listed: SearchedContainer) -> [StoreResult] {
    workers.flatMap(batchesOf: listed.listing.annotated) { batch in
      let paths = batch.filter { !listed.isExcluded($0.path) }
      return scanners.withObject { scanner in paths.map(scanner.scan(annotationsOf:_:)).filter { !$0.isEmpty } }
    }
  }

  /// Lists the files that differ, and searches their earlier versions to tell which findings were there already.
  private func comparedWithEarlierCopy(_ searched: SearchedContainer) -> SearchedContainer {
    guard searched.container.kind != .remainder, let earlierInput = earlierInput(of: searched.target) else {
      return searched
    }
    let copy = EarlierCopy(of: searched.target, in: earlierInput)
    let deleted = copy.deletedPaths(leaving: searched.listing)
    let stores = searched.stores
    let changesByStore = workers.map(stores.count) { index in
      stores[index].entries.compactMap { entry in copy.change(of: entry).map { (entry.path, $0) } }
    }
    let changes = Array(changesByStore.joined())
    let changed = zip(stores, changesByStore).filter { !$1.isEmpty }.map(\.0.path)
    let paths = copy.files.entries.lazy.flatMap { $0.path.lineage }
    let keys = Dictionary(searched.results.filter { !$0.keys.isEmpty }.map { ($0.path, $0.keys) }) { first, _ in first }
    var compared = searched
    compared.earlier = SearchedContainer.Earlier(
      changes: changes, deletedPaths: deleted.filter { !searched.isExcluded($0) }, changedStores: Set(changed),
      stores: copy.files.stores(),
      results: search(
        changed.compactMap { copy.files.store(at: $0) }, items: copy.keychainItems, of: searched.target, keys: keys),
      deletedResults: search(deleted.compactMap { copy.files.store(at: $0) }, items: [], of: searched.target),
      paths: Set(paths.map { $0.isEmpty ? "." : $0 }),
      showsActivity: copy.showsActivity(changes, deleting: deleted))
    return compared
  }

  /// The earlier input that has the same container. Where ids do not settle it, the order of the inputs does.
  private func earlierInput(of target: AuditTarget) -> Input? {
    let container = target.container
    let position = audit.inputs.firstIndex { target.inputName == $0 || target.inputName.hasPrefix($0 + "/") }
    let inOrder = earlierInputs.dropFirst(position ?? 0) + earlierInputs
    let sameKind = inOrder.filter { $0.containers.contains { $0.kind == container.kind } }
    return sameKind.first { $0.containers.contains { $0.kind == container.kind && $0.id == container.id } }
      ?? sameKind.first ?? inOrder.first
  }
}

extension AuditTarget {
  func isSame(as other: AuditTarget) -> Bool {
    inputName == other.inputName && container.root == other.container.root && container.kind == other.container.kind
      && container.id == other.container.id
  }
}

extension [AuditTarget] {
  /// Each app with its groups, extensions and keychain items. What is no app's stands alone, as does a second install.
  var byApp: [[AuditTarget]] {
    var apps: [[AuditTarget]] = []
    var indexByID: [String: Int] = [:]
    for target in self {
      let container = target.container
      let id = target.grouping.app(of: container)
      let isShareable = container.belongsToApp || container.kind == .keychain
      if isShareable, let index = indexByID[id],
        !apps[index].contains(where: { $0.container.kind == .app && container.kind == .app })
      {
        apps[index].append(target)
      } else {
        if isShareable { indexByID[id] = apps.count }
        apps.append([target])
      }
    }
    return apps
  }
}
