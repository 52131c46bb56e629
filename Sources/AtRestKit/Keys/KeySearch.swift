import AtRestFormats
import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// Looks for the keys of encrypted stores among the values that the same app has stored.
struct KeySearch {
  struct Discovery {
    let key: StoreKey
    let candidate: KeyCandidates.Candidate
  }

  /// A slow passphrase takes a fraction of a second to test.
  static let mostSlowPassphrases = 48
  /// After this many of an app's stores have resisted them all, the rest get only raw keys and the keys already found.
  static let mostSlowLocks = 4

  private let candidates: [KeyCandidates.Candidate]
  private let isTruncated: Bool
  private let cancellation: Cancellation

  /// Visits the holders' values once more. `Candidate.origin` refers to them by index.
  init(for locks: [StoreLock], in holders: [(stores: [Store], items: [KeychainItem])], audit: Audit) {
    cancellation = audit.cancellation
    let gatherer = KeyCandidates(keyLengths: Set(locks.flatMap(\.keyLengths)))
    // Problems were listed on the first visit, and OCR is too slow to repeat.
    let walker = StoreWalker(context: audit.readContext(registry: .withoutPrograms), visitor: gatherer)
    for (index, holder) in holders.enumerated() {
      for store in holder.stores {
        gatherer.origin = (index, store.path)
        _ = walker.walk(store)
      }
    }
    // Last, so that a key that is also in a file is found there.
    for (index, holder) in holders.enumerated() {
      gatherer.origin = (index, nil)
      for field in holder.items.flatMap(\.fields) where field.name == "data" {
        _ = field.value.withBytes { walker.walk(Value($0, .bytes)) }
      }
    }
    let all = gatherer.all
    let inFiles = Dictionary(all.filter { $0.origin.path != nil }.map { ($0.bytes, $0) }) { first, _ in first }
    candidates = all.map { candidate in
      var inFile = inFiles[candidate.bytes] ?? candidate
      inFile.rank = candidate.rank
      return inFile
    }
    isTruncated = gatherer.isTruncated
  }

  /// Whether some candidates go untried on this lock.
  func isPartial(for lock: StoreLock) -> Bool {
    isTruncated || (lock.hasSlowPassphrase && passphrases.count > Self.mostSlowPassphrases)
  }

  private var passphrases: [KeyCandidates.Candidate] {
    // SQLCipher also takes a binary key as a passphrase. Hashes and ids are mostly stored as text.
    candidates.filter {
      $0.rank != .hasKeyLength || ($0.trail.last?.role == .key && !$0.bytes.withBytes(\.looksLikeText))
    }
  }

  /// `known` are the keys that opened the app's other stores, which are the likeliest of all.
  func discover(
    _ lock: StoreLock, known: [Discovery] = [], tryingSlowPassphrases: Bool = true, workers: WorkerPool? = nil
  ) -> Discovery? {
    func first(of candidates: some Sequence<KeyCandidates.Candidate>, _ test: ([UInt8]) -> StoreKey?) -> Discovery? {
      for candidate in candidates where !cancellation.isCancelled {
        if let key = test(candidate.bytes) { return Discovery(key: key, candidate: candidate) }
      }
      return nil
    }
    return first(of: known.map(\.candidate)) { lock.key(from: $0) }
      ?? first(of: candidates) { lock.key(from: $0, asPassphraseToo: !lock.hasSlowPassphrase) }
      ?? (lock.hasSlowPassphrase && tryingSlowPassphrases ? discoverSlowPassphrase(of: lock, workers: workers) : nil)
  }

  /// Tries a few at a time, side by side.
  private func discoverSlowPassphrase(of lock: StoreLock, workers: WorkerPool?) -> Discovery? {
    let all = passphrases.prefix(Self.mostSlowPassphrases).map { Discovery(key: .passphrase($0.bytes), candidate: $0) }
    guard let workers else { return all.first { lock.opens($0.key) } }
    for start in stride(from: 0, to: all.count, by: 4) where !cancellation.isCancelled {
      let opens = workers.map(min(4, all.count - start)) { lock.opens(all[start + $0].key) }
      if let index = opens.firstIndex(of: true) { return all[start + index] }
    }
    return nil
  }
}
