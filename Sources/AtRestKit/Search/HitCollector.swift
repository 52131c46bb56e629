import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestSupport

/// Searches the values of a store, and keeps each match at the deepest place that explains it.
///
/// A buffer is searched once. A value that lies inside a searched buffer is searched again only if a match overlaps
/// it. When a value closes, a match in it is reported unless something decoded from it has reported the same seed.
final class HitCollector: ValueVisitor {
  struct Result: Sendable {
    var sightings: [Sighting] = []
    /// By seed, where weak matches are counted rather than listed.
    var weakMatches: [Int: Int] = [:]
  }

  let wantsNumbers: Bool
  let wantsLeaves = false
  let longestMatch: Int

  private let scanner: Matcher.Scanner
  private let listsWeakMatches: Bool

  @exclusivity(unchecked) private var stack = [OpenValue()]
  /// How many of `stack` are open. The first stands for what encloses the store, or the part of a fork.
  @exclusivity(unchecked) private var depth = 1
  @exclusivity(unchecked) private unowned(unsafe) var top: OpenValue
  /// Advances with each report.
  @exclusivity(unchecked) private var clock = 0
  /// When each seed was last reported at all, and last reported as a trustworthy match.
  private var lastReport: [(any: Int, strong: Int)]
  private var found = SightingList()
  private var weakMatches: [Int: Int] = [:]

  init(matcher: Matcher, listsWeakMatches: Bool) {
    scanner = Matcher.Scanner(matcher)
    self.listsWeakMatches = listsWeakMatches
    wantsNumbers = matcher.hasNumericSeed
    longestMatch = matcher.longestMatch
    lastReport = matcher.seeds.map { _ in (0, 0) }
    top = stack[0]
    top.isClean = false
  }

  /// What was found since the last call.
  func takeResult() -> Result {
    defer { (found, weakMatches) = (SightingList(), [:]) }
    return Result(sightings: found.sightings, weakMatches: weakMatches)
  }

  // MARK: Searching

  func open(_ value: Value, in traversal: Traversal) -> Int? {
    let offset = value.bytes.isEmpty ? nil : top.value.bytes.offset(of: value.bytes)
    if let offset, top.isClean || !top.hasMatch(from: offset, to: offset + value.bytes.count) { return nil }
    let isKnownClean = value.isCopyOfSearchedBytes && top.isClean
    if depth == stack.count { stack.append(OpenValue()) }
    top = stack[depth]
    top.reset(to: value, at: clock)
    top.isVerbatim = offset != nil || value.isCopyOfSearchedBytes
    if value.isRewriteOfEnclosingValue { top.rewrites = traversal.currentHandle }
    if !isKnownClean { search(top) }
    depth += 1
    return depth - 1
  }

  private func search(_ open: OpenValue) {
    let value = open.value
    var isText: Bool?
    scanner.scan(value.bytes) { match in
      var isWeak = match.needsWordBoundaries && match.range.count < value.bytes.count
      if isWeak, value.bytes.isWholeWord(match.range) {
        isText = isText ?? value.isText
        isWeak = isText == false
      }
      open.mark(match.range)
      open.add(match, isWeak: isWeak)
    }
  }

  func include(_ raw: Value, seam: Int?, inValue handle: Int) {
    let open = stack[handle]
    open.hasIncludedBytes = true
    scanner.scan(raw.bytes) { match in
      if let seam, match.range.lowerBound >= seam || match.range.upperBound <= seam { return }
      open.add(match, isWeak: match.needsWordBoundaries, includedAt: raw.origin)
    }
  }

  func leaf(_ value: Value, in traversal: Traversal) {}

  func liveValuesAreComplete(inValue handle: Int) { stack[handle].leftoversAreDeleted = true }

  func close(in traversal: Traversal) {
    if !top.isClean { reportUnexplainedHits(in: traversal) }
    depth -= 1
    top = stack[depth - 1]
  }

  // MARK: Reporting

  private func reportUnexplainedHits(in traversal: Traversal) {
    let unexplained = top.hits.filter { hit in
      let reportedAt = hit.isWeak ? lastReport[hit.seed].any : lastReport[hit.seed].strong
      let original = top.rewrites.map { stack[$0].hits } ?? []
      return reportedAt <= top.openedAt && !original.contains { $0.seed == hit.seed && (hit.isWeak || !$0.isWeak) }
    }
    for hit in unexplained {
      clock += 1
      lastReport[hit.seed] = (clock, hit.isWeak ? lastReport[hit.seed].strong : clock)
      if hit.isWeak && !listsWeakMatches {
        weakMatches[hit.seed, default: 0] += hit.count
      } else {
        record(hit, in: traversal)
      }
    }
  }

  private func record(_ hit: OpenValue.Hit, in traversal: Traversal) {
    let spelling = scanner.matcher.spelling(ofForm: hit.form)
    let kind = SightingList.Place.Kind(
      seed: hit.seed, isDeleted: traversal.isDeleted || top.leftoversAreDeleted, isWeak: hit.isWeak)
    let encodings = traversal.trail.count { $0.role == .encoding } + (spelling == .plain ? 0 : 1)
    found.add(at: SightingList.Place(kind, trail: traversal.trail), encodings: encodings, copies: hit.count) {
      let locator = HitLocator(hit: hit, openValues: stack[..<depth])
      var sighting = Sighting(
        subject: .seed(hit.seed), trail: traversal.trail.map(OwnedStep.init), storedIn: locator.storedIn,
        isDeleted: kind.isDeleted, isWeak: hit.isWeak, isInKey: top.value.kind == .key, copies: hit.count)
      sighting.trail += locator.stepsWithinValue(isWholeFile: sighting.trail.isEmpty)
      switch spelling {
      case .plain: break
      case .encoded(let name), .digest(let name): sighting.trail.append(OwnedStep(format: name, role: .encoding))
      }
      if case .digest = spelling { sighting.isDigest = true }
      return sighting
    }
  }

  // MARK: Parts on other threads

  func fork() -> any ValueVisitor {
    let fork = HitCollector(matcher: scanner.matcher, listsWeakMatches: listsWeakMatches)
    fork.top.value.origin = top.value.origin
    fork.top.isClean = top.isClean
    fork.top.hasIncludedBytes = top.hasIncludedBytes
    return fork
  }

  func join(_ fork: any ValueVisitor) {
    guard let fork = fork as? HitCollector else { preconditionFailure("only a fork can be joined") }
    top.add(hitsOf: fork.top)
    found.add(contentsOf: fork.found)
    weakMatches.merge(fork.weakMatches, uniquingKeysWith: +)
    clock += 1
    for (seed, report) in fork.lastReport.enumerated() {
      if report.any > 0 { lastReport[seed].any = clock }
      if report.strong > 0 { lastReport[seed].strong = clock }
    }
  }
}
