import AtRestInput
import AtRestModel
import AtRestReading
import AtRestSupport

/// What a terminal showed while objection's `ls` was run in one folder or several.
enum ObjectionCapture {
  private struct Row {
    let name: String
    let isFolder: Bool
    let protection: ProtectionClass?
  }

  private static let fileTypes: Set = [
    "Regular", "Directory", "SymbolicLink", "Socket", "CharacterSpecial", "BlockSpecial", "Unknown", "n/a",
  ]
  private static let howToCapture =
    "In objection, run env, then ls with the full path of each folder, and save the prompts along with the tables."
  private static let howToUnwrap = "Widen the terminal so that no line wraps, and capture it again."

  static func recognizes(_ text: SavedText) -> Bool { text.lines.contains { $0.text.withBytes(isHeader) } }

  static func records(in text: SavedText) throws -> [DeviceListing.Record] {
    var (session, records, rest) = (ObjectionSession(), [DeviceListing.Record](), text.lines[...])
    while let line = rest.popFirst() {
      guard line.text.withBytes(isHeader) else {
        line.text.withBytes { session.read($0.trimmed) }
        continue
      }
      let body = rest.prefix { !$0.text.withBytes(endsTable) }
      rest = rest.dropFirst(body.count)
      let rows = try rows(under: line, body, in: text)
      guard !session.isCommandWrapped else {
        throw text.error(line: line.number, "the command above this table runs over two lines. \(howToUnwrap)")
      }
      guard let folder = session.folder(ofTableWith: rows.map(\.name)) else {
        throw text.error(line: line.number, "nothing says which folder this table lists. \(howToCapture)")
      }
      guard let place = DevicePath(absolute: folder) else { continue }
      records += rows.map { row in
        DeviceListing.Record(
          path: place.inner.appendingPath(row.name), containerID: place.kind == .app ? session.bundleID : nil,
          containerKind: place.kind, containerFolder: place.containerFolder, isFolder: row.isFolder,
          facts: FileFacts(protection: row.protection))
      }
    }
    guard !records.isEmpty else {
      throw AuditError("\(text.name): no table lists anything in a data container. \(howToCapture)")
    }
    return records
  }

  private static func isHeader(_ line: Bytes) -> Bool {
    let line = line.trimmed
    return (line.starts(with: "NSFileType ") || line.starts(with: "Type "))
      && line.firstIndex(of: Bytes("Perms")) != nil
  }

  private static func endsTable(_ line: Bytes) -> Bool {
    line.trimmed.isEmpty || line.trimmed.starts(with: "Readable:") || isHeader(line) || ObjectionPrompt(line) != nil
      || ObjectionPrompt.scriptedWords(in: line.trimmed) != nil
  }

  private static func rows(under header: SavedText.Line, _ body: ArraySlice<SavedText.Line>, in text: SavedText) throws
    -> [Row]
  {
    guard let rule = body.first?.text, rule.allSatisfy({ $0 == "-" || $0 == " " }) else {
      throw text.error(line: header.number, "no line of dashes follows the table's header. \(howToUnwrap)")
    }
    let dashes = Array(rule.utf8)
    let starts = dashes.indices.filter { dashes[$0] == "-" && ($0 == 0 || dashes[$0 - 1] == " ") }
    let titles = cells(of: header.text, startingAt: starts)
    guard titles.last == "Name", let classColumn = titles.firstIndex(of: "NSFileProtection") else {
      throw text.error(
        line: header.number, "the table lacks the column NSFileProtection or Name. Capture it with a current objection."
      )
    }
    return try body.dropFirst().map { line in
      let cells = cells(of: line.text, startingAt: starts)
      guard cells.count == starts.count, fileTypes.contains(cells[0]), let name = cells.last, !name.isEmpty else {
        throw text.error(line: line.number, "a row does not fit the table's columns. \(howToUnwrap)")
      }
      guard let protection = ProtectionClass(listed: cells[classColumn]) else {
        throw text.error(line: line.number, "NSFileProtection is not a protection class. Save the table unedited.")
      }
      return Row(name: name, isFolder: cells[0] == "Directory", protection: protection.ifKnown)
    }
  }

  /// The cells that the line reaches. The last runs to the end of the line.
  private static func cells(of line: String, startingAt starts: [Int]) -> [String] {
    line.withBytes { bytes in
      zip(starts, starts.dropFirst() + [bytes.count]).prefix { $0.0 < bytes.count }
        .map { bytes.slice($0, $1).trimmed.string }
    }
  }
}
