import AtRestModel

/// Seeds as one value a line. A line is never split.
struct ListSeeds {
  static let trimmedSpace = "space around the value was dropped. Put the value in double quotes to keep it."
  static let ambiguousColumns =
    "the lines could be rows of a table or whole values. Add the header name,value with commas between the columns, "
    + "or put each whole value in double quotes."
  private static let ambiguousNames =
    "the line could be a name with a value, or one whole value. Write every line as NAME=VALUE in a file named .env "
    + "or with export in front, or as name,value under that header; or put each whole value in double quotes."

  private let collector: SeedCollector
  private var file: SavedText { collector.file }

  init(_ collector: SeedCollector) {
    self.collector = collector
  }

  func read(hint: SeedFile.Hint) throws {
    let items = withoutListMarks(valueLines().map(ListItem.init))
    let unquoted = items.filter { $0.unquoted == nil }
    try refuseOtherFormats(unquoted, hint: hint)
    try checkForNames(unquoted, of: items.count)
    for item in items {
      var value = item.text.withoutOuterSpace
      if let inner = item.unquoted {
        collector.warn(line: item.line, "the quotes around the value were dropped. Use JSON to keep them.")
        value = inner
      } else if value != item.text {
        collector.warn(line: item.line, Self.trimmedSpace)
      }
      try collector.refuseRoundedNumber(value, line: item.line)
      try collector.add(name: nil, value: value, line: item.line)
    }
  }

  private func valueLines() -> [SavedText.Line] {
    var lines = file.lines.filter { !$0.text.allSatisfy { $0.isWhitespace || $0 == "," || $0 == ";" } }
    if let first = lines.first, first.text.wholeMatch(of: /(?i)"?sep=."?/) != nil { lines.removeFirst() }
    for comment in lines where Self.isComment(comment) {
      collector.warn(line: comment.number, "skipped as a comment. Put it in double quotes if it is a value.")
    }
    lines.removeAll(where: Self.isComment)
    if let first = lines.first, Self.isHeading(first.text) {
      collector.warn(line: first.number, "skipped as a heading. Give it a name if it is a value.")
      lines.removeFirst()
    }
    return lines
  }

  /// What is left is part of the line, so the search finds it wherever the whole line is stored.
  private func withoutListMarks(_ items: [ListItem]) -> [ListItem] {
    let separator = items.count > 1 ? items[0].lastSeparator : nil
    let areSeparated = separator != nil && items.dropLast().allSatisfy { $0.lastSeparator == separator }
    return items.map { item in
      var item = item
      if item.dropMarkers() {
        collector.warn(line: item.line, "the bullet or number was dropped. Put the line in double quotes to keep it.")
      }
      if areSeparated && item.lastSeparator == separator {
        item.dropLastSeparator()
        collector.warn(
          line: item.line, "the comma or semicolon at the end was dropped. Put the line in double quotes to keep it.")
      }
      return item
    }
  }

  private func refuseOtherFormats(_ items: [ListItem], hint: SeedFile.Hint) throws {
    guard let first = items.first else { return }
    if hint == .json, let broken = items.first(where: { $0.text.contains(where: "[{".contains) }) {
      throw file.error(line: broken.line, "not JSON. Remove what comes before it, and put text in double quotes.")
    }
    let words = first.text.split(whereSeparator: \.isWhitespace).map(String.init)
    if words.contains(where: SeedField.name.isUsualSpelling), words.contains(where: SeedField.value.isUsualSpelling) {
      throw file.error(line: first.line, "the columns are set apart by spaces. Put commas or tabs between them.")
    }
    if hint == .table, let row = items.first(where: { $0.text.contains(where: ",;\t".contains) }) {
      throw file.error(line: row.line, Self.ambiguousColumns)
    }
  }

  /// A name that is taken for part of its value would make the search miss it, and the audit look clean.
  private func checkForNames(_ items: [ListItem], of total: Int) throws {
    guard let first = items.first else { return }
    let assignments = items.filter { EnvSeeds.Assignment($0.text)?.endsInSigns == false }
    let named = items.filter(\.startsWithSureName)
    let perhapsNamed = items.filter(\.mayStartWithName)
    if assignments.count == total { throw file.error(line: first.line, Self.ambiguousNames) }
    if named.count > 1 || named.count == total { throw file.error(line: named[0].line, Self.ambiguousNames) }
    let doubtful = Set((assignments + named + perhapsNamed).map(\.line))
    let shareMark = total > 1 && items.count == total && first.sharesMark(withEachOf: items.dropFirst())
    for item in items {
      if doubtful.contains(item.line) {
        collector.warn(line: item.line, "the whole line was taken as one value, though it may start with a name.")
      } else if shareMark {
        collector.warn(line: item.line, "the whole line was taken as one value, with the mark that every line has.")
      } else if item.text.hasPrefix("#") {
        collector.warn(line: item.line, "taken as a value. Put a space after the # if it is a comment.")
      } else if item.mayHoldMoreThanAValue {
        collector.warn(
          line: item.line, "the whole line was taken as one value, though it may hold a second or a remark.")
      }
    }
  }

  /// With the lines that underline a title or start a YAML document.
  private static func isComment(_ line: SavedText.Line) -> Bool {
    let text = line.text.withoutOuterSpace
    if text.count >= 3 && (text.allSatisfy { $0 == "-" } || text.allSatisfy { $0 == "=" }) { return true }
    return text.hasPrefix("// ") || text.prefixMatch(of: /#+(\s|$)/) != nil
  }

  private static func isHeading(_ line: String) -> Bool {
    SeedField.value.isUsualSpelling(line) || ["seed", "seeds", "seeds:"].contains(line.withoutOuterSpace.lowercased())
  }
}
