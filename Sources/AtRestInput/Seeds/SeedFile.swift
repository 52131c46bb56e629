import AtRestModel
import Foundation

/// Reads a file of seeds: JSON, a table, `NAME=VALUE` lines, or one value a line.
package enum SeedFile {
  package struct Contents: Equatable, Sendable {
    package let seeds: [Seed]
    /// What was assumed. Like errors, each names the file and the line and never quotes a value.
    package let warnings: [String]
  }

  /// The content tells the format, and the extension of `fileName` only breaks a tie.
  /// Values without a name are called `seed-N`, counting from `firstNumber`.
  package static func parse(_ bytes: [UInt8], fileName: String, firstNumber: Int = 1) throws -> Contents {
    try SavedText.refuseDocument(bytes, name: fileName)
    let (text, windowsLines) = try decode(bytes, fileName: fileName)
    let file = try SavedText(text: text, name: fileName).withoutCodeFence
    let collector = SeedCollector(file, firstNumber: firstNumber)
    for line in windowsLines {
      collector.warn(
        line: line, "not UTF-8, so read as Windows-1252. Save the file as UTF-8 to be sure of accented letters.")
    }
    let hint = Hint(fileName: fileName)
    try refuseMarkup(file)
    if JSONSeeds.recognizes(file) {
      try JSONSeeds(collector).read()
    } else if let table = try TableSeeds(withHeaderIn: collector) {
      try table.read()
    } else if EnvSeeds.recognizes(file, hint: hint) {
      try EnvSeeds(collector).read(hint: hint)
    } else if let table = try TableSeeds(withoutHeaderIn: collector, hint: hint) {
      try table.read()
    } else {
      try ListSeeds(collector).read(hint: hint)
    }
    return try collector.finish()
  }

  /// Line by line, so that one line from another editor does not garble the others.
  private static func decode(_ bytes: [UInt8], fileName: String) throws -> (text: String, windowsLines: [Int]) {
    guard !SavedText.hasUTF16Mark(bytes) else { return (try SavedText.decode(bytes, name: fileName), []) }
    let lines = Array(bytes.trimmingPrefix("\u{FEFF}".utf8)).replacing([0x0D, 0x0A], with: [0x0A])
      .split(omittingEmptySubsequences: false) { $0 == 0x0A || $0 == 0x0D }
    var texts: [String] = []
    var windowsLines: [Int] = []
    for (number, line) in zip(1..., lines) {
      let unicode = SavedText.unicode(Array(line))
      guard let text = unicode ?? String(bytes: line, encoding: .windowsCP1252), !line.contains(0) else {
        throw SavedText.encodingError(name: fileName)
      }
      texts.append(text)
      if unicode == nil { windowsLines.append(number) }
    }
    return (texts.joined(separator: "\n"), windowsLines)
  }

  /// Its lines would pass for a list of values, none of which an app stores.
  private static func refuseMarkup(_ file: SavedText) throws {
    let lines = file.nonBlankLines
    guard let first = lines.first, let last = lines.last?.text.withoutOuterSpace else { return }
    let start = first.text.withoutOuterSpace.lowercased()
    let isDeclared = ["<?xml", "<!doctype", "<plist"].contains(where: start.hasPrefix)
    let isClosed = last.hasSuffix("/>") || (last.hasSuffix(">") && last.contains("</"))
    guard isDeclared || (start.hasPrefix("<") && isClosed) else { return }
    throw file.error(
      line: first.number,
      "this is XML, HTML or a property list, which cannot be read as seeds. Write them as JSON, CSV or .env.")
  }

  /// What a file's name suggests.
  enum Hint {
    case json, table, env, unknown

    init(fileName: String) {
      let parts = (fileName.split(separator: "/").last ?? "").lowercased().split(separator: ".")
      self =
        switch parts.last {
        case "json", "jsonl", "ndjson": .json
        case "csv", "tsv", "tab": .table
        default: parts.contains("env") ? .env : .unknown
        }
    }
  }
}

extension SavedText {
  /// Seeds that were copied from Markdown can come with the fence around them. Its lines are left blank.
  fileprivate var withoutCodeFence: SavedText {
    let filled = nonBlankLines
    guard filled.count > 2, let first = filled.first, let last = filled.last, first.text.hasPrefix("```"),
      last.text == "```"
    else { return self }
    var file = self
    file.lines = lines.map { $0 == first || $0 == last ? Line(number: $0.number, text: "") : $0 }
    return file
  }
}
