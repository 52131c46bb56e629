import AtRestFindings
import AtRestInput
import AtRestModel
import AtRestReports
import Foundation

/// Adds acceptances to the text of a config file, and leaves its comments, order and layout as they are.
package struct ConfigurationEditor {
  private typealias Edit = (range: Range<Int>, text: String)

  private let original: [UInt8]
  private let file: SavedText
  private var entries: [(fingerprint: String, text: String)] = []

  /// Without bytes, it makes a new file.
  package init(_ bytes: [UInt8], name: String) throws {
    original = bytes
    let saved = try SavedText(bytes, name: name)
    file = saved.nonBlankLines.isEmpty ? try SavedText(Array("{}".utf8), name: name) : saved
  }

  /// `issue` is a title, for whoever reads the file. An entry with the same fingerprint is replaced.
  package mutating func add(_ acceptance: Acceptance, issue: String) {
    let members: [(key: String, value: JSON?)] = [
      ("fingerprint", acceptance.fingerprint.json), ("issue", issue.json), ("reason", acceptance.reason.json),
      ("falseAlarm", acceptance.isFalseAlarm ? .bool(true) : nil), ("expires", acceptance.expires?.json),
    ]
    let entry = JSON.object(members.compactMap { key, value in value.map { (key, $0) } })
    entries.append((acceptance.fingerprint, entry.line))
  }

  /// The whole file, with the line ends and the encoding that it had.
  package func bytes() throws -> [UInt8] {
    var units = Array(file.text.utf16)
    for edit in try edits().sorted(by: { $0.range.lowerBound > $1.range.lowerBound }) {
      units.replaceSubrange(edit.range, with: edit.text.utf16)
    }
    let lineEnd = try SavedText.decode(original, name: file.name).contains("\r\n") ? "\r\n" : "\n"
    let text = (String(decoding: units, as: UTF16.self) + "\n").replacingOccurrences(of: "\n", with: lineEnd)
    let hasMark = original.starts(with: "\u{FEFF}".utf8)
    let encoded =
      SavedText.hasUTF16Mark(original) ? text.data(using: .utf16) : Data(((hasMark ? "\u{FEFF}" : "") + text).utf8)
    let bytes = Array(encoded ?? Data())
    _ = try Configuration(SavedText(bytes, name: file.name))
    return bytes
  }

  /// New text goes right after an opening bracket, where no comment or comma of the user's is in the way.
  private func edits() throws -> [Edit] {
    let known = try Configuration(file).accepted.map(\.fingerprint)
    let root = try SavedJSON.value(on: file.lines, of: file)
    guard case .object(let members) = root.content else { return [] }
    let added = unique.filter { !known.contains($0.fingerprint) }.map(\.text)
    guard let list = members.first(where: { $0.key == "accept" })?.value else {
      return [(root.inside, "\n  \"accept\": \(Self.list(of: added))\(members.isEmpty ? "\n" : ",")")]
    }
    let replacements = Dictionary(uniqueKeysWithValues: unique)
    guard case .array(let items) = list.content else {
      // It is null, or one entry without a list around it.
      let written = String(decoding: Array(file.text.utf16)[list.range], as: UTF16.self)
      return [(list.range, Self.list(of: added + known.map { replacements[$0] ?? written }))]
    }
    let replaced: [Edit] = zip(items, known).compactMap { item, fingerprint in
      replacements[fingerprint].map { (item.range, $0) }
    }
    guard !added.isEmpty else { return replaced }
    return replaced + [(list.inside, Self.lines(of: added) + (items.isEmpty ? "\n  " : ","))]
  }

  /// Two installs of one app have the same fingerprints.
  private var unique: [(fingerprint: String, text: String)] { entries.grouped(by: \.fingerprint).map { $0[0] } }

  private static func lines(of entries: [String]) -> String { entries.map { "\n    " + $0 }.joined(separator: ",") }
  private static func list(of entries: [String]) -> String { "[\(lines(of: entries))\n  ]" }
}

extension SavedJSON {
  fileprivate var inside: Range<Int> { range.lowerBound + 1..<range.lowerBound + 1 }
}
