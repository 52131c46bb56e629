import AtRestFindings
import AtRestModel
import AtRestSources
import AtRestSupport

/// The leaks that are in a watched folder now, and those that have been. Times are by `Double.uptime`.
final class Ledger {
  /// All the stays of one fingerprint that have ended.
  private struct Past {
    let first: Stay
    var longest = 0.0
    var times = 0
    var otherPaths: [InputText] = []
  }

  static let mostFindings = 10_000
  private static let mostOtherPaths = 10
  /// How long after its end a stay may turn out to go on, at the same path or another.
  private static let secondsToGoOn = 0.5

  /// By path and fingerprint. One that has just ended is still here.
  private var stays: [InputText: [String: Stay]] = [:]
  private var ending: [Stay] = []
  private var untold: [Stay] = []
  private var told: Set<String> = []
  /// The stays that were seen in the last moments, and when.
  private var recent: [Stay.Link: [(stay: Stay, time: Double)]] = [:]
  private var past: [String: Past] = [:]
  private var nextCleanUp = 0.0
  private(set) var isFull = false

  var present: [Stay] { stays.values.flatMap(\.values).filter { $0.end == nil } }

  func start(with containers: [JudgedContainer], at time: Double) {
    for stay in Self.stays(in: containers, start: time) {
      stay.wasThereAtStart = true
      stays[stay.path, default: [:]][stay.fingerprint] = stay
      told.insert(stay.fingerprint)
    }
  }

  /// `containers` are what the audit of these states gave.
  func record(_ states: [FileState], holding containers: [JudgedContainer]) {
    let found = Dictionary(grouping: Self.stays(in: containers, start: states[0].time), by: \.path)
    let damaged = Set(
      containers.flatMap { judged in
        judged.gaps.filter { $0.reason == .damaged }.compactMap { judged.root?.appendingPath($0.path) }
      })
    for state in states {
      for path in state.paths.map(InputText.init) {
        let seen = state.isGone ? [] : found[path] ?? []
        for stay in seen { stay.isFromDamagedFile = !state.isSteady || damaged.contains(path) }
        endStays(at: path, except: Set(seen.map(\.fingerprint)), in: state)
        for stay in seen { see(stay, in: state) }
      }
    }
  }

  /// The stays to tell the tester of, once all that happened before `time` is recorded. Each fingerprint comes once.
  func news(at time: Double) -> [Stay] {
    func hasLasted(_ stay: Stay) -> Bool { stay.end == nil && time - stay.start >= Stay.briefSeconds }
    var news = untold.filter(hasLasted)
    // One that has ended, gone on and ended again is listed twice.
    for stay in ending where isOver(stay, at: time) && stays[stay.path]?[stay.fingerprint] === stay {
      stays[stay.path]?[stay.fingerprint] = nil
      if stays[stay.path]?.isEmpty == true { stays[stay.path] = nil }
      guard !handOver(stay, at: time) else { continue }
      addToPast(stay)
      news.append(stay)
    }
    ending.removeAll { $0.end == nil || isOver($0, at: time) }
    untold.removeAll { hasLasted($0) || isOver($0, at: time) }
    if time >= nextCleanUp {
      recent = recent.mapValues { $0.filter { time - $0.time < 3 * Self.secondsToGoOn } }.filter { !$0.value.isEmpty }
      nextCleanUp = time + Self.secondsToGoOn
    }
    // Files that are moved from name to name are never in the past, but have a new fingerprint each time.
    if told.count > 10 * Self.mostFindings { told = Set(past.keys) }
    return news.filter { $0.leak.rank == .listed && told.insert($0.fingerprint).inserted }
  }

  /// The paths at which it holds something to be present that an audit does not have.
  func pathsOfLeaks(missingFrom containers: [JudgedContainer]) -> Set<InputText> {
    let fingerprints = Set(containers.flatMap(\.leaks).map(\.identity.current))
    return Set(present.filter { !fingerprints.contains($0.fingerprint) }.map(\.path))
  }

