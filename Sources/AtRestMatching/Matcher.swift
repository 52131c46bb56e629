import AtRestModel
import AtRestSupport

/// A seed's form or a detector's secret, found in some bytes.
package struct Match {
  /// The index of a seed, or the number of seeds plus the index of a detector.
  package let target: Int
  package var range: Range<Int>
  /// For `Matcher.spelling(ofForm:)`.
  package var form: Int?
  /// Whether it counts only as a whole value or a whole word.
  package var needsWordBoundaries = false
  package var claim = Claim.firm
}

/// Every form of every seed and the anchors of every detector, compiled for one pass over the bytes.
package final class Matcher: Sendable {
  package let seeds: [Seed]
  package let detectors: [Detector]
  /// The most bytes that a match and the context that decides it can span.
  package let longestMatch: Int
  /// Whether anything that is looked for could be stored as a number.
  package let wantsNumbers: Bool
  /// Whether a number could match by its digits, and not only by its name.
  package let wantsEveryNumber: Bool

  let compiled: [CompiledDetector]
  private let forms: [(seed: Int, form: SeedForm)]
  /// Their ids follow those of the forms.
  private let anchors: [(detector: Int, length: Int)]
  private let longForms: SampledSearch
  // These three are for the other forms and the anchors.
  private let search: LiteralSearch
  private let filter: StartFilter
  private let ids: [Int]

  /// `deep` adds each seed under every single-byte XOR.
  package init(seeds: [Seed], detectors: [Detector] = [], deep: Bool = false) throws {
    self.seeds = seeds
    self.detectors = detectors
    compiled = try detectors.map(CompiledDetector.init)
    forms = seeds.enumerated().flatMap { index, seed in
      SeedForm.all(ofEveryValueOf: seed, deep: deep).map { (index, $0) }
    }
    anchors = detectors.enumerated().flatMap { index, detector in detector.anchors.map { (index, $0.utf8.count) } }
    let all = forms.map(\.form)
    let short = all.indices.filter { all[$0].bytes.count < SampledSearch.shortestLiteral }
    longForms = SampledSearch(
      all.enumerated().filter { $1.bytes.count >= SampledSearch.shortestLiteral }.map { ($0, $1.bytes) })
    ids = short + (all.count..<all.count + anchors.count)
    let literals =
      short.map {
        LiteralSearch.Literal(bytes: Array(all[$0].bytes.drop { $0 == 0 }), ignoresCase: all[$0].ignoresCase)
      }
      + detectors.flatMap(\.anchors).map { LiteralSearch.Literal(bytes: Array($0.utf8), ignoresCase: true) }
    search = try LiteralSearch(literals)
    filter = StartFilter(literals)
    longestMatch = forms.reduce(512) { max($0, 2 * $1.form.bytes.count) }
    func isNumeric(_ text: some Sequence<UInt8>) -> Bool { text.allSatisfy { $0.isDigit || $0 == "." || $0 == "-" } }
    let hasNumericSeed = seeds.lazy.flatMap(\.variants).contains {
      PunctuatedNumber($0) != nil || isNumeric($0.value.utf8)
    }
    wantsNumbers = !detectors.isEmpty || hasNumericSeed
    // The hex of a short word can be all digits too. No integer has more than 40 characters.
    wantsEveryNumber =
      hasNumericSeed || all.contains { $0.bytes.count <= 40 && isNumeric($0.bytes) }
      || detectors.flatMap(\.anchors).contains { isNumeric($0.utf8) }
  }

  package var targetCount: Int { seeds.count + detectors.count }

  /// Nil if the target is a seed.
  package func detector(for target: Int) -> Detector? { target < seeds.count ? nil : detectors[target - seeds.count] }

  package func spelling(ofForm index: Int?) -> SeedForm.Spelling { index.map { forms[$0].form.spelling } ?? .plain }

  package func isDigest(form index: Int?) -> Bool {
    if case .digest = spelling(ofForm: index) { true } else { false }
  }

  /// The seeds that text from OCR shows, allowing for its mistakes. Each match spans the whole text.
  package func matches(inOCR text: Bytes) -> [Match] {
    let string = text.string
    return seeds.indices.filter { OCRForm(seeds[$0]).occurs(in: string) }.map {
      Match(target: $0, range: 0..<text.count)
    }
  }

  private func confirm(literal: Int, endingAt end: Int, in bytes: Bytes, using workspace: Expression.Workspace)
    -> Match?
  {
    guard literal >= forms.count else { return confirm(form: literal, endingAt: end, in: bytes) }
    let (detector, length) = anchors[literal - forms.count]
    return compiled[detector].secret(near: end - length..<end, in: bytes, using: workspace)
      .map { Match(target: seeds.count + detector, range: $0.range, claim: $0.claim) }
  }

  private func confirm(form index: Int, endingAt end: Int, in bytes: Bytes) -> Match? {
    let (seed, form) = forms[index]
    var start = end - form.bytes.count
    guard start >= 0, end <= bytes.count else { return nil }
    let found = bytes.slice(start, end)
    guard form.bytes.withBytes({ form.ignoresCase ? found.startsIgnoringCase(with: $0) : found == $0 }) else {
      return nil
    }
    switch form.check {
    case .nothing:
      break
    case .base64Edges(let edges):
      guard edges.admit(start..<end, in: bytes) else { return nil }
    case .number(let number):
      guard let first = number.start(endingAt: end, in: bytes) else { return nil }
      start = first
    }
    return Match(target: seed, range: start..<end, form: index, needsWordBoundaries: form.needsWordBoundaries)
  }

  /// Searches on one thread.
  package final class Scanner {
    package let matcher: Matcher
    private let searcher: LiteralSearch.Searcher
    private let workspace = Expression.Workspace()
    private let filter: StartFilter
    private let longForms: SampledSearch

    package init(_ matcher: Matcher) {
      self.matcher = matcher
      searcher = LiteralSearch.Searcher(matcher.search)
      filter = matcher.filter
      longForms = matcher.longForms
    }

    /// The ids of the detectors whose expressions have hit their limit since the last call.
    package func takeExhausted() -> Set<String> { workspace.takeExhausted() }

    /// A quick test, which is only ever wrong by saying yes.
    package func mayMatch(_ bytes: Bytes) -> Bool {
      bytes.count > StartFilter.longestBuffer || longForms.mayMatch(bytes) || filter.mayMatch(bytes)
    }

    /// Calls `found` with the last byte of each form and anchor, even where what lies beside it keeps it from being a match.
    package func findCandidates(in bytes: Bytes, found: (_ offset: Int) -> Void) {
      var position = 0
      longForms.search(bytes, from: &position, before: bytes.count) { _, end in found(end - 1) }
      searcher.search(bytes) { _, end in found(end - 1) }
    }

    /// Calls `found` for each match, roughly in order.
    package func scan(_ bytes: Bytes, found: (Match) -> Void) { scan(bytes, found: found, loneAnchor: { _ in }) }

    /// The same. `loneAnchor` gets the last byte of each anchor at which its detector finds nothing.
    package func scan(_ bytes: Bytes, found: (Match) -> Void, loneAnchor: (Int) -> Void) {
      func confirm(_ id: Int, _ end: Int) {
        if let match = matcher.confirm(literal: id, endingAt: end, in: bytes, using: workspace) {
          found(match)
        } else if id >= matcher.forms.count {
          loneAnchor(end - 1)
        }
      }
      var position = 0
      searcher.search(bytes) { literal, end in
        longForms.search(bytes, from: &position, before: end, found: confirm)
        confirm(matcher.ids[literal], end)
      }
      longForms.search(bytes, from: &position, before: bytes.count, found: confirm)
    }
  }
}
