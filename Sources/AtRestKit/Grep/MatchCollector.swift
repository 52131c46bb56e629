import AtRestMatching
import AtRestReading
import AtRestSupport

/// Searches the values of a store for a pattern, and hands on each match from the deepest place that has it.
///
/// `HitCollector` can drop a seed's raw matches as soon as any value has that seed. Here every match is another text,
/// so each must be accounted for, by its address or else by its text.
final class MatchCollector: ForkingVisitor {
  /// What kept matches from being handed on.
  struct Shortfall: Sendable {
    var hasGivenUp = false
    var hasTooManyRawMatches = false
  }

  /// Most ids are valid base64 or hex, and the noise that they decode to has any shorter text by chance.
  private static let shortestMatchInNoise = 4

  let wantsNumbers = true
  let wantsLeaves = true
  let longestMatch = 8 << 10
  let mostPartsAtOnce: Int
  /// The steps that say what the whole store is.
  var leading: [OwnedStep] = []
  /// Returns whether more lines are wanted.
  var receive: (MatchedLine) -> Bool = { _ in false }

  private let pattern: TextPattern
  private let searcher: PatternSearcher
  private let searchesEveryValue: Bool
  /// The first stands for what encloses the store, or the part of a fork.
  @exclusivity(unchecked) private var stack: [MatchedValue]
  @exclusivity(unchecked) private var depth = 1
  @exclusivity(unchecked) private unowned(unsafe) var top: MatchedValue
  @exclusivity(unchecked) private var isSatisfied = false
  /// A key that matched, which waits to be shown with its value.
  @exclusivity(unchecked) private var key: (line: MatchedLine, trail: [OwnedStep])?
  private var shortfall = Shortfall()
  private var isFork = false
  private var linesOfPart: [MatchedLine] = []

  init(_ pattern: TextPattern, jobs: Int) {
    self.pattern = pattern
    mostPartsAtOnce = 2 * jobs
    searcher = PatternSearcher(pattern)
    searchesEveryValue = pattern.dependsOnSurroundings
    stack = [MatchedValue(searcher: searcher)]
    top = stack[0]
    top.isClean = false
  }

  /// Ends a walk.
  func finish() -> Shortfall {
    sendKey()
    var result = shortfall
    result.hasGivenUp = result.hasGivenUp || searcher.hasGivenUp
    shortfall = Shortfall()
    isSatisfied = false
    for open in stack { open.reset(to: Value(.empty, .bytes)) }
    top.isClean = false
    return result
  }

  // MARK: Searching

  var isOpenValueClean: Bool { top.isClean || isSatisfied }

