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
    let unicode = SavedText.unicode(bytes)
    guard let text = unicode ?? String(bytes: bytes, encoding: .windowsCP1252), !text.utf8.contains(0) else {
      throw SavedText.encodingError(name: fileName)
    }
    let file = try SavedText(text: text, name: fileName).withoutCodeFence
    let collector = SeedCollector(file, firstNumber: firstNumber)
    for line in file.lines where unicode == nil && !line.text.allSatisfy(\.isASCII) {
      collector.warn(
        line: line.number, "not UTF-8, so read as Windows-1252. Save the file as UTF-8 to be sure of accented letters.")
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
