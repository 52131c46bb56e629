import AtRestReading
import AtRestSupport

/// Groups the matches of one value into lines, and says where in the value each is.
struct LineBuilder {
  private let value: Value
  private let isText: Bool
  private let trail: [OwnedStep]
  private let isDeleted: Bool
  private let isUnusedSpace: Bool
  private let hasLines: Bool
  private var ranges: [Range<Int>] = []
  private var lineNumber: Int
  private var countedUpTo = 0

  /// `leading` are the steps that say what the whole store is.
  init(_ value: Value, at cursor: Cursor, leading: [OwnedStep], isUnusedSpace: Bool) {
    self.value = value
    self.isUnusedSpace = isUnusedSpace
    isText = value.isText
    trail = leading + cursor.trail.map(OwnedStep.init)
    isDeleted = cursor.isDeleted || isUnusedSpace
    hasLines = isText && value.kind != .key && (cursor.trail.isEmpty || value.bytes.firstIndex(of: 0x0A) != nil)
    lineNumber = value.origin.line
  }

  /// Matches come in order. Returns the line before this one's, once that is complete.
  mutating func add(_ match: Range<Int>) -> MatchedLine? {
    defer { ranges.append(match) }
    guard let first = ranges.first, let last = ranges.last else { return nil }
    guard match.upperBound - first.lowerBound <= MatchedLine.longestWhole else { return finish() }
    let between = value.bytes.slice(last.upperBound, match.lowerBound)
    return between.contains { isText ? $0 == "\n" : !$0.isPrintable } ? finish() : nil
  }

  mutating func finish() -> MatchedLine? {
    guard let start = ranges.first?.lowerBound else { return nil }
    defer { ranges.removeAll() }
    var steps = trail
    if hasLines {
      lineNumber += value.bytes.slice(countedUpTo, start).occurrences(of: 0x0A)
      countedUpTo = start
      steps.append(.line(lineNumber))
    } else if !isText {
      steps.append(offset(value.origin.offset + start))
    }
    return placed(MatchedLine(ranges, in: value.bytes, isText: isText), at: steps)
  }

  /// For a match in raw bytes, which may be those of a sidecar.
  func line(for ranges: [Range<Int>], of raw: RawMatches.Match) -> MatchedLine {
    let isSidecar = Store.sidecarSuffixes.contains(where: raw.file.hasSuffix)
    let sidecar = isSidecar ? [OwnedStep(format: "sidecar", role: .part, name: raw.file)] : []
    let line = raw.bytes.withBytes { MatchedLine(ranges, in: $0, isText: false) }
    return placed(line, at: trail + sidecar + [offset(raw.offset + ranges[0].lowerBound)])
  }

  private func offset(_ number: Int) -> OwnedStep { .offset(number, isUnused: isUnusedSpace) }

  private func placed(_ line: MatchedLine, at steps: [OwnedStep]) -> MatchedLine {
    var line = line
    line.location = steps.location
    line.isDeleted = isDeleted
    return line
  }
}
