import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport

/// Searches the values of a store, and keeps each match at the deepest place that explains it.
///
/// A buffer is searched once. A value that lies inside a searched buffer is searched again only if a match or a lone
/// anchor overlaps it. When a value closes, a match in it is reported unless something decoded from it has reported the same seed.
final class HitCollector: ForkingVisitor, SievingVisitor {
  struct Result: Sendable {
    var sightings: [Sighting] = []
    /// By seed, where weak matches are counted rather than listed.
    var weakMatches: [Int: Int] = [:]
    /// Every text that a detector matched, whether or not it is reported, with the index of the first such detector.
    var secrets: [String: Int] = [:]
    /// The ids of the detectors that gave up on some value.
    var exhaustedDetectors: Set<String> = []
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
  @exclusivity(unchecked) private var log: ReportLog
  private var found = SightingList()
  /// Without its sightings, which are in `found`.
  private var result = Result()

  init(matcher: Matcher, listsWeakMatches: Bool) {
    scanner = Matcher.Scanner(matcher)
    self.listsWeakMatches = listsWeakMatches
    wantsNumbers = matcher.wantsNumbers
    seedCount = matcher.seeds.count
    detection = matcher.detectors.isEmpty ? nil : ValueDetection(matcher)
    longestMatch = matcher.longestMatch
    log = ReportLog(targets: matcher.targetCount)
    top = stack[0]
    top.isClean = false
  }

  /// What was found since the last call.
  func takeResult() -> Result {
    var taken = result
    taken.sightings = found.sightings
    for id in scanner.takeExhausted() { taken.exhaustedDetectors.insert(id) }
    for id in detection?.takeExhausted() ?? [] { taken.exhaustedDetectors.insert(id) }
    found = SightingList()
    result = Result()
    log.forgetTexts()
    return taken
  }

  // MARK: Searching

  var isOpenValueClean: Bool { top.isClean }

  func mayWant(_ bytes: Bytes) -> Bool { scanner.mayMatch(bytes) }

  var wantsEveryNumber: Bool { scanner.matcher.wantsEveryNumber }
  var wantsShapes: Bool { detection != nil }
  var findCount: Int { log.clock }

  func wants(valuesNamed name: Bytes) -> Bool { detection?.mayKnow(name: name) ?? false }
  func wants(shapeOf text: Bytes) -> Bool { ValueDetection.mayKnow(shapeOf: text) }
  func findCandidates(in bytes: Bytes, found: (Int) -> Void) { scanner.findCandidates(in: bytes, found: found) }

  func isKnownClean(_ value: Value) -> Bool {
    if value.isCopyOfSearchedBytes { return top.isCleanInEveryPiece }
    guard let offset = offset(of: value) else { return false }
    return top.isCleanInEveryPiece || !top.hasMatch(from: offset, to: offset + value.bytes.count)
  }

  @inline(__always) private func offset(of value: Value) -> Int? {
    value.bytes.isEmpty ? nil : top.value.bytes.offset(of: value.bytes)
  }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    let offset = offset(of: value)
    let isKnownClean = isKnownClean(value)
    let detected = detection == nil ? nil : detect(value, at: cursor)
    if isKnownClean && offset != nil && detected == nil { return nil }
    if depth == stack.count { stack.append(OpenValue()) }
    top = stack[depth]
    top.reset(to: value, at: log.clock)
    top.isVerbatim = offset != nil || value.isCopyOfSearchedBytes
    if value.isRewriteOfEnclosingValue { top.rewrites = cursor.openValue }
    if !isKnownClean && !value.holdsNoCandidate && (value.kind == .ocr || scanner.mayMatch(value.bytes)) { search(top) }
    if let (match, isByName) = detected {
      let secret = noteSecret(of: match, in: value.bytes)
      if !top.hits.contains(where: { $0.target == match.target }) {
        top.add(match, in: value.bytes, secret: secret)
        top.hits[top.hits.count - 1].isByName = isByName
      }
    }
    depth += 1
    return depth - 1
  }

