import AtRestFindings
import AtRestModel

/// The report for a terminal: grouped by seed, worst first.
struct TextReport {
  private static let indent = String(repeating: " ", count: 11)
  private static let labelWidth = 15
  private static let width = 118
  /// The other formats have more.
  private static let mostListed = 10

  private let report: Report
  private let options: RenderOptions
  private let main: String?

  init(_ report: Report, _ options: RenderOptions) {
    self.report = report
    self.options = options
    main = report.mainContainer?.id
  }

  var text: String {
    let apps =
      report.isBatch ? TextTable(report.appTable.map { $0.map(\.printable) }, rightAligned: Set(1...7)).lines : []
    return Self.joined([header] + groups(report.findings) + [absentSeeds, apps, caveats, [footer]])
  }

  /// The new and the fixed findings between two reports, of which this is the later.
  func text(of diff: ReportDiff) -> String {
    func line(_ finding: Finding) -> String {
      "\(finding.subject): \(finding.path.qualified(by: finding.container, unless: main))"
        + (finding.location.isEmpty ? "" : " › \(finding.location)")
    }
    let unknown = diff.notSearched.map(line)
    let unsought = diff.notSearched.map(\.subject).withoutRepeats.joined(separator: ", ").printable
    let tally =
      "\(diff.new.count.grouped) new, \(diff.fixed.count.grouped) fixed, \(diff.unchanged.count.grouped) unchanged"
      + (unsought.isEmpty ? "" : ", \(unknown.count.grouped) unknown (not searched for: \(unsought))")
    return Self.joined(
      groups(diff.new) + [
        labelled("fixed", diff.fixed.map(line), width: Self.indent.count, style: .green),
        labelled("unknown", unknown, width: Self.indent.count, style: .yellow), [styled(tally, .bold)],
      ])
  }

  private static func joined(_ sections: [[String]]) -> String {
    sections.filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n")
  }

  private var header: [String] {
    let time = options.seconds.map { ", \(max(0.1, ($0 * 10).rounded() / 10)) s" } ?? ""
    let formats = Dictionary(report.containers.flatMap(\.formats), uniquingKeysWith: &+)
      .sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map { "\($0.key.printable) (\($0.value.grouped))" }
    let decoded = formats.isEmpty ? [] : "Decoded \(formats.joined(separator: ", "))".wrapped(to: Self.width)
    return ["\(styled(report.subject.printable, .bold))   \(report.volume)\(time)"] + decoded.map { styled($0, .dim) }
  }

  private func groups(_ findings: [Finding]) -> [[String]] {
    let bySubject = Dictionary(grouping: findings) { [$0.seed, $0.rule] }
    return findings.map { [$0.seed, $0.rule] }.withoutRepeats.map { group(bySubject[$0] ?? []) }
  }

  private func group(_ findings: [Finding]) -> [String] {
    guard let worst = findings.first else { return [] }
    let isControl = worst.hasSeed(in: report.controlSeeds)
    let label = styled(
      (isControl ? "expected" : worst.severity.rawValue).uppercased().padded(to: 9),
      isControl ? .green : worst.severity.style)
    let references = findings.flatMap(\.mainReferences).withoutRepeats.prefix(3).joined(separator: ", ")
    let summary = "   " + styled(worst.seed == nil ? "\(worst.title.printable) · \(references)" : references, .dim)
    var lines = ["\(label)  \(styled(worst.subject.printable, .bold))   \(findings.count.counting("place"))\(summary)"]
    for (index, finding) in findings.enumerated() {
      lines += place(finding, showingSeverity: finding.severity != worst.severity)
      // Neighbours with one fix share it.
      if !isControl, index == findings.count - 1 || findings[index + 1].fix != finding.fix {
        lines.append(Self.indent + styled(finding.fix, .dim))
      }
    }
    return lines
  }