  /// What has been there, and is not in the audit at the end.
  func transients(missingFrom containers: [JudgedContainer]) -> [(root: InputText, leak: Leak)] {
    let fingerprints = Set(containers.flatMap(\.leaks).map(\.identity.current))
    let gone = past.values.filter { !fingerprints.contains($0.first.fingerprint) }
    var places: Set<Stay.Link> = []
    var worst: [Stay.Link: Severity] = [:]
    func note(_ links: [Stay.Link], of stay: Stay) {
      for link in links { worst[link] = max(worst[link] ?? .info, stay.leak.severity) }
    }
    for stay in Self.stays(in: containers, start: 0) {
      for path in ([stay.leak.path] + stay.leak.otherPaths).map(stay.root.appendingPath) {
        places.formUnion(stay.linksOfPlace(at: path))
        note([stay.linkOfStore(at: path)], of: stay)
      }
    }
    for stay in gone.map(\.first) where !stay.isVague { note([stay.linkOfStore(at: stay.path)], of: stay) }
    // A move may have been noticed too late for `handOver`.
    for stay in present where fingerprints.contains(stay.fingerprint) { note(stay.linksOfFile, of: stay) }

    return gone.sorted { $0.first.fingerprint < $1.first.fingerprint }.compactMap { past in
      let stay = past.first
      let isCovered = stay.linksToCover.contains { worst[$0].map { $0 >= stay.leak.severity } ?? false }
      guard !isCovered, places.isDisjoint(with: stay.linksOfPlace(at: stay.path)) else { return nil }
      var leak = stay.leak
      leak.concerns.append(.transient)
      leak.otherPaths = (leak.otherPaths + past.otherPaths).withoutRepeats
      leak.causedByTest = !stay.wasThereAtStart
      leak.lifetime = Finding.Lifetime(
        firstSeen: stay.start.timestamp, milliseconds: Int(past.longest * 1000), times: past.times)
      return (stay.root, leak)
    }
  }

  /// One for each fingerprint at each path. The sum of places that were too many has a new fingerprint with each one more.
  private static func stays(in containers: [JudgedContainer], start: Double) -> [Stay] {
    containers.flatMap { judged -> [Stay] in
      guard let root = judged.root else { return [] }
      return judged.leaks.filter { $0.rank != .rest }.grouped(by: \.path).flatMap { leaks in
        leaks.grouped(by: \.identity.current).map { Stay($0.merged, root: root, start: start) }
      }
    }
  }

  private func endStays(at path: InputText, except fingerprints: Set<String>, in state: FileState) {
    for stay in stays[path, default: [:]].values where stay.end == nil && !fingerprints.contains(stay.fingerprint) {
      // Only the audit of the whole app can know a key, so a key stays for as long as its file does.
      guard state.isGone || stay.leak.rule != .keyBesideData else { continue }
      stay.end = state.time
      stay.file = state.isGone ? state.identity : nil
      ending.append(stay)
    }
  }

  private func see(_ seen: Stay, in state: FileState) {
    let known = stays[seen.path]?[seen.fingerprint]
    let stay = known ?? seen
    if known == nil {
      stay.start = state.time
      stays[seen.path, default: [:]][seen.fingerprint] = stay
      if !told.contains(stay.fingerprint) { untold.append(stay) }
    }
    stay.end = nil
    let isNewFile = stay.file != state.identity
    stay.file = state.identity
    if !seen.isFromDamagedFile {
      stay.leak = seen.leak
      stay.isFromDamagedFile = false
    }
    for link in stay.links(isInNewFile: isNewFile) {
      recent[link, default: []].append((stay, state.time))
    }
  }

  private func isOver(_ stay: Stay, at time: Double) -> Bool {
    stay.end.map { time - $0 >= Self.secondsToGoOn } ?? false
  }

  /// Whether another stay goes on for one that has ended, so that a report of both would say one thing twice.
  private func handOver(_ stay: Stay, at time: Double) -> Bool {
    guard let end = stay.end else { return false }
    func successor(by links: [Stay.Link], where fits: (Stay) -> Bool) -> Stay? {
      // It must outlast this one, or two could each pass for the other's.
      links.lazy.flatMap { self.recent[$0, default: []] }
        .first { $0.time > stay.start && $0.stay.end ?? .infinity > end && fits($0.stay) }?.stay
    }
    func isAsSevere(_ other: Stay) -> Bool { other.leak.severity >= stay.leak.severity }
    func hasLasted(_ other: Stay) -> Bool { (other.end ?? time) - other.start >= Stay.briefSeconds }

    let heir =
      successor(by: stay.linksOfPlace(at: stay.path)) { _ in true }
      ?? successor(by: stay.linksToCover, where: isAsSevere)
    if let heir {
      heir.start = min(heir.start, stay.start)
      return true
    }
    // A later draft may have replaced this one before the watch saw it in its place.
    return stay.isBrief && successor(by: [stay.linkOfDraft]) { isAsSevere($0) && hasLasted($0) } != nil
  }

  private func addToPast(_ stay: Stay) {
    guard past[stay.fingerprint] != nil || past.count < Self.mostFindings else {
      isFull = true
      return
    }
    var all = past[stay.fingerprint] ?? Past(first: stay)
    all.times += 1
    all.longest = max(all.longest, (stay.end ?? stay.start) - stay.start)
    let isOtherPath = stay.leak.path != all.first.leak.path && !all.otherPaths.contains(stay.leak.path)
    if isOtherPath && all.otherPaths.count < Self.mostOtherPaths { all.otherPaths.append(stay.leak.path) }
    past[stay.fingerprint] = all
  }
}