  /// Asks the detectors that go by a value's name or shape.
  private func detect(_ value: Value, at cursor: Cursor) -> (Match, isByName: Bool)? {
    guard let detection, (3...ValueDetection.longestValue).contains(value.bytes.count) else { return nil }
    if value.kind != .key, let name = cursor.nameOfValue {
      let match =
        if let cookie = cursor.cookie, cookie.name == name {
          detection.match(value.bytes, of: cookie)
        } else {
          detection.match(value.bytes, named: name)
        }
      if let match { return (match, true) }
    }
    if let match = detection.match(words: value.bytes, isList: value.kind == .words) { return (match, false) }
    // A picture's lines come once more, joined, which glues words together.
    if value.kind == .ocr && cursor.trail.last?.role != .position { return nil }
    return value.kind == .bytes || value.kind == .number ? nil : detection.match(value.bytes).map { ($0, false) }
  }

  private func search(_ open: OpenValue) {
    let value = open.value
    var isText: Bool?
    scanner.scan(value.bytes) { match in
      if value.kind == .words && !value.bytes.slice(match.range.lowerBound, match.range.upperBound).contains(0x20) {
        return
      }
      var isWeak = match.needsWordBoundaries && match.range.count < value.bytes.count
      if isWeak, value.bytes.isWholeWord(match.range) {
        isText = isText ?? value.isText
        let spelling = scanner.matcher.spelling(ofForm: match.form)
        // Two small numbers side by side are common in any text.
        let isWord = isText == true && spelling != .encoded(Regrouping.name)
        isWeak = !isWord && !(spelling == .plain && value.bytes.isWholeField(match.range))
      }
      open.mark(match.range)
      add(match, in: value.bytes, to: open, isWeak: isWeak)
    } loneAnchor: { offset in
      isText = isText ?? value.isText
      guard isText == false else { return }
      open.hasLoneAnchor = true
      open.mark(offset..<offset + 1)
    }
    guard value.kind == .ocr else { return }
    for match in scanner.matcher.matches(inOCR: value.bytes) { open.add(match, in: value.bytes) }
  }

  private func add(_ match: Match, in bytes: Bytes, to open: OpenValue, isWeak: Bool, at origin: Value.Origin? = nil) {
    open.add(
      match, in: bytes, isWeak: isWeak, isDigest: scanner.matcher.isDigest(form: match.form),
      secret: noteSecret(of: match, in: bytes), includedAt: origin)
  }

  /// Keeps what a detector matched for masking, and returns it. Nil for a seed's match.
  private func noteSecret(of match: Match, in bytes: Bytes) -> String? {
    guard match.target >= seedCount else { return nil }
    let matched = bytes.slice(match.range.lowerBound, match.range.upperBound)
    // A path could have a raw key in either spelling.
    let spellings = matched.looksLikeText ? [matched.string] : [Hex.encode(matched), Base64.encode(matched.array)]
    for secret in spellings { result.secrets[secret] = min(result.secrets[secret] ?? .max, match.target - seedCount) }
    return spellings[0]
  }

  func include(_ raw: Value, seam: Int?, inValue handle: Int) {
    let open = stack[handle]
    open.hasIncludedBytes = true
    scanner.scan(raw.bytes) { match in
      if let seam, match.range.lowerBound >= seam || match.range.upperBound <= seam { return }
      add(match, in: raw.bytes, to: open, isWeak: match.needsWordBoundaries, at: raw.origin)
    } loneAnchor: { _ in
      open.hasLoneAnchor = true
    }
  }

  func leaf(_ value: Value, at cursor: Cursor) {}

  func liveValuesAreComplete(inValue handle: Int) { stack[handle].leftoversAreDeleted = true }

  func close(at cursor: Cursor) {
    if !top.isClean { reportUnexplainedHits(at: cursor) }
    depth -= 1
    top = stack[depth - 1]
  }

  // MARK: Reporting

  private func reportUnexplainedHits(at cursor: Cursor) {
    let original = top.rewrites.map { stack[$0].hits } ?? []
    let unexplained = top.hits.filter { hit in
      !log.explains(hit, since: top.openedAt) && !original.contains { $0.accounts(for: hit) }
    }
    for hit in unexplained.sorted(by: { $0.target < $1.target }) {
      log.add(hit)
      if hit.isWeak && !listsWeakMatches {
        result.weakMatches[hit.target, default: 0] += hit.count
      } else if !isOutranked(hit) {
        record(hit, at: cursor)
      }
    }
  }

