import AtRestModel
import AtRestSupport

/// A seed's form, found in some bytes.
package struct SeedMatch {
  package let seed: Int
  package let range: Range<Int>
  /// For `Matcher.spelling(ofForm:)`.
  package let form: Int
  /// Whether it counts only as a whole value or a whole word.
  package let needsWordBoundaries: Bool
}

/// Every form of every seed, compiled for one pass over the bytes.
package final class Matcher: Sendable {
  /// Vectorscan gets only the end of each form, which compiles faster and lets a seed be of any length.
  private static let longestLiteral = 16

  package let seeds: [Seed]
  /// The most bytes that a match and the context that decides it can span.
  package let longestMatch: Int
  /// Whether a seed could be stored as a number.
  package let hasNumericSeed: Bool

  private let forms: [(seed: Int, form: SeedForm)]
  private let shortestLiteral: Int
  private let search: LiteralSearch

  package init(seeds: [Seed]) throws {
    self.seeds = seeds
    forms = seeds.enumerated().flatMap { index, seed in SeedForm.all(of: seed).map { (index, $0) } }
    let literals = forms.map {
      LiteralSearch.Literal(bytes: Self.literal(of: $0.form), ignoresCase: $0.form.ignoresCase)
    }
    search = try LiteralSearch(literals)
    shortestLiteral = literals.map(\.bytes.count).min() ?? .max
    longestMatch = forms.reduce(512) { max($0, 2 * $1.form.bytes.count) }
    hasNumericSeed = seeds.contains { seed in
      PunctuatedNumber(seed) != nil || seed.value.utf8.allSatisfy { $0.isDigit || $0 == "." || $0 == "-" }
    }
  }

  private static func literal(of form: SeedForm) -> [UInt8] {
    let last = form.bytes.lastIndex { $0 != 0 } ?? 0
    let start = min(last, max(0, form.bytes.count - longestLiteral))
    return Array(form.bytes[start...].drop { $0 == 0 })
  }

  package func spelling(ofForm index: Int) -> SeedForm.Spelling { forms[index].form.spelling }

  private func confirm(form index: Int, endingAt end: Int, in bytes: Bytes) -> SeedMatch? {
    let (seed, form) = forms[index]
    var start = end - form.bytes.count
    guard start >= 0 else { return nil }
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
    return SeedMatch(seed: seed, range: start..<end, form: index, needsWordBoundaries: form.needsWordBoundaries)
  }

  /// Searches on one thread.
  package final class Scanner {
    package let matcher: Matcher
    private let searcher: LiteralSearch.Searcher
    private let shortestLiteral: Int

    package init(_ matcher: Matcher) {
      self.matcher = matcher
      searcher = LiteralSearch.Searcher(matcher.search)
      shortestLiteral = matcher.shortestLiteral
    }

    /// Calls `found` for each match, in the order of their ends.
    package func scan(_ bytes: Bytes, found: (SeedMatch) -> Void) {
      guard bytes.count >= shortestLiteral else { return }
      searcher.search(bytes) { literal, end in
        if let match = matcher.confirm(form: literal, endingAt: end, in: bytes) { found(match) }
      }
    }
  }
}
