import AtRestCiphers
import AtRestFindings
import AtRestFormats
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// All that could be a key of one app: what the tester gave, the app's own values, and the constants of its bundle.
/// Each is read when it is first needed.
final class KeySources {
  /// One of the app's containers.
  struct Holder {
    let target: AuditTarget
    let stores: [Store]
    let items: [KeychainItem]
  }

  /// In the order in which they are tried.
  enum List {
    case given, likeliest, others, bundle
    /// The likeliest values of what has just been opened.
    case opened
  }

  private struct Job {
    let origin: CandidateGatherer.Origin
    let store: Store
    var keys = StoreKeys()
  }

  /// Real apps keep their keys in small files, and reading all their data again would double the audit.
  private static let bytesForLikelyValues = 32 << 20
  private static let bytesForDoubtfulValues = 2 << 20
  /// Each of them may take a slow derivation.
  private static let mostLikeliest = 48
  private static let mostIVs = 1 << 17
  /// The candidates of the stores that are read side by side wait in memory.
  private static let bytesAtOnce = 4 << 20
  private static let fewestStoresAtOnce = 2

  let holders: [Holder]
  let bundle: AuditTarget?
  private(set) var stored: [StoredCandidates.Item] = []
  /// What reading the app's stores for candidates has learnt about them. The taker may empty it.
  var surveyed: [(holder: Int, store: Store, summary: StoreSummary)] = []
  private(set) var loadedConstants: BundleConstants?
  private(set) var sizeOfBundle = 0

  private let audit: Audit
  private let context: ReadContext
  private let workers: WorkerPool?
  private let gatherers: ObjectPool<(gatherer: CandidateGatherer, walker: StoreWalker)>
  private var gathered = StoredCandidates()
  private var unread: ArraySlice<(holder: Int, store: Store)>
  private var bytesRead = 0
  private var bytesOpened = 0
  private var justOpened: [KeyCandidate] = []
  private var openedEarlier: Set<[UInt8]> = []
  private var hasReadKeychain = false

  init(holders: [Holder], bundle: AuditTarget?, audit: Audit, workers: WorkerPool? = nil) {
    self.holders = holders
    self.bundle = bundle
    self.audit = audit
    // Problems were listed on the first visit, and OCR is too slow to repeat.
    context = audit.readContext(registry: .withoutPrograms)
    self.workers = workers
    gatherers = ObjectPool { [context] in
      let gatherer = CandidateGatherer()
      return (gatherer, StoreWalker(context: context, visitor: gatherer))
    }
    let stores = holders.enumerated().flatMap { index, holder in
      holder.target.container.kind == .bundle || holder.target.isOutsideApp
        ? [] : holder.stores.map { (holder: index, store: $0) }
    }
    func order(_ store: Store) -> (Int, Int) {
      "/\(store.path)/".withBytes { path in
        (path.has(anyOf: ["/Preferences/"]) ? 0 : path.has(anyOf: ["/Caches/"]) ? 2 : 1, store.size)
      }
    }
    let orders = stores.map { order($0.store) }
    unread = stores.indices.sorted { orders[$0] < orders[$1] }.map { stores[$0] }[...]
  }

  var constants: BundleConstants? {
    if loadedConstants == nil, let bundle {
      let listing = bundle.container.list()
      sizeOfBundle = listing.byteCount
      loadedConstants = BundleConstants(in: listing.files, context: context)
    }
    return loadedConstants
  }

  /// Whether something that could have been a key is in no list.
  var isCutShort: Bool { !unread.isEmpty || gathered.isTruncated || loadedConstants?.isCutShort == true }

  /// Reads as much of the app as these locks are worth. Returns whether that gave new candidates.
  func gather(for locks: [Lock]) -> Bool {
    let firm = locks.filter { !$0.isDoubtful }
    let bytes = firm.isEmpty ? Self.bytesForDoubtfulValues : Self.bytesForLikelyValues
    let limit = firm.contains { $0.place == nil } ? .max : bytes * audit.limits.keyEffort
    let before = gathered.count
    if !hasReadKeychain { readKeychain() }
    var wanted: [Job] = []
    var tooLarge: [(holder: Int, store: Store)] = []
    for (holder, store) in unread {
      guard store.size <= limit - bytesRead else {
        tooLarge.append((holder, store))
        continue
      }
      // Opening a file costs about as much as reading a few thousand bytes.
      bytesRead += min(max(store.size, 2048), limit - bytesRead)
      wanted.append(Job(origin: .init(holder: holder, path: store.path), store: store))
    }
    unread = tooLarge[...]
    surveyed += read(wanted)
    guard gathered.count > before else { return false }
    stored = gathered.ranked
    return true
  }

  /// Reads what keys have opened, since one key may guard another. Returns whether it has anything like a key.
  func gather(opened stores: [KeyedStore]) -> Bool {
    let before = gathered.count
    var wanted: [Job] = []
    for keyed in stores where !holders[keyed.holder].target.isOutsideApp {
      guard bytesOpened + keyed.store.size <= Self.bytesForLikelyValues * audit.limits.keyEffort else { continue }
      bytesOpened += keyed.store.size
      let origin = CandidateGatherer.Origin(
        holder: keyed.holder, path: keyed.store.path, isOpened: true, storeKey: keyed.numberOfStoreKey)
      wanted.append(Job(origin: origin, store: keyed.store, keys: keyed.keys))
    }
    _ = read(wanted)
    guard gathered.count > before else { return false }
    stored = gathered.ranked
    openedEarlier.formUnion(justOpened.map(\.bytes))
    let fresh = stored.filter {
      !$0.enclosingKeys.isEmpty && $0.rank <= .hasKeyLength && !openedEarlier.contains($0.candidate.bytes)
    }
    justOpened = fresh.prefix(Self.mostLikeliest * audit.limits.keyEffort).map(\.candidate)
    return !justOpened.isEmpty
  }

