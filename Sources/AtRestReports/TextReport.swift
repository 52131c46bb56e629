import AtRestModel

/// The report for a terminal: grouped by seed, worst first.
struct TextReport {
  private static let indent = String(repeating: " ", count: 11)
  private static let labelWidth = 15
  private static let width = 118
  /// The JSON report has them all.
  private static let mostGapsOfAKind = 10

  private let report: Report
  private let options: RenderOptions

  init(_ report: Report, _ options: RenderOptions) {
    self.report = report
    self.options = options
    let proper = report.containers.filter { $0.kind == .app }
    main = report.containers.count == 1 ? report.containers.first : proper.count == 1 ? proper.first : nil
  }

  var text: String {
    let groups = Dictionary(grouping: report.findings, by: \.subject)
    let subjects = report.findings.map(\.subject).withoutRepeats
    let sections = [header] + subjects.map { group(groups[$0] ?? []) } + [absentSeeds, caveats, [footer]]
    return sections.filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n")
  }

  /// The only container, or the only app's own, whose paths need no qualifying.
  private let main: ContainerSummary?

  private func qualified(_ path: String, in container: String) -> String {
    container == main?.id ? path : "\(container): \(path)"
  }

  private var header: [String] {
    guard !report.containers.isEmpty else { return [] }
    let files = report.containers.reduce(0) { $0 + $1.files }
    let bytes = report.containers.reduce(0) { $0 + $1.bytes }
    let time = options.seconds.map { ", \(max(0.1, ($0 * 10).rounded() / 10)) s" } ?? ""
    let others = report.containers.count > 1 ? " and \((report.containers.count - 1).counting("other container"))" : ""
    let title = main.map { $0.id.printable + others } ?? report.containers.count.counting("container")
    let formats = Dictionary(report.containers.flatMap(\.formats), uniquingKeysWith: +)
      .sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map { "\($0.value.grouped) \($0.key.printable)" }
    let decoded = formats.isEmpty ? [] : "Decoded \(formats.joined(separator: ", "))".wrapped(to: Self.width)
    return ["\(styled(title, .bold))   \(files.counting("file")), \(bytes.byteSize)\(time)"]
      + decoded.map { styled($0, .dim) }
  }

  private func group(_ findings: [Finding]) -> [String] {
    guard let worst = findings.first else { return [] }
    let isControl = report.seeds.contains { $0.expected && $0.name == worst.seed }
    let label =
      isControl
      ? styled("EXPECTED ", .green) : styled(worst.severity.rawValue.uppercased().padded(to: 9), worst.severity.style)
    var lines = ["\(label)  \(styled(worst.subject.printable, .bold))   \(findings.count.counting("place"))"]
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
    let path = qualified(finding.path, in: finding.container).printable
    var facts = [finding.backup.phrase, finding.protection.phrase]
    if finding.fileSharing == true { facts.append("file sharing") }
    if showingSeverity { facts.append(finding.severity.rawValue) }
    let state = styled(finding.state.rawValue.padded(to: 7), finding.state == .deleted ? .yellow : .plain)
    var lines = ["  \(state)  \(path.padded(to: 58))  \(styled(facts.joined(separator: " · "), .dim))"]
    let copies = finding.copies > 1 ? finding.copies.counting("copy", "copies") : ""
    let remarks = [copies, finding.detail ?? "", finding.thirdParty.map { "for \($0)" } ?? ""].filter { !$0.isEmpty }
    let detail = [finding.location.printable, styled(remarks.joined(separator: " · ").printable, .dim)].filter {
      !$0.isEmpty
    }
    if !detail.isEmpty { lines.append(Self.indent + detail.joined(separator: "   ")) }
    // A masked excerpt repeats the location; a revealed one is what the tester asked to see.
    if !finding.excerpt.contains("‹") { lines.append(Self.indent + finding.excerpt.printable) }
    if let other = finding.otherPaths.first {
      let more = finding.otherPaths.count > 1 ? " and \((finding.otherPaths.count - 1).counting("more file"))" : ""
      lines.append("\(Self.indent)also in \(other.printable)\(more)")
    }
    return lines
  }

  private var absentSeeds: [String] {
    let names = report.seeds.filter { $0.findings == 0 }.map(\.name.printable)
    guard !names.isEmpty, !report.containers.isEmpty else { return [] }
    return labelled("not found", [names.joined(separator: ", ")], width: Self.indent.count, style: .green)
  }

  private var caveats: [String] {
    let gaps = Gap.Reason.allCases.flatMap { reason in
      let gaps = report.gaps.filter { $0.reason == reason }
      let shown = gaps.prefix(Self.mostGapsOfAKind).map { gap in
        "\(qualified(gap.path, in: gap.container)) (\(reason.rawValue)): \(gap.detail)"
      }
      let hidden = gaps.count - shown.count
      return shown + (hidden > 0 ? ["and \(hidden.grouped) more \(reason.rawValue); --format json lists them all"] : [])
    }
    let weak = report.seeds.filter { $0.weakMatches > 0 }.map {
      "\($0.name) occurs \($0.weakMatches.counting("time")) inside longer words or binary data, most likely by chance "
        + "(--weak-matches lists them)"
    }
    return labelled("Not searched", gaps, style: .yellow) + labelled("Not counted", weak, style: .plain)
      + labelled("Not known", report.notes, style: .plain) + labelled("Not done", report.errors, style: .red)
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