  private func place(_ finding: Finding, showingSeverity: Bool) -> [String] {
    let path = finding.path.qualified(by: finding.container, unless: main).printable
    var facts = [finding.backup.phrase, finding.protection.phrase]
    if finding.fileSharing == true { facts.append("file sharing") }
    if finding.concerns.contains(.signedOut) { facts.append("after sign-out") }
    if showingSeverity { facts.append(finding.severity.rawValue) }
    let state = styled(finding.state.rawValue.padded(to: 7), finding.state == .deleted ? .yellow : .plain)
    var lines = ["  \(state)  \(path.padded(to: 58))  \(styled(facts.joined(separator: " · "), .dim))"]
    let summary = [
      finding.copies > 1 ? finding.copies.counting("copy", "copies") : nil, finding.detail,
      finding.thirdParty.map { "for \($0)" },
    ]
    let isNew = finding.baseline == .new && finding.accepted == nil
    let detail = [
      finding.location.printable, styled(summary.compactMap { $0 }.joined(separator: " · ").printable, .dim),
      styled(finding.marks.joined(separator: " · "), isNew ? .boldRed : .cyan),
    ].filter { !$0.isEmpty }
    if !detail.isEmpty { lines.append(Self.indent + detail.joined(separator: "   ")) }
    // A masked excerpt repeats the location; a revealed one is what the tester asked to see.
    if !finding.excerpt.hasSuffix("›") { lines.append(Self.indent + finding.excerpt.printable) }
    if let other = finding.otherPaths.first {
      let more = finding.otherPaths.count > 1 ? " and \((finding.otherPaths.count - 1).counting("more file"))" : ""
      lines.append("\(Self.indent)also in \(other.printable)\(more)")
    }
    return lines
  }

  private var absentSeeds: [String] {
    let absent = report.seeds.filter { $0.findings == 0 }
    guard !absent.isEmpty, !report.containers.isEmpty else { return [] }
    let isProved = absent.allSatisfy { report.doubt(aboutAbsenceOf: $0) == nil }
    let names = absent.map(\.name).joined(separator: ", ")
    return labelled("not found", [names], width: Self.indent.count, style: isProved ? .green : .yellow)
  }

  private var caveats: [String] {
    report.caveats(limit: Self.mostListed).flatMap { title, items in
      labelled(title, items, style: title == "Not done" ? .red : title == "Not searched" ? .yellow : .plain)
    }
  }

  private var footer: String {
    let gaps = report.gaps.isEmpty ? "" : "; \(report.gaps.count.counting("gap"))"
    let errors = report.errors.isEmpty ? "" : "; the audit was not completed"
    return styled(report.tally + gaps + errors, .bold)
  }

  private func labelled(_ label: String, _ items: [String], width: Int = labelWidth, style: Style) -> [String] {
    let lines = items.flatMap { $0.printable.wrapped(to: Self.width - width, hanging: "  ") }
    return lines.enumerated().map { index, line in
      (index == 0 ? styled(label.padded(to: width), style) : "".padded(to: width)) + line
    }
  }

  fileprivate enum Style: String {
    case plain = ""
    case bold = "1"
    case dim = "2"
    case red = "31"
    case green = "32"
    case yellow = "33"
    case cyan = "36"
    case boldRed = "1;31"
  }

  private func styled(_ text: String, _ style: Style) -> String {
    options.colour && style != .plain && !text.isEmpty ? "\u{1B}[\(style.rawValue)m\(text)\u{1B}[0m" : text
  }
}

extension Severity {
  fileprivate var style: TextReport.Style {
    switch self {
    case .critical: .boldRed
    case .high: .red
    case .medium: .yellow
    case .low: .cyan
    case .info: .dim
    }
  }
}

extension ReportDiff {
  /// `report` is the later of the two.
  package func text(in report: Report, options: RenderOptions) -> String { TextReport(report, options).text(of: self) }

  package var json: JSON { .of(["new": new, "fixed": fixed, "unchanged": unchanged, "notSearched": notSearched]) }
}
