import AtRestFindings
import AtRestModel
import AtRestSupport

/// An issue for a terminal: what is where, its values, and the fix.
struct IssueText {
  static let margin = 10
  private static let mostParts = 6
  private static let mostRevealed = 3

  let issue: Report.Issue
  /// After its container, where that needs saying.
  let path: String
  let layout: TextLayout

  /// `fixes` has the lines of recent fixes, which many issues share.
  func lines(listingPlaces: Bool, fixes: inout Memo<[String]>) -> [String] {
    let fix = issue.fix
    let label: TextLayout.Piece = (issue.severity.rawValue.uppercased(), issue.severity.style)
    let file = layout.lines((files, .plain), margin: Self.margin)
    return layout.heading((issue.title, .bold), label: label, id: issue.shortID, margin: Self.margin)
      + layout.lines(file, endingWith: (exposure(of: issue.worst), .dim), margin: Self.margin)
      + (listingPlaces ? issue.findings.flatMap(place) : parts)
      + fixes.value(for: fix) { layout.lines((fix, .dim), margin: Self.margin) }
  }

  /// For an issue that asks for no action now.
  func briefLines(label: String, margin: Int) -> [String] {
    let remarks = [files, issue.worst.accepted].compactMap { $0 }
    return layout.heading((issue.title, .plain), label: (label, .plain), id: issue.shortID, margin: margin)
      + remarks.flatMap { layout.lines(($0, .dim), margin: margin + 2) }
  }

  private var files: String {
    let others = issue.paths.count - 1
    return path
      + (others > 0 ? " and \(others.counting("more file"))" : "")
  }

  private func exposure(of finding: Finding) -> String {
    [finding.backup.phrase, finding.protection.phrase, finding.fileSharing == true ? "file sharing" : nil]
      .compactMap { $0 }.joined(separator: " · ")
  }

  /// Where the text after a value's name starts.
  private var column: Int {
    let longest = issue.parts.map(\.name.columns).max() ?? 0
    return Self.margin + 4 + min(max(longest, 12), layout.width / 4)
  }

  private var parts: [String] {
    // What is new must not be among those that are cut.
    let all = issue.parts.sorted { $0.findings.contains(where: \.isNew) && !$1.findings.contains(where: \.isNew) }
    let column = column
    let shown = all.count > Self.mostParts ? all.prefix(Self.mostParts - 1) : all[...]
    let rest =
      all.count > shown.count
      ? layout.lines(("and \((all.count - shown.count).grouped) more", .dim), margin: Self.margin + 2) : []
    return shown.flatMap { lines(of: $0, column: column) } + rest
  }

  private func lines(of part: Report.Issue.Part, column: Int) -> [String] {
    let room = layout.width - column
    let first = part.findings[0]
    let isOnePlace = part.findings.count == 1 && part.values == 1
    var text = isOnePlace ? first.placeInFile.printable.elided(to: room) : summary(of: part)
    if part.findings.count == 1 && !isOnePlace {
      text += ", such as in \(first.placeInFile.printable.elided(to: max(20, room - text.columns - 13)))"
    }
    var lines = layout.lines((text, .plain), label: (indented(part.name), .plain), margin: column)
    lines = layout.lines(lines, endingWith: marks(of: part.findings), margin: column)
    let details = part.findings.compactMap(\.detail).withoutRepeats
    if details.count == 1 { lines += layout.lines((details[0], .dim), margin: column) }
    if let longest = part.findings.compactMap(\.lifetime).max(by: { $0.milliseconds < $1.milliseconds }) {
      lines += layout.lines((longest.phrase, .dim), margin: column)
    }
    let excerpts = part.findings.compactMap(\.revealedExcerpt).withoutRepeats.prefix(Self.mostRevealed)
    return lines + excerpts.flatMap { layout.lines(($0, .plain), margin: column) }
  }

  /// "1 value, in 18 requests".
  private func summary(of part: Report.Issue.Part) -> String {
    let values = part.values.counting("value")
    guard part.findings.count > 1 else { return values }
    let count = part.findings.reduce(0) { $0 + $1.placeCount }
    let requests = part.findings.compactMap(\.request)
    let isAllRequests = requests.count == count && Set(requests).count > 1
    let places = isAllRequests ? Set(requests).count.counting("request") : count.counting("place")
    // A report of release 0.1.0 does not tell detected values apart.
    let isCounted = part.findings.allSatisfy { $0.seed != nil || !$0.valueGroups.isEmpty }
    return isCounted ? "\(values), in \(places)" : places
  }

  private func marks(of findings: [Finding]) -> TextLayout.Piece {
    let all = findings.flatMap { $0.marks + ($0.state == .deleted ? ["deleted"] : []) }
    let texts = all.grouped { $0 }.map { $0.count == findings.count ? $0[0] : "\($0.count.grouped) \($0[0])" }
    return (texts.joined(separator: " · "), findings.contains(where: \.isNew) ? .boldRed : .cyan)
  }

  private func place(_ finding: Finding) -> [String] {
    let margin = Self.margin + 4
    let name = finding.seed ?? finding.content.name
    let heading = layout.lines(("\(name): \(finding.placeInFile)", .plain), margin: margin - 2, hanging: "  ")
    let facts = [
      String(finding.fingerprint.prefix(8)), finding.severity.rawValue, finding.stateInWords,
      finding.copies > 1 ? finding.copies.counting("copy", "copies") : nil,
      exposure(of: finding) == exposure(of: issue.worst) ? nil : exposure(of: finding), finding.remark,
      finding.path == issue.path ? nil : "in \(finding.path)",
      finding.otherPaths.first.map { "also in \($0)" },
      finding.otherPaths.count > 1 ? (finding.otherPaths.count - 1).counting("more file") : nil,
    ]
    let summary = (facts.compactMap { $0 } + finding.marks).joined(separator: " · ")
    // A command that is broken cannot be pasted.
    let command = [finding.showCommand.printable].filter { !$0.isEmpty }
    return heading + layout.lines((summary, .dim), margin: margin)
      + (finding.revealedExcerpt.map { layout.lines(($0, .plain), margin: margin) } ?? [])
      + command.map { "".padded(to: margin) + layout.styled($0, .dim) }
  }

  private func indented(_ name: String) -> String { "".padded(to: Self.margin + 2) + name }
}

extension Finding {
  var isNew: Bool { baseline == .new && accepted == nil }

  /// How many places it stands for.
  var placeCount: Int { max(1, foldedFingerprints.count) }

  fileprivate var placeInFile: String { location.isEmpty ? "the file itself" : location }

  /// A masked excerpt repeats the location; a revealed one is what the tester asked to see.
  fileprivate var revealedExcerpt: String? { excerpt.hasSuffix("›") || excerpt.isEmpty ? nil : excerpt }

  fileprivate var request: String? {
    concerns.contains(.httpCache) ? trail.first { $0.at?.contains("://") == true }?.at : nil
  }
}
