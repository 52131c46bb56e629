import AtRestReading

/// Keeps a screenful out of any number of lines: the marked ones, and the others that are nearest to them.
struct PlaceLines {
  struct Line: Hashable {
    /// Empty where the view is of one file.
    var file = ""
    var trail: [OwnedStep]
    var excerpt: Excerpt
    var remark = ""
    var isDeleted: Bool
    var isMarked: Bool
  }

  typealias Numbered = (number: Int, line: Line)

  private static let most = 24
  private static let mostBesideMarked = 4
  /// Beyond this many, lines are no longer checked for repeats.
  private static let mostCompared = 10_000

  private(set) var count = 0
  private(set) var markedCount = 0
  private var live: [Numbered] = []
  private var deleted: [Numbered] = []
  private var first: [Numbered] = []
  private var before: [Numbered] = []
  private var after: [Numbered] = []
  private var seen: Set<Line> = []

  mutating func add(_ line: Line) {
    guard seen.count >= Self.mostCompared || seen.insert(line).inserted else { return }
    let numbered = (count, line)
    count += 1
    func keep(in lines: inout [Numbered]) { if lines.count < Self.most { lines.append(numbered) } }
    if line.isMarked {
      markedCount += 1
      if line.isDeleted { keep(in: &deleted) } else { keep(in: &live) }
      return
    }
    keep(in: &first)
    guard markedCount == 0 else { return keep(in: &after) }
    if before.count == Self.most { before.removeFirst() }
    before.append(numbered)
  }

  /// In their order. The first lines of a record say what it is, so they come before distant neighbours.
  func chosen(isRecord: Bool) -> [Numbered] {
    let room = Self.most - min(Self.mostBesideMarked, count - markedCount)
    // Old versions must not crowd out the live value, nor the other way round.
    let liveCount = min(live.count, max(room / 2, room - deleted.count))
    let marked = live.prefix(liveCount) + deleted.prefix(room - liveCount)
    let centre = marked.map(\.number).min() ?? 0
    let nearest = (before + after).sorted {
      (abs($0.number - centre), $0.number) < (abs($1.number - centre), $1.number)
    }
    var others = nearest
    if isRecord {
      others = nearest.prefix(6) + first.prefix(14) + nearest
    } else if count > Self.most {
      others = Array(nearest.prefix(10))
    }
    var numbers: Set<Int> = []
    return (marked + others).filter { numbers.insert($0.number).inserted }.prefix(Self.most).sorted {
      $0.number < $1.number
    }
  }
}
