import AtRestMatching
import AtRestReading
import AtRestSupport

/// A value that is being decoded, where a pattern matches in it, and which of that was printed from further in.
/// Instances are reused.
final class MatchedValue {
  /// A mark reaches this far past its match, which bounds the work on a buffer that is full of matches.
  private static let reachOfMark = 64
  /// A match up to this long is printed whole even if a part of it was printed before.
  private static let longestKeptWhole = 128

  @exclusivity(unchecked) private(set) var value = Value(.empty, .bytes)
  /// Whether nothing matches in it.
  @exclusivity(unchecked) var isClean = true
  /// Whether it was decoded from base64 or the like, so that its text is not in the enclosing value.
  @exclusivity(unchecked) var isEncoded = false
  @exclusivity(unchecked) var leftoversAreDeleted = false
  /// The handle of the value that this one only unescapes.
  @exclusivity(unchecked) var rewrites: Int?
  @exclusivity(unchecked) var raw = RawMatches()
  @exclusivity(unchecked) var printedTexts = PrintedTexts()
  @exclusivity(unchecked) private var printedRanges: [Range<Int>] = []
  /// In order. Every match overlaps one.
  @exclusivity(unchecked) private var marks: [Range<Int>] = []
  private var hashesOfMatches: Set<Int>?
  private let searcher: PatternSearcher

  init(searcher: PatternSearcher) {
    self.searcher = searcher
  }

  func reset(to value: Value) {
    if !isClean {
      raw = RawMatches()
      printedTexts = PrintedTexts()
      printedRanges.removeAll(keepingCapacity: true)
      marks.removeAll(keepingCapacity: true)
      hashesOfMatches = nil
    }
    self.value = value
    isClean = true
    isEncoded = false
    leftoversAreDeleted = false
    rewrites = nil
  }

  func search() {
    searcher.forEachMatch(in: value.bytes) { match in
      marks.append(match.lowerBound..<match.upperBound + Self.reachOfMark)
      return match.upperBound + Self.reachOfMark
    }
    isClean = marks.isEmpty
  }

  func mayMatch(in range: Range<Int>) -> Bool { marks.firstIndex(overlapping: range) != nil }

  /// Takes note of a match that was printed from a value inside this one.
  func notePrinted(_ text: Bytes, isEncoded: Bool) {
    if let start = value.bytes.offset(of: text) {
      let adjoining = printedRanges.last?.upperBound == start ? printedRanges.popLast() : nil
      printedRanges.append((adjoining?.lowerBound ?? start)..<start + text.count)
    } else if !isEncoded {
      printedTexts.insert(text)
    }
  }

  func hasMatch(_ text: Bytes) -> Bool {
    if hashesOfMatches == nil {
      var hashes: Set<Int> = []
      forEachMatch { hashes.insert(value.bytes.slice($0.lowerBound, $0.upperBound).hashValue) }
      hashesOfMatches = hashes
    }
    return hashesOfMatches?.contains(text.hashValue) == true || raw.contains(text)
  }

  /// Calls `found` in order for the matches in `value` that nothing printed explains.
  func forEachUnexplainedMatch(_ found: (Range<Int>) -> Void) {
    let printed = printedRanges.merged
    forEachMatch { match in
      for rest in matches(in: match, of: value.bytes, outside: printed.overlapping(match)) {
        unexplained(rest, in: value.bytes).forEach(found)
      }
    }
  }

  /// What is left of a match once the texts that were printed from copies are taken out.
  func unexplained(_ match: Range<Int>, in bytes: Bytes) -> [Range<Int>] {
    guard !printedTexts.isEmpty else { return [match] }
    let rest = matches(in: match, of: bytes, outside: printedTexts.ranges(in: match, of: bytes)[...])
    if rest.isEmpty || wasPrintedUnescaped(bytes.slice(match.lowerBound, match.upperBound)) { return [] }
    return match.count <= Self.longestKeptWhole ? [match] : rest
  }

  private func forEachMatch(_ found: (Range<Int>) -> Void) {
    guard let first = marks.first else { return }
    searcher.forEachMatch(in: value.bytes, from: first.lowerBound) { match in
      found(match)
      return match.upperBound
    }
  }

  private func wasPrintedUnescaped(_ text: Bytes) -> Bool {
    let plain = ByteBuffer()
    defer { withExtendedLifetime(plain) {} }
    return Escaping.allCases.contains { escaping in
      plain.removeAll()
      guard escaping.decode(text, into: plain), plain.count > 0 else { return false }
      let printed = printedTexts.ranges(in: 0..<plain.count, of: plain.bytes)
      return matches(in: 0..<plain.count, of: plain.bytes, outside: printed[...]).isEmpty
    }
  }

  /// A greedy match runs past what was printed, and may hold another that was not.
  private func matches(in match: Range<Int>, of bytes: Bytes, outside printed: ArraySlice<Range<Int>>) -> [Range<Int>] {
    guard !printed.isEmpty else { return [match] }
    var found: [Range<Int>] = []
    var start = match.lowerBound
    func search(upTo end: Int) {
      guard !bytes.slice(start, end).trimmed.isEmpty else { return }
      searcher.forEachMatch(in: bytes.slice(start, end)) { rest in
        found.append(start + rest.lowerBound..<start + rest.upperBound)
        return rest.upperBound
      }
    }
    for range in printed {
      search(upTo: range.lowerBound)
      start = range.upperBound
    }
    search(upTo: match.upperBound)
    return found
  }
}
