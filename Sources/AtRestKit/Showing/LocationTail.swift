import AtRestMatching
import AtRestReading
import AtRestSupport

/// The end of a finding's location that no reader's trail has: where the match is within a value, and how it is
/// written. `HitLocator` makes those steps.
struct LocationTail {
  private(set) var offset: Int?
  private(set) var isInUnusedSpace = false
  private(set) var line: Int?
  /// What free text calls the match, as in `name=`.
  private var name: String?
  /// Such as "UTF-16".
  private(set) var spelling: String?

  /// Nil unless the steps are all of that kind.
  init?(_ steps: [String]) {
    var rest = steps[...]
    if let last = rest.last, SeedForm.spellingNames.contains(last) || Recipe.stepNames.contains(last) {
      spelling = rest.popLast()
    }
    if rest.first == "across values or in an index" { rest.removeFirst() }
    if rest == ["separate words"] {
      offset = 0
      spelling = rest.popFirst()
    } else if let step = rest.first?.wholeMatch(of: /(unused space at )?offset ([0-9]+)/) {
      offset = Int(step.2)
      isInUnusedSpace = step.1 != nil
      rest.removeFirst()
    } else {
      line = rest.first?.wholeMatch(of: /line ([0-9]+)/).flatMap { Int($0.1) }
      if line != nil { rest.removeFirst() }
      name = rest.popFirst()
    }
    guard rest.isEmpty, offset != nil || line != nil || name != nil || spelling != nil else { return nil }
  }

  /// The part of a value that it names, starting at the match as far as that is known. Nil if the value has none.
  func range(in value: Value, isWholeFile: Bool) -> Range<Int>? {
    let bytes = value.bytes
    if let offset {
      let start = offset - value.origin.offset
      return value.kind != .key && (0..<bytes.count).contains(start) ? start..<bytes.count : nil
    }
    if value.kind == .key, let spelling, Recipe.stepNames.contains(spelling) { return nil }
    guard line != nil || name != nil else { return isWholeFile ? nil : 0..<bytes.count }
    guard value.kind != .key, value.isText else { return nil }
    // Such text is located by line first.
    guard line != nil || (!isWholeFile && bytes.firstIndex(of: 0x0A) == nil) else { return nil }
    guard let range = bytes.range(ofLine: line.map { $0 - value.origin.line } ?? 0) else { return nil }
    guard let name else { return range }
    let text = bytes.upTo(range.upperBound)
    let pattern = PathPattern(masked: name)
    return range.first { index in
      let isStart = "=: \"'".utf8.contains(text[index - 1]) && !" \"'".utf8.contains(text[index])
      return isStart && text.nameAssigned(before: index).map { pattern.isWhole($0.string) } == true
    }.map { $0..<range.upperBound }
  }
}

extension Bytes {
  /// Of the line with this index, without its ending.
  func range(ofLine index: Int) -> Range<Int>? {
    guard index >= 0 else { return nil }
    var start = 0
    for _ in 0..<index {
      guard let end = firstIndex(of: 0x0A, from: start) else { return nil }
      start = end + 1
    }
    guard start < count else { return nil }
    let end = firstIndex(of: 0x0A, from: start) ?? count
    return start..<(end > start && self[end - 1] == "\r" ? end - 1 : end)
  }
}
