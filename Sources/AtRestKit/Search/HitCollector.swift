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
  private let detection: ValueDetection?
  private let seedCount: Int
  private let listsWeakMatches: Bool

  @exclusivity(unchecked) private var stack = [OpenValue()]
  /// How many of `stack` are open. The first stands for what encloses the store, or the part of a fork.
  @exclusivity(unchecked) private var depth = 1
  @exclusivity(unchecked) private unowned(unsafe) var top: OpenValue
  /// Advances with each report.
  @exclusivity(unchecked) private var clock = 0
  /// When each seed or detector was last reported at all, and last reported as a trustworthy match.
  private var lastReport: [(any: Int, strong: Int)]
  /// When a seed or a secret was last reported, which says more than a name can.
  private var lastSecretReport = 0
  private var found = SightingList()
  private var weakMatches: [Int: Int] = [:]

  init(matcher: Matcher, listsWeakMatches: Bool) {
    scanner = Matcher.Scanner(matcher)
    self.listsWeakMatches = listsWeakMatches
    wantsNumbers = matcher.wantsNumbers
    seedCount = matcher.seeds.count
    detection = matcher.detectors.isEmpty ? nil : ValueDetection(matcher)
    longestMatch = matcher.longestMatch
    lastReport = Array(repeating: (0, 0), count: matcher.targetCount)
    top = stack[0]
    top.isClean = false
  }

  /// What was found since the last call.
  func takeResult() -> Result {
    defer { (found, weakMatches) = (SightingList(), [:]) }
    return Result(sightings: found.sightings, weakMatches: weakMatches)
  }

  // MARK: Searching

  var wantsEveryValue: Bool { detection != nil }
  var isOpenValueClean: Bool { top.isClean }

  func mayWant(_ bytes: Bytes) -> Bool { scanner.mayMatch(bytes) }

  func open(_ value: Value, in traversal: Traversal) -> Int? {
    let offset = value.bytes.isEmpty ? nil : top.value.bytes.offset(of: value.bytes)
    let isKnownClean =
      offset.map { top.isClean || !top.hasMatch(from: $0, to: $0 + value.bytes.count) }
      ?? (value.isCopyOfSearchedBytes && top.isClean)
    let detected = detection == nil ? nil : detect(value, in: traversal)
    if isKnownClean && offset != nil && detected == nil { return nil }
    if depth == stack.count { stack.append(OpenValue()) }
    top = stack[depth]
    top.reset(to: value, at: clock)
    top.isVerbatim = offset != nil || value.isCopyOfSearchedBytes
    if value.isRewriteOfEnclosingValue { top.rewrites = traversal.currentHandle }
    if !isKnownClean && (value.kind == .ocr || scanner.mayMatch(value.bytes)) { search(top) }
    if let (match, isByName) = detected, !top.hits.contains(where: { $0.target == match.target }) {
      top.add(match, secretIn: value.bytes)
      top.hits[top.hits.count - 1].isByName = isByName
    }
    depth += 1
    return depth - 1
  }

  /// Asks the detectors that go by a value's name or shape.
  private func detect(_ value: Value, in traversal: Traversal) -> (Match, isByName: Bool)? {
    guard let detection, (3...ValueDetection.longestValue).contains(value.bytes.count) else { return nil }
    if value.kind != .key, let key = traversal.nameOfValue,
      let match = detection.match(value.bytes, named: key.name, isCookie: Bytes(key.format).equals("cookies"))
    {
      return (match, true)
    }
    // A picture's lines come once more, joined, which glues words together.
    if value.kind == .ocr && traversal.trail.last?.role != .position { return nil }
    return value.kind == .bytes || value.kind == .number ? nil : detection.match(value.bytes).map { ($0, false) }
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
      open.add(match, isWeak: isWeak, secretIn: match.target < seedCount ? nil : value.bytes)
    }
    guard value.kind == .ocr else { return }
    for match in scanner.matcher.matches(inOCR: value.bytes) { open.add(match, secretIn: nil) }
  }

  func include(_ raw: Value, seam: Int?, inValue handle: Int) {
    let open = stack[handle]
    open.hasIncludedBytes = true
    scanner.scan(raw.bytes) { match in
      if let seam, match.range.lowerBound >= seam || match.range.upperBound <= seam { return }
      let secret = match.target < seedCount ? nil : raw.bytes
      open.add(match, isWeak: match.needsWordBoundaries, secretIn: secret, includedAt: raw.origin)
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
      let reportedAt = hit.isWeak ? lastReport[hit.target].any : lastReport[hit.target].strong
      let original = top.rewrites.map { stack[$0].hits } ?? []
      return reportedAt <= top.openedAt && !original.contains { $0.target == hit.target && (hit.isWeak || !$0.isWeak) }
    }
    for hit in unexplained.sorted(by: { $0.target < $1.target }) {
      clock += 1
      lastReport[hit.target] = (clock, hit.isWeak ? lastReport[hit.target].strong : clock)
      if hit.isWeak && !listsWeakMatches {
        weakMatches[hit.target, default: 0] += hit.count
      } else if !isOutranked(hit) {
        record(hit, in: traversal)
      }
    }
  }

  /// Whether a seed or a more particular detector accounts for what a detector found.
  private func isOutranked(_ hit: OpenValue.Hit) -> Bool {
    guard hit.target >= seedCount else { return false }
    if hit.isByName && lastSecretReport > top.openedAt { return true }
    return hit.count == 1
      && top.hits.contains { other in
        other.target < hit.target && !other.isWeak && other.range.overlaps(hit.range)
          && 2 * other.range.count >= hit.range.count
      }
  }

  private func record(_ hit: OpenValue.Hit, in traversal: Traversal) {
    let (spelling, detector) = (scanner.matcher.spelling(ofForm: hit.form), scanner.matcher.detector(for: hit.target))
    if !hit.isWeak && (detector?.category ?? .secret) == .secret { lastSecretReport = clock }
    let kind = SightingList.Place.Kind(
      target: hit.target, isDeleted: traversal.isDeleted || top.leftoversAreDeleted, isWeak: hit.isWeak)
    let encodings = traversal.trail.count { $0.role == .encoding } + (spelling == .plain ? 0 : 1)
    found.add(at: SightingList.Place(kind, trail: traversal.trail), encodings: encodings, copies: hit.count) {
      let locator = HitLocator(hit: hit, openValues: stack[..<depth])
      var sighting = Sighting(
        subject: detector.map { .detector($0) } ?? .seed(hit.target), trail: traversal.trail.map(OwnedStep.init),
        storedIn: locator.storedIn, isDeleted: kind.isDeleted, isWeak: hit.isWeak, isInKey: top.value.kind == .key,
        copies: hit.count, secret: hit.secret)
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
    for (target, report) in fork.lastReport.enumerated() {
      if report.any > 0 { lastReport[target].any = clock }
      if report.strong > 0 { lastReport[target].strong = clock }
    }
  }
}
