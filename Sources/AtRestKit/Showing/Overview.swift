import AtRestReading
import AtRestReports

/// Lays the values of a file out for a person: tables as tables, exchanges in one piece, and the rest a line each.
/// Deleted values are always a line each.
package final class Overview {
  /// How many values were left out as a store's own bookkeeping.
  package private(set) var hiddenCount = 0
  private let width: Int?
  private let showsInternals: Bool
  private let laysOut: Bool
  private let output: (String) -> Void
  private var table: RowTable?
  private lazy var exchanges = ExchangeList { [unowned self] in write($0) }
  private var cookieCount = 0
  private var startsCookie = true
  private var lastCookie: OwnedStep?
  /// The trail of the last PNG.
  private var picture: [OwnedStep]?
  private var hasHeading = false
  /// Whether anything has been printed below the last heading.
  private var hasLines = false
  /// Whether a blank line is due before the next.
  private var endsBlock = false

  /// `width` is the terminal's. Unless it `laysOut`, every value is a line. `output` gets lines that are safe to print.
  package init(width: Int?, showsInternals: Bool, laysOut: Bool, output: @escaping (String) -> Void) {
    self.width = width
    self.showsInternals = showsInternals
    self.laysOut = laysOut
    self.output = output
  }

  package func add(_ shown: ShownValue) {
    if shown.media == "PNG" { picture = shown.trail }
    let isHidden = !showsInternals && (Internals.include(shown) || isInPixels(shown.trail))
    if isHidden { hiddenCount += 1 }
    let trail = shown.trail
    let isLaidOut = laysOut && !shown.isDeleted
    if isLaidOut, let url = trail.firstIndex(where: { $0.role == .url }) {
      finishTable()
      return exchanges.add(shown, below: url, isHidden: isHidden, showsInternals: showsInternals)
    }
    guard !isHidden else { return }
    if isLaidOut, let index = trail.firstIndex(where: \.isCell) { return add(shown, inCellAt: index) }
    if isLaidOut, let index = trail.firstIndex(where: { $0.format == "cookies" }), index + 1 < trail.count,
      trail[index].name != "settings"
    {
      return add(shown, ofCookieAt: index)
    }
    finish()
    write(laysOut ? ShownValue.line(at: shown.location, shown.readable, isDeleted: shown.isDeleted) : shown.line)
  }

  /// Ends the last file, and names the next.
  package func start(heading: String) {
    finish()
    endsBlock = true
    hasLines = hasHeading
    hasHeading = true
    picture = nil
    write("==> \(heading) <==".printable)
    hasLines = false
  }

  package func finish() {
    finishTable()
    guard !exchanges.isEmpty else { return }
    endsBlock = true
    exchanges.flush()
    endsBlock = true
  }

  /// Rows of pixels often look like text.
  private func isInPixels(_ trail: [OwnedStep]) -> Bool {
    guard let picture, trail.starts(with: picture) else { return false }
    return trail.dropFirst(picture.count).map(\.format).starts(with: ["binary", "zlib", "binary"])
  }

  private func add(_ shown: ShownValue, inCellAt index: Int) {
    let cell = shown.trail[index]
    let name = OwnedStep(format: cell.format, role: .part, name: cell.owner)
    let table = table(titled: (shown.trail[..<index] + [name]).location)
    table.add(shown.readable, row: cell.number, column: cell.name, nestedAt: Array(shown.trail[(index + 1)...]))
    // Core Data keeps the subclasses of an entity in one table.
    if cell.name == "Z_PK", let entity = cell.note.split(separator: ", ").first, "Z" + entity.uppercased() != cell.owner
    {
      table.add(String(entity), row: cell.number, column: "entity")
    }
  }

  /// A cookie is its domain, its value under its name, and then its other fields below that name.
  private func add(_ shown: ShownValue, ofCookieAt index: Int) {
    let table = table(titled: (shown.trail[..<index] + [OwnedStep(format: "", role: .part, name: "cookies")]).location)
    let name = shown.trail[index + 1]
    var rest = Array(shown.trail[(index + 2)...])
    guard name.role == .key else {
      guard !rest.isEmpty, rest[0].role == .part else {
        startsCookie = true
        return
      }
      let field = rest.removeFirst()
      return table.add(shown.readable, row: cookieCount, column: field.name, nestedAt: rest)
    }
    if startsCookie || name != lastCookie {
      cookieCount += 1
      let fields =
        [
          "domain": shown.trail[index].name, "name": name.name, "flags": shown.cookie?.flags,
          "expires": shown.cookie?.expiry,
        ] as KeyValuePairs
      for case (let column, let value?) in fields { table.add(value, row: cookieCount, column: column) }
    }
    startsCookie = false
    lastCookie = name
    table.add(shown.readable, row: cookieCount, column: "value", nestedAt: rest)
  }

  private func table(titled title: String) -> RowTable {
    if let table, table.title == title { return table }
    finishTable()
    endsBlock = true
    cookieCount = 0
    let new = RowTable(title: title, width: width) { [unowned self] in write($0) }
    table = new
    return new
  }

  private func finishTable() {
    guard let finished = table else { return }
    finished.flush()
    table = nil
    endsBlock = true
  }

  private func write(_ line: String) {
    if endsBlock && hasLines { output("") }
    endsBlock = false
    hasLines = true
    output(line)
  }
}