  func candidates(in list: List) -> [KeyCandidate] {
    let seeds = audit.seeds.filter { !$0.isFromTraffic || $0.kind != .token }.flatMap(\.variants)
    func candidates(_ seeds: [Seed]) -> [KeyCandidate] { seeds.map { KeyCandidate(bytes: Array($0.value.utf8)) } }
    let likely =
      candidates(seeds.filter(\.mayBePassphrase)) + stored.filter(\.mayBePassphrase).map(\.candidate)
    let limit = Self.mostLikeliest * audit.limits.keyEffort
    switch list {
    case .given:
      return audit.keys.map { KeyCandidate(bytes: $0.bytes) }
    case .likeliest:
      return Array(likely.prefix(limit))
    case .others:
      return likely.dropFirst(limit) + candidates(seeds.filter { !$0.mayBePassphrase })
        + stored.filter { !$0.mayBePassphrase }.map(\.candidate)
    case .opened:
      return justOpened
    case .bundle:
      return constants.map { Self.interleaved($0.texts, $0.stretches) } ?? []
    }
  }

  /// Whether the app has more likely passphrases than a slow derivation is tried with.
  var hasSpareLikelyValues: Bool {
    stored.count(where: \.mayBePassphrase) > Self.mostLikeliest * audit.limits.keyEffort
  }

  var ivs: IVCandidates {
    var ivs = IVCandidates()
    let forms = KeyForms(lengths: [AES.blockSize])
    let limit = Self.mostIVs * audit.limits.keyEffort
    let texts = candidates(in: .given) + (constants?.texts ?? [])
    for (values, isStored) in [(stored.map(\.candidate), true), (texts, false)] {
      for value in values where ivs.all.count < limit {
        value.bytes.withBytes { forms.forEachExactKey(ofValue: $0) { ivs.add($0.block(0), isStored: isStored) } }
      }
    }
    // Text that is cut or padded to fit, and arrays of bytes.
    for candidate in Self.interleaved(texts, constants?.stretches ?? []) where ivs.all.count < limit {
      forms.forEachKey(of: candidate) { iv, _ in ivs.add(iv.block(0), isStored: false) }
    }
    return ivs
  }

  /// Returns the stores that have something shut in them.
  private func read(_ jobs: [Job]) -> [(holder: Int, store: Store, summary: StoreSummary)] {
    var locked: [(holder: Int, store: Store, summary: StoreSummary)] = []
    var rest = jobs[...]
    while !rest.isEmpty {
      var batch: [Job] = []
      var size = 0
      while batch.count < Self.fewestStoresAtOnce || size < Self.bytesAtOnce, let job = rest.popFirst() {
        batch.append(job)
        size += min(job.store.size, Self.bytesAtOnce)
      }
      let read = { @Sendable [batch, gatherers, start = gathered.sequel] (index: Int) in
        gatherers.withObject { gatherer, walker in
          let job = batch[index]
          let found = gatherer.gather(from: job.origin, into: start) { _ = walker.walk(job.store, keys: job.keys) }
          return (found: found, summary: walker.summary)
        }
      }
      for (job, result) in zip(batch, workers?.map(batch.count, read) ?? batch.indices.map(read)) {
        gathered.add(result.found)
        if !result.summary.locks.isEmpty { locked.append((job.origin.holder, job.store, result.summary)) }
      }
    }
    return locked
  }

  private func readKeychain() {
    hasReadKeychain = true
    for (index, holder) in holders.enumerated() {
      let found = gatherers.withObject { gatherer, walker in
        gatherer.gather(from: .init(holder: index, path: nil), into: gathered.sequel) {
          for field in holder.items.flatMap(\.fields) where field.name == "data" {
            _ = field.value.withBytes { walker.walk(Value($0, .bytes)) }
          }
        }
      }
      gathered.add(found)
    }
  }

  /// The two rankings as one, in which each gives about as many keys as the other.
  private static func interleaved(_ texts: [KeyCandidate], _ stretches: [KeyCandidate]) -> [KeyCandidate] {
    var merged: [KeyCandidate] = []
    var rest = texts[...]
    for stretch in stretches {
      let count = min(rest.count, 1 + stretch.bytes.count / stretch.step)
      merged += rest.prefix(count) + [stretch]
      rest.removeFirst(count)
    }
    return merged + rest
  }
}

extension Seed {
  fileprivate var mayBePassphrase: Bool { [.pin, .password, .key].contains(kind) }
}

extension StoredCandidates.Item {
  fileprivate var mayBePassphrase: Bool {
    // SQLCipher also takes a binary key as a passphrase. Hashes and ids are mostly stored as text.
    let isBinaryKey = candidate.trail.last?.role == .key && !candidate.bytes.withBytes(\.looksLikeText)
    return rank < .hasKeyLength || (rank == .hasKeyLength && isBinaryKey)
  }
}
