import AtRestReading

/// What a place is shown with: its exchange, its row, the lines round it, or its dictionary.
struct Surroundings {
  private enum Kind {
    case exchange
    case row(OwnedStep)
    case lines(around: OwnedStep)
    /// The values that the same reader has found beside it.
    case siblings(format: String)
    /// For what a whole file decodes to, which is shown with the file's own text.
    case file
  }

  private static let linesEitherSide = 3

  /// The steps that all its values start with.
  private let prefix: [OwnedStep]
  private let kind: Kind

  /// Nil for a whole file.
  init?(of place: [OwnedStep]) {
    if let url = place.lastIndex(where: { $0.role == .url }) {
      prefix = Array(place[...url])
      kind = .exchange
    } else if let cell = place.lastIndex(where: \.isCell) {
      prefix = Array(place[..<cell])
      kind = .row(place[cell])
    } else if let line = place.lastIndex(where: \.isLine) {
      prefix = Array(place[..<line])
      kind = .lines(around: place[line])
    } else if let last = place.lastIndex(where: { $0.role != .layer && $0.role != .encoding }) {
      // A keychain item is a record of its own.
      prefix = Array(place[..<(place[last].format == "keychain" ? 1 : last)])
      kind = .siblings(format: place[last].format)
    } else {
      guard !place.isEmpty else { return nil }
      prefix = []
      kind = .file
    }
  }

  /// Whether its first values say what it is, as an id or a header does.
  var isRecord: Bool {
    switch kind {
    case .exchange, .row: true
    case .lines, .siblings, .file: false
    }
  }

  var heading: String {
    guard case .row(let cell) = kind else { return prefix.location }
    return (prefix + [cell.row]).location
  }

  /// A quick test, which spares making text of a million rows. The trail lacks the first `leading` steps.
  func mayHold(_ trail: Trail, after leading: Int) -> Bool {
    let index = prefix.count - leading
    guard case .row(let cell) = kind, let row = cell.number, index >= 0 else { return trail.count >= index }
    return index < trail.count && trail[index].number == row
  }

  func holds(_ trail: [OwnedStep]) -> Bool {
    guard trail.starts(with: prefix) else { return false }
    let next = trail.dropFirst(prefix.count).first
    switch kind {
    case .exchange, .file:
      return true
    case .row(let cell):
      return next?.isCell == true && next?.owner == cell.owner && next?.number == cell.number
    case .lines(let line):
      guard let number = next?.number, next?.isLine == true, let centre = line.number else { return false }
      return abs(number - centre) <= Self.linesEitherSide
    case .siblings(let format):
      return next?.format == format
    }
  }

  /// Where one of its values is, below the heading.
  func location(of trail: [OwnedStep]) -> String {
    var steps = Array(trail.dropFirst(prefix.count))
    if let first = steps.first, first.isCell { steps[0] = first.column }
    return steps.location
  }
}

extension OwnedStep {
  fileprivate var isLine: Bool { role == .position && name == "line" }

  /// For a cell: only its column.
  var column: OwnedStep { OwnedStep(format: format, role: .key, name: name) }
}
