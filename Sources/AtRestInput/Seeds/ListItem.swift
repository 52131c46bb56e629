import AtRestModel
import Foundation

/// The text of a line in a list of values, and the signs that it holds more than a value.
struct ListItem {
  /// What people put between a name and its value. Without the spaces, a password could hold any of them.
  private static let separators = [": ", " = ", " := ", " => ", " -> ", " → ", " - ", " – ", " — ", " | "]
  /// Names that say nothing of a seed's kind.
  private static let otherNames: Set = ["user", "login", "note", "code", "dob", "birthday", "seed", "value", "control"]
  /// As in "first name" and "api key".
  private static let endsOfNames: Set = ["name", "number", "key", "token", "id"]

  let line: Int
  private(set) var text: String

  init(_ line: SavedText.Line) {
    self.line = line.number
    text = line.text
  }

  /// The content of a line that is one quoted cell, as a spreadsheet saves a single column.
  var unquoted: String? {
    let text = text.withoutOuterSpace
    guard text.hasSuffix("\""), let match = text.wholeMatch(of: /=?"((?:[^"]|"")*)"/) else { return nil }
    let inner = match.1.replacingOccurrences(of: "\"\"", with: "\"")
    return inner.wholeMatch(of: /="([^"]*)"/).map { String($0.1) } ?? inner
  }

  /// Drops a bullet, a number or a check box from the start, and says whether there was one.
  mutating func dropMarkers() -> Bool {
    var rest = text.drop(while: \.isWhitespace)
    let start = rest.startIndex
    while let marker = Self.marker(startOf: rest), case let next = rest[marker.endIndex...].drop(while: \.isWhitespace),
      !next.isEmpty
    {
      rest = next
    }
    guard rest.startIndex != start else { return false }
    text = String(rest)
    return true
  }

  private static func marker(startOf text: Substring) -> Substring? {
    // No keyboard has these, so they need no space after them. Word exports its bullet as U+F0B7.
    if let first = text.first, "•◦▪▫‣●○■□☐☑✓✔\u{F0B7}".contains(first) { return text.prefix(1) }
    if ["[ ] ", "[x] ", "[X] "].contains(where: text.hasPrefix) { return text.prefix(3) }
    let word = text.prefix { !$0.isWhitespace }
    guard word.count <= 5, word.endIndex < text.endIndex else { return nil }
    // A plus before digits starts a phone number.
    if word == "+" { return text.dropFirst(2).allSatisfy { $0.isNumber || " -()".contains($0) } ? nil : word }
    if word.count == 1 { return "-*–—·>→".contains(word) ? word : nil }
    // Three digits in brackets are an area code, and a capital with a dot is an initial.
    return word.wholeMatch(of: /[0-9]{1,3}[.):]|[0-9]{1,2}\.\)|[(\[][0-9]{1,2}[)\]]|\(?[A-Za-z]\)|[a-z]\./)?.0
  }

  /// The comma or semicolon that it ends in.
  var lastSeparator: Character? { text.last { !$0.isWhitespace }.flatMap { ",;".contains($0) ? $0 : nil } }

  mutating func dropLastSeparator() {
    if lastSeparator != nil { text = String(text.withoutOuterSpace.dropLast()) }
  }

  /// As in `pin=…` and `pin;…`, where the name says what a seed is.
  var startsWithSureName: Bool {
    guard let end = text.firstIndex(where: "=,;:|\t".contains) else { return false }
    return text[..<end].withoutOuterSpace.isTelltaleSeedName && !text[end...].allSatisfy { $0 == "=" }
  }

  /// As in `password …`, `First name …`, `user:…` and `Anything: …`.
  var mayStartWithName: Bool {
    let text = text.withoutOuterSpace
    if text.contains(" ") && Self.separators.contains(where: text.contains) { return true }
    if text.dropLast().contains("：") { return true }
    if text.last == ":" && String(text.dropLast()).couldBeSeedName { return true }
    let words = text.split { $0.isWhitespace || $0 == ":" }.map(String.init)
    guard words.count > 1, words[0].couldBeSeedName, !words[0].contains(where: \.isNumber) else { return false }
    return words[0].isTelltaleSeedName || Self.otherNames.contains(words[0].lowercased())
      || (words.count > 2 && Self.endsOfNames.contains(words[1].lowercased()))
  }

  /// A value may start with a dash or a number, or end in a full stop, but hardly all the values of a list.
  func sharesMark(withEachOf others: some Sequence<ListItem>) -> Bool {
    let marks = [/[-*–].+/, /[0-9]{1,2}[.)].+/, /.+[.。]/, /\[.+\]/].filter { text.wholeMatch(of: $0) != nil }
    return others.allSatisfy { other in marks.contains { other.text.wholeMatch(of: $0) != nil } }
  }

  /// As in `ann@example.com:…`, `[…, …]` and `… # a remark`.
  var mayHoldMoreThanAValue: Bool {
    let text = text.withoutOuterSpace
    guard let first = text.first, let last = text.last else { return false }
    if "[{(".contains(first) && "]})".contains(last) && text.contains(where: ",;=".contains) { return true }
    if text.contains(" ")
      && ([" # ", " // ", "\", "].contains(where: text.contains) || last == ")" && text.contains(" ("))
    {
      return true
    }
    let parts = text.split { $0.isWhitespace || ",;:|".contains($0) }
    return parts.count > 1 && !text.contains("://")
      && parts.contains { $0.contains("@") && $0.wholeMatch(of: /[\w.+-]+@[\w.-]+\.[a-z]{2,}/) != nil }
  }
}
