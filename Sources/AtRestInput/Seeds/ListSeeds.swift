import AtRestModel
import Foundation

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
    var lines = file.lines.filter { !$0.text.allSatisfy { $0.isWhitespace || $0 == "," || $0 == ";" } }
    if let first = lines.first, first.text.wholeMatch(of: /(?i)"?sep=."?/) != nil { lines.removeFirst() }
    for comment in lines where Self.isComment(comment) {
      collector.warn(line: comment.number, "skipped as a comment. Put it in double quotes if it is a value.")
    }
    lines.removeAll(where: Self.isComment)
    if let first = lines.first, Self.isHeading(first.text) {
      collector.warn(line: first.number, "skipped as a heading. Give it a name with --seed if it is a value.")
      lines.removeFirst()
    }
    try refuseOtherFormats(
      lines.filter { Self.unquoted($0.text.withoutOuterSpace) == nil }, of: lines.count, hint: hint)
    for line in lines {
      var value = line.text.withoutOuterSpace
      if let inner = Self.unquoted(value) {
        collector.warn(line: line.number, "the quotes around the value were dropped. Use JSON to keep them.")
        value = inner
      } else if value != line.text {
        collector.warn(line: line.number, Self.trimmedSpace)
      }
      try collector.refuseRoundedNumber(value, line: line.number)
      try collector.add(name: nil, value: value, line: line.number)
    }
  }

  /// A name that is taken for part of its value would make the search miss it, and the audit look clean.
  private func refuseOtherFormats(_ lines: [SavedText.Line], of total: Int, hint: SeedFile.Hint) throws {
    guard let first = lines.first else { return }
    if hint == .json, let broken = lines.first(where: { $0.text.contains(where: "[{".contains) }) {
      _ = try SavedJSON.values(in: file)
      throw file.error(line: broken.number, "the JSON does not start the file. Remove what comes before it.")
    }
    let words = first.text.split(whereSeparator: \.isWhitespace).map(String.init)
    if words.contains(where: SeedField.name.isUsualSpelling), words.contains(where: SeedField.value.isUsualSpelling) {
      throw file.error(line: first.number, "the columns are set apart by spaces. Put commas or tabs between them.")
    }
    if hint == .table, let row = lines.first(where: { $0.text.contains(where: ",;\t".contains) }) {
      throw file.error(line: row.number, Self.ambiguousColumns)
    }
    let assignments = lines.filter { EnvSeeds.Assignment($0.text)?.endsInSigns == false }
    let named = lines.filter { Self.startsWithName($0.text) }
    if assignments.count == total { throw file.error(line: first.number, Self.ambiguousNames) }
    if named.count > 1 || named.count == total { throw file.error(line: named[0].number, Self.ambiguousNames) }
    for number in Set((assignments + named).map(\.number)).sorted() {
      collector.warn(line: number, "the whole line was taken as one value, though it may start with a name.")
    }
    for line in lines where line.text.hasPrefix("#") {
      collector.warn(line: line.number, "taken as a value. Put a space after the # if it is a comment.")
    }
  }

  private static func startsWithName(_ line: String) -> Bool {
    guard let end = line.firstIndex(where: "=,;:|\t".contains) else { return false }
    return line[..<end].withoutOuterSpace.isTelltaleSeedName && !line[end...].allSatisfy { $0 == "=" }
  }

  private static func isComment(_ line: SavedText.Line) -> Bool {
    let text = line.text.withoutOuterSpace
    return text.hasPrefix("#") && text.drop { $0 == "#" }.first?.isWhitespace != false
  }

  private static func isHeading(_ line: String) -> Bool {
    SeedField.value.isUsualSpelling(line) || ["seed", "seeds"].contains(line.withoutOuterSpace.lowercased())
  }

  /// The content of a line that is one quoted cell, as a spreadsheet saves a single column.
  private static func unquoted(_ text: String) -> String? {
    guard text.hasSuffix("\""), let match = text.wholeMatch(of: /=?"((?:[^"]|"")*)"/) else { return nil }
    let inner = match.1.replacingOccurrences(of: "\"\"", with: "\"")
    return inner.wholeMatch(of: /="([^"]*)"/).map { String($0.1) } ?? inner
  }
}
