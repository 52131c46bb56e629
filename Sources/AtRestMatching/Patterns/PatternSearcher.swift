import AtRestSupport
import Synchronization

/// Finds the matches of a `TextPattern`, on one thread.
package final class PatternSearcher {
  /// Shows other threads whether a searcher is getting on.
  final class Clock: Sendable {
    /// Odd during an attempt, and negative once the searcher is gone.
    fileprivate let ticks = Atomic(0)

    var isStopped: Bool { ticks.load(ordering: .relaxed) < 0 }

    var attempt: [Int]? {
      let now = ticks.load(ordering: .relaxed)
      return now % 2 == 1 ? [ObjectIdentifier(self).hashValue, now] : nil
    }
  }

  private let pattern: TextPattern
  /// Enough for `a.*b` to run over the longest value and back.
  private let workspace = Expression.Workspace(matchLimit: 200_000_000, stackSize: 64 << 20)
  private let clock: Clock
  @exclusivity(unchecked) private var ticks = 0
  /// Whether the pattern has backtracked past the limit. From then on it matches nothing.
  @exclusivity(unchecked) package private(set) var hasGivenUp = false

  package init(_ pattern: TextPattern) {
    self.pattern = pattern
    clock = pattern.makeClock()
  }

  deinit { clock.ticks.store(-1, ordering: .relaxed) }

  /// A quick test, which is only ever wrong by saying yes.
  package func mayMatch(_ text: Bytes) -> Bool { first(in: text, from: 0, mayBeEmpty: true) != nil }

  /// Calls `found` for each match, which returns where to go on. None is empty: a line in which the pattern matches
  /// nothing but empty text, as a lookahead does, matches whole.
  package func forEachMatch(in text: Bytes, from start: Int = 0, _ found: (Range<Int>) -> Int) {
    var position = start
    while position < text.count, let match = first(in: text, from: position, mayBeEmpty: true) {
      let isInOneLine = text.slice(match.lowerBound, match.upperBound).firstIndex(of: 0x0A) == nil
      if !match.isEmpty && (isInOneLine || pattern.spansLines) {
        position = max(found(match), match.upperBound)
        continue
      }
      // All the lines that it touched are taken singly, since it would run as far again from each of them.
      position += text.from(position).skipBack(from: match.lowerBound - position) { $0 != "\n" }
      while position <= match.upperBound && position < text.count {
        position = searchLine(of: text, from: position, found)
      }
    }
  }

  /// Returns where to go on.
  private func searchLine(of text: Bytes, from start: Int, _ found: (Range<Int>) -> Int) -> Int {
    let line = text.upTo(text.firstIndex(of: 0x0A, from: start) ?? text.count)
    var position = start
    while position < line.count, let match = first(in: line, from: position, mayBeEmpty: false) {
      position = max(found(match), match.upperBound)
    }
    let isWholeLine = start < line.count && (start == 0 || text[start - 1] == "\n")
    if position == start, isWholeLine, mayMatch(line.from(start)) { position = found(start..<line.count) }
    return max(position, line.count + 1)
  }

  private func first(in text: Bytes, from start: Int, mayBeEmpty: Bool) -> Range<Int>? {
    guard !hasGivenUp else { return nil }
    clock.ticks.store(ticks + 1, ordering: .relaxed)
    let match = pattern.expression.firstMatch(in: text, from: start, mayBeEmpty: mayBeEmpty, using: workspace)
    ticks += 2
    clock.ticks.store(ticks, ordering: .relaxed)
    if match == nil && !workspace.exhausted.isEmpty { hasGivenUp = true }
    return match
  }
}
