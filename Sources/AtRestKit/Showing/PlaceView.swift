import AtRestReading
import AtRestReports
import AtRestSupport

/// The places that a location names, marked among their surroundings, in a screenful.
package final class PlaceView {
  private static let longestBeside = 160

  private let search: PlaceSearch
  private let best: PlaceSearch.Best
  private let surroundings: Surroundings?
  private let showsInternals: Bool
  private var kept = PlaceLines()
  /// The values at the place, in case none of them has a leaf.
  private var unlisted = PlaceLines()
  /// The value that was last marked by its bytes, and so needs no line as a leaf.
  private var pinned = Bytes.empty
  private var rawPlaces: Set<[UInt8]> = []
  private var file = ""

  init(_ search: PlaceSearch, best: PlaceSearch.Best, showsInternals: Bool) {
    self.search = search
    self.best = best
    self.showsInternals = showsInternals
    // A cookie's value and its other fields are two steps of one name.
    let isOnePlace = Set(best.places.map(\.location)).count == 1 && best.files.count == 1
    let around = isOnePlace ? best.places.first.flatMap(Surroundings.init) : nil
    surroundings = best.isWithinValue && around?.isRecord != true ? nil : around
    for viewed in best.files {
      file = search.hasSeveralFiles && !search.namesFile ? viewed.item.fullPath : ""
      search.walk(viewed) { visitor, leading in prepare(visitor, leading: leading, for: viewed) }
    }
    if kept.markedCount == 0 { kept = unlisted }
  }

  /// Safe for a terminal.
  package var lines: [String] {
    let heading = surroundings.map(\.heading).flatMap { $0.isEmpty ? nil : Excerpt($0).text(limit: 400).printable }
    let chosen = chosen
    var lines = heading.map { [$0] } ?? []
    var next = 0
    func skip(to number: Int) {
      if number > next { lines.append("  … \((number - next).counting("more value"))") }
    }
    // Among scattered places, a line for each gap would double the length.
    let showsGaps = surroundings != nil && chosen.count(where: \.line.isMarked) == kept.markedCount
    for (number, line) in chosen {
      if showsGaps { skip(to: number) }
      next = showsGaps ? number + 1 : next + 1
      let location = [line.file, surroundings?.location(of: line.trail) ?? line.trail.location].filter { !$0.isEmpty }
      let place = Excerpt(location.joined(separator: ": "), limit: 400).text(limit: 400)
      let text = line.excerpt.text(limit: limit(of: line)) + (line.remark.isEmpty ? "" : "   (\(line.remark))")
      lines.append((line.isMarked ? "> " : "  ") + ShownValue.line(at: place, text, isDeleted: line.isDeleted))
    }
    skip(to: kept.count)
    return lines
  }

  /// Whether some of what is at the place itself had no room.
  package var isPartial: Bool {
    let marked = chosen.map(\.line).filter(\.isMarked)
    return marked.count < kept.markedCount || marked.contains { $0.excerpt.isCut(to: limit(of: $0)) }
  }

  /// The marked lines alone.
  var values: [(file: String, value: ShownValue)] {
    chosen.map(\.line).filter(\.isMarked).map { line in
      (line.file, ShownValue(trail: line.trail, value: line.excerpt.text(limit: .max), isDeleted: line.isDeleted))
    }
  }

  private var chosen: [PlaceLines.Numbered] { kept.chosen(isRecord: surroundings?.isRecord == true) }

  private func limit(of line: PlaceLines.Line) -> Int {
    line.isMarked ? max(2 * Self.longestBeside, 2 * Excerpt.longest / kept.markedCount) : Self.longestBeside
  }

  // MARK: Gathering

  private func prepare(_ visitor: PlaceVisitor, leading: [OwnedStep], for viewed: ViewedFile) {
    var isMarked = false
    let picker = LeafPicker(leading: leading) { self.add($0, isMarked: isMarked) }
    visitor.onValue = { value, match, _ in self.add(value, at: match, in: viewed) }
    visitor.onPiece = { if $1.tail != nil { self.add($0, at: $1, in: viewed) } }
    visitor.onLeaf = { [self] value, cursor, match in
      isMarked = !best.isPinned && match.map(search.isMeant) == true
      let isPinned = value.bytes.pointer == pinned.pointer && value.bytes.count == pinned.count
      pinned = .empty
      let isBeside = surroundings?.mayHold(cursor.trail, after: leading.count) == true && !isPinned
      if isMarked || (isBeside && (!cursor.isDeleted || best.hasDeleted)) { picker.leaf(value, at: cursor) }
    }
  }

  private func add(_ leaf: Leaf, isMarked: Bool) {
    guard isMarked || surroundings?.holds(leaf.trail) == true else { return }
    let shown = ShownValue(leaf)
    guard showsInternals || !Internals.include(shown) || (isMarked && best.places.contains(leaf.trail)) else {
      if isMarked { unlisted.add(line(shown, isMarked: true)) }
      return
    }
    kept.add(line(shown, isMarked: isMarked))
  }

  private func line(_ shown: ShownValue, isMarked: Bool) -> PlaceLines.Line {
    PlaceLines.Line(
      file: file, trail: shown.trail,
      excerpt: Excerpt(shown.readable, limit: isMarked ? Excerpt.longest : Self.longestBeside),
      remark: shown.cookie?.remark ?? "", isDeleted: shown.isDeleted, isMarked: isMarked)
  }

  private func add(_ value: Value, at match: PlaceMatch, in viewed: ViewedFile) {
    pinned = .empty
    guard match.isExact, search.isMeant(match) else { return }
    let lines = PinnedValue(value, match: match, isDecrypted: viewed.keys.store != nil).lines(in: file)
    guard best.isPinned else {
      if kept.markedCount == 0 { for line in lines { unlisted.add(line) } }
      return
    }
    // A page and the free space in it both hold an offset.
    if let focus = match.focus, match.tail?.offset != nil,
      !rawPlaces.insert(Array((file + match.trail.location).utf8) + value.bytes.from(focus).upTo(8)).inserted
    {
      return
    }
    pinned = value.bytes
    for line in lines { kept.add(line) }
  }
}