  func mayWant(_ bytes: Bytes) -> Bool { !isSatisfied && searcher.mayMatch(bytes) }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    if key != nil { sendKey(before: value, at: cursor) }
    if isSatisfied { return nil }
    let offset = value.bytes.isEmpty ? nil : top.value.bytes.offset(of: value.bytes)
    let seemsClean =
      offset.map { top.isClean || !top.mayMatch(in: $0..<$0 + value.bytes.count) }
      ?? (value.isCopyOfSearchedBytes && top.isClean)
    let isKnownClean = seemsClean && !searchesEveryValue
    if isKnownClean && offset != nil { return nil }
    if depth == stack.count { stack.append(MatchedValue(searcher: searcher)) }
    top = stack[depth]
    top.reset(to: value)
    if let step = cursor.trail.last { top.isEncoded = offset == nil && step.role == .encoding && !step.keepsName }
    if value.isRewriteOfEnclosingValue { top.rewrites = cursor.openValue }
    if !isKnownClean { top.search() }
    depth += 1
    return depth - 1
  }

  func include(_ raw: Value, seam: Int?, inValue handle: Int) {
    guard !isSatisfied else { return }
    let open = stack[handle]
    let hasMatch = seam.map { open.raw.search(raw, seam: $0, with: searcher) } ?? open.raw.search(raw, with: searcher)
    if hasMatch { open.isClean = false }
  }

  func leaf(_ value: Value, at cursor: Cursor) {}

  func liveValuesAreComplete(inValue handle: Int) { stack[handle].leftoversAreDeleted = true }

  func close(at cursor: Cursor) {
    if !top.isClean && !isSatisfied { sendUnexplainedMatches(at: cursor) }
    depth -= 1
    top = stack[depth - 1]
  }

  // MARK: Handing on

  private func sendUnexplainedMatches(at cursor: Cursor) {
    let value = top.value
    if top.raw.isTruncated || top.printedTexts.isFull { shortfall.hasTooManyRawMatches = true }
    // What is left over would then seem new, or deleted, without being so.
    if top.printedTexts.isFull || (shortfall.hasTooManyRawMatches && top.leftoversAreDeleted) { return }
    let original = top.rewrites.map { stack[$0] }
    let isNoise = top.isEncoded && cursor.isGuess && !value.isText
    var builder: LineBuilder?
    func makeBuilder() -> LineBuilder {
      LineBuilder(value, at: cursor, leading: leading, isUnusedSpace: top.leftoversAreDeleted)
    }
    top.forEachUnexplainedMatch { match in
      let text = value.bytes.slice(match.lowerBound, match.upperBound)
      if isSatisfied || (isNoise && text.count < Self.shortestMatchInNoise) { return }
      if let original, original.hasMatch(text) { return }
      notePrinted(text)
      if builder == nil { builder = makeBuilder() }
      if let line = builder?.add(match) { send(line) }
    }
    if let line = builder?.finish() {
      if value.kind == .key { hold(key: line, at: cursor) } else { send(line) }
    }
    for raw in top.raw.all where !isSatisfied {
      raw.bytes.withBytes { bytes in
        for match in top.unexplained(raw.range, in: bytes) {
          notePrinted(bytes.slice(match.lowerBound, match.upperBound))
          send(makeBuilder().line(for: [match], of: raw))
        }
      }
    }
  }

  private func notePrinted(_ text: Bytes) {
    var isEncoded = top.isEncoded
    for index in ((isFork ? 0 : 1)..<depth - 1).reversed() {
      if index == 0 || !stack[index].isClean { stack[index].notePrinted(text, isEncoded: isEncoded) }
      isEncoded = isEncoded || stack[index].isEncoded
    }
  }

  private func send(_ line: MatchedLine) {
    sendKey()
    if !isSatisfied { isSatisfied = !receive(line) }
  }

  private func hold(key line: MatchedLine, at cursor: Cursor) {
    sendKey()
    key = (line, cursor.trail.map(OwnedStep.init))
  }

  private func sendKey(before value: Value, at cursor: Cursor) {
    if value.kind != .key, !value.bytes.isEmpty, key?.trail == cursor.trail.map(OwnedStep.init) {
      key?.line.add(valueOfKey: value)
    }
    sendKey()
  }

  private func sendKey() {
    if let line = key.take()?.line { send(line) }
  }

  // MARK: Parts on other threads

  private struct Part: Sendable {
    let lines: [MatchedLine]
    let raw: RawMatches
    let printedTexts: PrintedTexts
    let shortfall: Shortfall
  }

  func forks() -> @Sendable () -> any ForkingVisitor {
    { [pattern, leading, isSatisfied, isClean = top.isClean, jobs = mostPartsAtOnce / 2] in
      let fork = MatchCollector(pattern, jobs: jobs)
      fork.isFork = true
      fork.leading = leading
      fork.isSatisfied = isSatisfied
      fork.top.isClean = isClean
      fork.receive = { [unowned fork] line in
        fork.linesOfPart.append(line)
        return true
      }
      return fork
    }
  }

  func finishPart() -> any Sendable {
    sendKey()
    return Part(lines: linesOfPart, raw: top.raw, printedTexts: top.printedTexts, shortfall: finish())
  }

  func join(_ part: any Sendable) {
    guard let part = part as? Part else { preconditionFailure("only a fork can be joined") }
    part.lines.forEach(send)
    top.raw.add(part.raw)
    if !part.raw.all.isEmpty { top.isClean = false }
    for open in stack[(isFork ? 0 : 1)..<depth] where !open.isClean {
      open.printedTexts.insert(contentsOf: part.printedTexts)
    }
    shortfall.hasGivenUp = shortfall.hasGivenUp || part.shortfall.hasGivenUp
    shortfall.hasTooManyRawMatches = shortfall.hasTooManyRawMatches || part.shortfall.hasTooManyRawMatches
  }
}