  /// Whether a seed or a more particular detector accounts for what a detector found.
  private func isOutranked(_ hit: OpenValue.Hit) -> Bool {
    guard hit.target >= seedCount else { return false }
    // Encodings make a value up to about three times as long. A session that only holds a seed is more than that seed.
    if hit.isByName && 3 * top.longestSecretInside >= hit.range.count { return true }
    if log.hasTexts(of: hit, since: top.openedAt) { return true }
    guard hit.count == 1 else { return false }
    let isOverlapped = top.hits.contains { other in
      other.target < hit.target && !other.isWeak && other.range.overlaps(hit.range)
        && 2 * other.range.count >= hit.range.count
    }
    return isOverlapped || (top.longestSecretInside > 0 && isEscapedSeed(hit.bytes))
  }

  private func isEscapedSeed(_ secret: [UInt8]) -> Bool {
    Escaping.allCases.contains { escaping in
      let plain = ByteBuffer()
      defer { withExtendedLifetime(plain) {} }
      guard secret.withBytes({ escaping.decode($0, into: plain) }) else { return false }
      var isSeed = false
      scanner.scan(plain.bytes) { isSeed = isSeed || ($0.target < seedCount && 2 * $0.range.count >= plain.count) }
      return isSeed
    }
  }

  private func record(_ hit: OpenValue.Hit, at cursor: Cursor) {
    let (spelling, detector) = (scanner.matcher.spelling(ofForm: hit.form), scanner.matcher.detector(for: hit.target))
    if !hit.isWeak && (detector?.category ?? .secret) == .secret {
      for open in stack[..<(depth - 1)] { open.longestSecretInside = max(open.longestSecretInside, hit.range.count) }
    }
    if cursor.cookie != nil || hit.isDoubtful { log.addTexts(of: hit) }
    let kind = SightingList.Place.Kind(
      target: hit.target, claim: hit.claim, isDeleted: cursor.isDeleted || top.leftoversAreDeleted, isWeak: hit.isWeak)
    let encodings = cursor.trail.count { $0.role == .encoding } + (spelling == .plain ? 0 : 1)
    let place = SightingList.Place(kind, trail: cursor.trail, isDigest: hit.isDigest)
    found.add(at: place, encodings: encodings, copies: hit.count, secrets: hit.secrets) {
      let locator = HitLocator(hit: hit, openValues: stack[..<depth])
      var sighting = Sighting(
        subject: detector.map { .detector($0) } ?? .seed(hit.target), trail: cursor.trail.map(OwnedStep.init),
        storedIn: locator.storedIn, isDeleted: kind.isDeleted, isWeak: hit.isWeak, isDigest: hit.isDigest,
        isInKey: top.value.kind == .key, stored: locator.storedText)
      sighting.claim = hit.claim
      sighting.offsetInValue = locator.offsetInValue
      sighting.cookie = cursor.cookie.map(Sighting.CookieFacts.init)
      sighting.trail += locator.stepsWithinValue(isWholeFile: sighting.trail.isEmpty)
      switch spelling {
      case .plain: break
      case .encoded(let name), .digest(let name): sighting.trail.append(OwnedStep(format: name, role: .encoding))
      }
      return sighting
    }
  }

  // MARK: Parts on other threads

  private struct Part: Sendable {
    let enclosing: OpenValue.Matches
    let found: SightingList
    let log: ReportLog
    let result: Result
  }

  func forks() -> @Sendable () -> any ForkingVisitor {
    let origin = top.value.origin
    let isClean = top.isClean
    let hasLoneAnchor = top.hasLoneAnchor
    let hasIncludedBytes = top.hasIncludedBytes
    return { [matcher = scanner.matcher, listsWeakMatches] in
      let fork = HitCollector(matcher: matcher, listsWeakMatches: listsWeakMatches)
      fork.top.value.origin = origin
      fork.top.isClean = isClean
      fork.top.hasLoneAnchor = hasLoneAnchor
      fork.top.hasIncludedBytes = hasIncludedBytes
      return fork
    }
  }

  func finishPart() -> any Sendable {
    Part(enclosing: top.matches, found: found, log: log, result: takeResult())
  }

  func join(_ part: any Sendable) {
    guard let part = part as? Part else { preconditionFailure("only a fork can be joined") }
    top.add(part.enclosing)
    found.add(contentsOf: part.found)
    result.weakMatches.merge(part.result.weakMatches, uniquingKeysWith: +)
    result.secrets.merge(part.result.secrets, uniquingKeysWith: min)
    result.exhaustedDetectors.formUnion(part.result.exhaustedDetectors)
    log.add(part.log)
  }
}
