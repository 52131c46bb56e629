import AtRestReading
import AtRestSupport

/// Compares every value of a walk with a location.
final class PlaceVisitor: ValueVisitor {
  let wantsNumbers = true
  let wantsLeaves: Bool
  let isOpenValueClean = true
  let longestMatch = 0

  /// Hears of each value at or beneath the location, and whether it lies within an earlier one that is at it.
  var onValue: (Value, PlaceMatch, _ isNested: Bool) -> Void = { _, _, _ in }
  /// Hears of the raw bytes that are added to a value at the location: a sidecar, or the next piece of a large file.
  var onPiece: (Value, PlaceMatch) -> Void = { _, _ in }
  /// Hears of every leaf.
  var onLeaf: (Value, Cursor, PlaceMatch?) -> Void = { _, _, _ in }

  private let pattern: LocationPattern
  private let landmark: Landmark?
  private let within: Int?
  private let leadingCount: Int
  /// The last trail, as far as it was compared, and the progress before each of its steps and after them all.
  private var steps: [OwnedStep] = []
  private var progress = [[LocationPattern.Progress()]]
  private var tails: [Int: LocationTail?] = [:]
  private var openValues: [(trail: [OwnedStep], progress: [LocationPattern.Progress], isDeleted: Bool)] = []

  init(_ pattern: LocationPattern, landmark: Landmark?, within: Int?, leading: [OwnedStep]) {
    self.pattern = pattern
    self.landmark = landmark
    self.within = within
    // Readers join a list's words only for a search.
    wantsLeaves = !pattern.typed.contains("word list")
    leadingCount = leading.count
    for step in leading { push(step) }
  }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    guard let depth = follow(cursor) else { return nil }
    let trail = Array(steps[..<depth])
    let isExact = depth == leadingCount + cursor.trail.count
    if var match = match(value, at: trail, progress: progress[depth], isExact: isExact, isDeleted: cursor.isDeleted) {
      match.cookie = cursor.cookie.flatMap(CookieFlags.init)
      onValue(value, match, openValues.last?.trail == trail)
    }
    guard isExact else { return nil }
    openValues.append((trail, progress[depth], cursor.isDeleted))
    return openValues.count - 1
  }

  func close(at cursor: Cursor) { openValues.removeLast() }

  func include(_ raw: Value, seam: Int?, inValue handle: Int) {
    let open = openValues[handle]
    guard seam == nil,
      let match = match(raw, at: open.trail, progress: open.progress, isExact: true, isDeleted: open.isDeleted)
    else { return }
    onPiece(raw, match)
  }

  func leaf(_ value: Value, at cursor: Cursor) {
    let match = follow(cursor).flatMap { depth in
      progress[depth].first(where: pattern.isComplete).map { end in
        PlaceMatch(
          trail: Array(steps[..<depth]), rank: .init(shortcuts: end.shortcuts, length: end.position),
          isExact: depth == leadingCount + cursor.trail.count, isDeleted: cursor.isDeleted)
      }
    }
    onLeaf(value, cursor, match)
  }

  /// How many steps it takes to complete the pattern, or all of them if they only start it. Nil if they stray from it.
  private func follow(_ cursor: Cursor) -> Int? {
    let total = leadingCount + cursor.trail.count
    for depth in 0...total {
      guard !progress[depth].isEmpty else { return nil }
      if depth == total || progress[depth].contains(where: pattern.isComplete) { return depth }
      guard depth >= leadingCount else { continue }
      let step = cursor.trail[depth - leadingCount]
      guard pattern.mayName(step, isFirstRow: !steps[..<depth].contains(where: \.isCell)) else { return nil }
      if depth < steps.count && steps[depth].isSame(as: step) { continue }
      steps.removeSubrange(depth...)
      progress.removeSubrange((depth + 1)...)
      push(OwnedStep(step))
    }
    return nil
  }

  private func push(_ step: OwnedStep) {
    progress.append(pattern.advance(progress[steps.count], over: step))
    steps.append(step)
  }

  private func match(
    _ value: Value, at trail: [OwnedStep], progress: [LocationPattern.Progress], isExact: Bool, isDeleted: Bool
  ) -> PlaceMatch? {
    progress.compactMap { progress -> PlaceMatch? in
      var match = PlaceMatch(
        trail: trail, rank: .init(shortcuts: progress.shortcuts, length: progress.position), isExact: isExact,
        isDeleted: isDeleted)
      guard isExact else { return pattern.isComplete(progress) ? match : nil }
      var range = 0..<value.bytes.count
      if !pattern.isComplete(progress) {
        guard let tail = tail(after: progress), let part = tail.range(in: value, isWholeFile: trail.isEmpty) else {
          return nil
        }
        range = tail.offset == nil ? part : part.prefix(1)
        match.tail = tail
        match.focus = part.lowerBound > 0 || tail.offset != nil ? part.lowerBound : nil
        match.isDeleted = isDeleted || tail.isInUnusedSpace
      }
      let stated = within.map { $0 - value.origin.offset }.flatMap { value.isText && range.contains($0) ? $0 : nil }
      if let index = landmark?.index(in: value.bytes, within: range) ?? stated {
        match.focus = stated ?? index
        match.rank.isAtLandmark = true
      }
      return match
    }.max { $0.rank < $1.rank }
  }

  private func tail(after progress: LocationPattern.Progress) -> LocationTail? {
    if let known = tails[progress.position] { return known }
    let tail = LocationTail(pattern.rest(after: progress))
    tails[progress.position] = .some(tail)
    return tail
  }
}

extension OwnedStep {
  fileprivate func isSame(as step: Step) -> Bool {
    role == step.role && number ?? Step.noNumber == step.number && name.utf8.elementsEqual(step.name)
      && owner.utf8.elementsEqual(step.owner) && note.utf8.elementsEqual(step.note)
      && format.utf8.elementsEqual(Bytes(step.format))
  }
}
