import AtRestModel

/// Lays text out in a terminal's columns and colours. It makes all text safe to print.
struct TextLayout {
  typealias Piece = (text: String, style: Colour)

  let width: Int
  private let usesColour: Bool
  /// In a file or a pipe a long path stays whole, so that it can be searched for.
  private let breaksWords: Bool

  init(_ options: RenderOptions) {
    width = min(max(options.width ?? 100, 30), 120)
    usesColour = options.colour
    breaksWords = options.width != nil
  }

  /// Wrapped text, with a label in the margin of its first line. A label that is too long has a line to itself.
  func lines(_ piece: Piece, label: Piece = ("", .plain), margin: Int, hanging: String = "", sparing spared: Int = 0)
    -> [String]
  {
    let blank = "".padded(to: margin)
    let room = max(1, width - margin - spared)
    var body = piece.text.printable.wrapped(to: room, hanging: hanging)
    if breaksWords { body = body.flatMap { $0.broken(every: room) } }
    let lines = body.map { styled($0, piece.style) }
    let name = label.text.printable
    guard name.isEmpty || name.columns < margin else {
      return [styled(name.elided(to: width), label.style)] + lines.map { blank + $0 }
    }
    return [styled(name, label.style) + "".padded(to: margin - name.columns) + lines[0]]
      + lines.dropFirst().map { blank + $0 }
  }

  /// Wrapped text with a label before it, and an id at the right edge of its first line.
  func heading(_ piece: Piece, label: Piece, id: String, margin: Int) -> [String] {
    let title = lines(piece, label: label, margin: margin, sparing: id.count + 2)
    return lines([title[0]], endingWith: (id, .dim), margin: margin) + title.dropFirst()
  }

  /// Adds text at the right edge of the last line, or of a line of its own if there is no room.
  func lines(_ lines: [String], endingWith piece: Piece, margin: Int) -> [String] {
    guard let last = lines.last, !piece.text.isEmpty else { return lines }
    let text = piece.text.printable
    let visible = usesColour ? last.replacing(/\e\[[0-9;]*m/, with: "") : last
    let gap = width - visible.columns - text.columns
    guard gap >= 2 else { return lines + self.lines(piece, margin: margin) }
    return lines.dropLast() + [last + "".padded(to: gap) + styled(text, piece.style)]
  }

  func styled(_ text: String, _ style: Colour) -> String {
    style.applied(to: text, if: usesColour)
  }
}

extension Severity {
  var style: Colour {
    switch self {
    case .critical: .boldRed
    case .high: .red
    case .medium: .yellow
    case .low: .cyan
    case .info: .dim
    }
  }
}
