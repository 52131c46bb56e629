import AtRestMatching
import AtRestReading
import AtRestReports
import AtRestSupport
import Foundation

/// A location as a report gives it or as a person types it, to be compared with trails step by step.
struct LocationPattern {
  /// How far some steps have got through the pattern.
  struct Progress: Hashable {
    var position = 0
    /// How many of them were shortened or left out in it. A location out of a report has none.
    var shortcuts = 0
  }

  /// Stands for what was masked. UTF-8 has no such byte.
  private static let wildcard: UInt8 = 0xFF
  private static let separator = UInt8(ascii: ">")

  let typed: String
  private let text: [UInt8]
  private let numbers: Set<Int>
  private let namesRow: Bool
  private let isMasked: Bool

  init(_ typed: String) {
    let summary = typed.wholeMatch(of: /further places \(such as (.*)\)/.dotMatchesNewlines())
    let location = summary.map { String($0.1) } ?? typed
    self.typed = location
    let parts = location.unmaskedParts.map { Array($0.utf8) }
    text = Self.plain(Array(parts.joined(separator: [Self.wildcard])))
    numbers = Set(text.split { !$0.isDigit }.compactMap { Int(String(decoding: $0, as: UTF8.self)) })
    isMasked = parts.count > 1
    namesRow = location.contains("(row ")
  }

  func isComplete(_ progress: Progress) -> Bool { progress.position == text.count }

  /// The steps that are left, with `…` for what was masked.
  func rest(after progress: Progress) -> [String] {
    text[progress.position...].split(separator: Self.separator).map { step in
      step.split(separator: Self.wildcard, omittingEmptySubsequences: false)
        .map { String(decoding: $0, as: UTF8.self) }.joined(separator: "…")
    }
  }

  /// A quick test, which spares making text of a million rows.
  func mayName(_ step: Step, isFirstRow: Bool) -> Bool {
    let isNumberNeeded = step.number != Step.noNumber && (step.role != .key || (namesRow && isFirstRow))
    if isNumberNeeded && !numbers.contains(Int(clamping: step.number.magnitude)) { return false }
    guard step.role == .key || step.role == .part, !isMasked else { return true }
    return mentions(step.name) || (!step.owner.isEmpty && mentions(step.owner))
  }

  /// Only the start of a name is sure to be spelled alike, and only if it is plain.
  private func mentions(_ name: Bytes) -> Bool {
    let start = name.upTo(name.skip(from: 0) { $0.isAlphanumeric || Bytes("%_-.").contains($0) })
    // An accent may be joined to its last letter.
    let sure = start.upTo(name[start.count] < 0x80 ? start.count : start.count - 1)
    return sure.isEmpty || text.withBytes { $0.firstIndex(of: sure) != nil }
  }

  func advance(_ all: [Progress], over step: OwnedStep) -> [Progress] {
    let spellings = step.spellings.map { Self.plain(Array($0.utf8)) }
    var next: [Progress] = []
    for progress in all {
      for (index, spelling) in spellings.enumerated() {
        let shortcuts = progress.shortcuts + min(index, 1)
        next += starts(after: spelling, from: progress.position).map { Progress(position: $0, shortcuts: shortcuts) }
      }
      // A location does not show an empty key at its start.
      if spellings[0].isEmpty { next.append(progress) }
      if step.role == .layer || step.role == .encoding {
        next.append(Progress(position: progress.position, shortcuts: progress.shortcuts + 1))
      }
    }
    let best = Dictionary(next.map { ($0.position, $0.shortcuts) }, uniquingKeysWith: min)
    return best.sorted(by: <).map { Progress(position: $0.key, shortcuts: $0.value) }
  }

  /// Where the next step can start, if one that is spelled so starts at `start`.
  private func starts(after spelling: [UInt8], from start: Int) -> [Int] {
    func isWildcard(_ position: Int) -> Bool { position < text.count && text[position] == Self.wildcard }
    var positions = isWildcard(start) ? [start, start + 1] : [start]
    var next: [Int] = []
    for byte in spelling {
      next.removeAll(keepingCapacity: true)
      for position in positions where isWildcard(position) || (position < text.count && text[position] == byte) {
        let reached = isWildcard(position) ? position : position + 1
        for new in reached...(isWildcard(reached) ? reached + 1 : reached) where new > next.last ?? -1 {
          next.append(new)
        }
      }
      guard !next.isEmpty else { return [] }
      swap(&positions, &next)
    }
    return positions.compactMap { end in
      guard end < text.count, text[end] != "[" else { return end }
      return text[end] == Self.separator ? end + 1 : nil
    }
  }

  /// With `>` for `›`, no spaces beside it or at the ends, and accents in one form.
  private static func plain(_ bytes: [UInt8]) -> [UInt8] {
    var bytes = bytes
    if bytes.contains(where: { $0 >= 0x80 }) {
      let parts = bytes.split(separator: wildcard, omittingEmptySubsequences: false).map { part in
        let text = String(decoding: part, as: UTF8.self).precomposedStringWithCanonicalMapping
        return Array(text.utf8).replacing(Array("›".utf8), with: [separator])
      }
      bytes = Array(parts.joined(separator: [wildcard]))
    }
    let steps = bytes.split(separator: separator, omittingEmptySubsequences: false)
    return Array(steps.map { Array($0).withBytes(\.trimmed.array) }.joined(separator: [separator]))
  }
}

extension OwnedStep {
  /// A cell of a table.
  var isCell: Bool { role == .key && !owner.isEmpty && (number != nil || format == "sqlite") }

  /// For a cell: its table and row, as in `notes (row 3)`.
  var row: OwnedStep {
    var row = self
    row.name = owner
    row.owner = ""
    return row
  }

  /// As a report has it, and then the shorter ways to name it.
  fileprivate var spellings: [String] {
    let full = text
    var forms = [self]
    if !note.isEmpty { forms += [with { $0.note = "" }] }
    if role == .key && number != nil { forms += forms.map { $0.with { $0.number = nil } } }
    var all = forms.map(\.text)
    if !owner.isEmpty { all += forms.map { $0.with { $0.owner = "" }.text } }
    if isCell { all += forms.flatMap { [$0.row.text, "\($0.row.text)>\(name)"] } }
    if role == .url { all.append(String(name.drop { $0 != " " })) }
    // A report leaves out the user and the password of a URL, and escapes control characters.
    if full.utf8.contains(UInt8(ascii: "@")) { all.append(with { $0.name = name.withoutURLSecrets }.text) }
    if full.utf8.contains(where: { !$0.isPrintable }) { all.append(full.printable) }
    return [full] + all.dropFirst().filter { !$0.isEmpty }
  }

  private func with(_ change: (inout OwnedStep) -> Void) -> OwnedStep {
    var step = self
    change(&step)
    return step
  }
}
