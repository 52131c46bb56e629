import AtRestFindings
import AtRestModel
import AtRestSupport

/// The report for a terminal: the issues, worst first, and then what qualifies them.
struct TextReport {
  private static let labelWidth = 15
  /// The other formats have more.
  private static let mostListed = 10

  private let report: Report
  private let options: RenderOptions
  private let layout: TextLayout
  private let main: String?
  private let unopened: Unopened
  /// Of the containers that are there more than once.
  private let repeatedIDs: Set<String>

  init(_ report: Report, _ options: RenderOptions) {
    self.report = report
    self.options = options
    layout = TextLayout(options)
    main = report.mainContainer?.id
    unopened = Unopened(report)
    repeatedIDs = Set(
      report.containers.filter(\.kind.belongsToApp).grouped(by: \.id).filter { $0.count > 1 }.map { $0[0].id })
  }

  var text: String {
    let all = report.issues
    let open = all.keeping(.open)
    let serious = open.filter { $0.severity > .info }
    let minor = open.filter { $0.severity == .info && !$0.isDoneRight }
    let right = open.filter(\.isDoneRight)
    let known = serious.filter { $0.findings.allSatisfy { $0.baseline == .unchanged } }
    let current = serious.filter { $0.findings.contains { $0.baseline != .unchanged } }
    let accepted = all.keeping(.accepted)
    let aside = [
      ("Known", known), ("Worth a look", minor), ("Done right", right), ("Accepted", accepted),
      ("False alarms", all.keeping(.falseAlarm)),
    ]
    var sections = [header] + blocks(current)
    if options.listsPlaces {
      sections += blocks(aside.flatMap(\.1) + all.keeping(.control))
    } else {
      sections.append(aside.flatMap(brief))
    }
    return Self.joined(
      sections + [
        report.isBatch ? report.appTable(in: layout) : [], seeds + caveats,
        footer(serious, minor: minor, right: right.count, accepted: accepted.count),
      ])
  }

  /// The new and the fixed findings between two reports, of which this is the later.
  func text(of diff: ReportDiff) -> String {
    func line(_ finding: Finding) -> String {
      "\(finding.subject): \(finding.path.qualified(by: finding.container, unless: main))"
        + (finding.location.isEmpty ? "" : " › \(finding.location)")
    }
    let unknown = diff.notSearched.map(line)
    let unsought = diff.notSearched.map { $0.concerns.contains(.transient) ? "transient \($0.subject)" : $0.subject }
      .withoutRepeats.joined(separator: ", ")
    let tally =
      "\(diff.new.count.grouped) new, \(diff.fixed.count.grouped) fixed, \(diff.unchanged.count.grouped) unchanged"
      + (unsought.isEmpty ? "" : ", \(unknown.count.grouped) unknown (not searched for: \(unsought))")
    let new = Set(diff.new.map { [$0.input, $0.containerRoot, $0.container, $0.fingerprint] })
    let issues = report.issues.keeping { new.contains([$0.input, $0.containerRoot, $0.container, $0.fingerprint]) }
    return Self.joined(
      blocks(issues) + [
        labelled("fixed", diff.fixed.map(line), margin: IssueText.margin, style: .green),
        labelled("unknown", unknown, margin: IssueText.margin, style: .yellow),
        labelled("left out", report.omitted?.summary.map { [$0] } ?? [], margin: IssueText.margin, style: .plain),
        layout.lines((tally, .bold), margin: 0),
      ])
  }

  private static func joined(_ sections: [[String]]) -> String {
    sections.filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n")
  }

  private var header: [String] {
    let name = report.title ?? report.mainContainer?.appName
    let time = options.seconds.map { ", \(max(0.1, ($0 * 10).rounded() / 10)) s" } ?? ""
    let title = layout.lines((name.map { "\($0) (\(report.subject))" } ?? report.subject, .bold), margin: 0)
    let formats = Dictionary(report.containers.flatMap(\.formats), uniquingKeysWith: &+)
      .sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map { "\($0.key) (\($0.value.grouped))" }
    return layout.lines(title, endingWith: (report.volume + time, .plain), margin: 0)
      + (formats.isEmpty ? [] : layout.lines(("Decoded \(formats.joined(separator: ", "))", .dim), margin: 0))
  }

  private func text(of issue: Report.Issue) -> IssueText {
    let place = [issue.worst.input, issue.worst.containerRoot].filter { !$0.isEmpty }.joined(separator: "/")
    // A bundle that is only evidence has the id of the app's own container.
    let isAmbiguous = repeatedIDs.contains(issue.container) || issue.worst.rule == Rule.keyInBundle.id
    let container = isAmbiguous ? place : issue.container
    return IssueText(issue: issue, path: issue.path.qualified(by: container, unless: main), layout: layout)
  }

  private func blocks(_ issues: [Report.Issue]) -> [[String]] {
    var fixes = Memo<[String]>()
    return issues.map { text(of: $0).lines(listingPlaces: options.listsPlaces, fixes: &fixes) }
  }

  private func brief(_ label: String, _ issues: [Report.Issue]) -> [String] {
    let lines = issues.prefix(Self.mostListed).enumerated().flatMap { index, issue in
      text(of: issue).briefLines(
        label: index == 0 ? label : "", margin: Self.labelWidth)
    }
    let more = issues.count - Self.mostListed
    return lines + (more > 0 ? labelled("", ["and \(more.grouped) more"], style: .plain) : [])
  }

  private var seeds: [String] {
    guard !report.containers.isEmpty else { return [] }
    let controls = report.seeds.filter { $0.expected && $0.findings > 0 }
      .map { "\($0.name), in \($0.findings.counting("place"))" }
    let dismissed = Set(report.allFindings.filter(\.isFalseAlarm).map(\.seed))
    let absent = report.seeds.filter { $0.findings == 0 && !dismissed.contains($0.name) }
    let isProved = absent.allSatisfy { report.doubt(aboutAbsenceOf: $0) == nil }
    let listed = options.listsPlaces ? absent[...] : absent.prefix(4 * Self.mostListed)
    let more = absent.count > listed.count ? " and \((absent.count - listed.count).grouped) more" : ""
    let shut = report.unopenedCount.map { " (\($0))" } ?? ""
    let names = absent.isEmpty ? [] : [listed.map(\.name).joined(separator: ", ") + more + shut]
    return labelled("Control found", controls, style: .green)
      + labelled("Not found", names, style: isProved ? .green : .yellow)
  }

  private var caveats: [String] {
    let styles: [String: Colour] = ["Not done": .red, "Not searched": .yellow]
    let shut = UnopenedText(unopened: unopened, main: main).items(listingAll: options.listsPlaces)
    let others = report.caveats(gaps: unopened.otherGaps, limit: Self.mostListed)
    return labelled("Not opened", shut, style: .yellow)
      + others.flatMap { labelled($0.title, $0.items, style: styles[$0.title] ?? .plain) }
  }

  /// "2 issues in 20 places: 1 critical, 1 high".
  private func footer(_ issues: [Report.Issue], minor: [Report.Issue], right: Int, accepted: Int) -> [String] {
    let places = issues.flatMap(\.findings).reduce(0) { $0 + $1.placeCount }
    let severities = issues.grouped(by: \.severity).map { "\($0.count.grouped) \($0[0].severity.rawValue)" }
    let omitted = report.omitted?.findings.count ?? 0
    let hasBaseline = issues.contains { $0.worst.baseline != nil }
    let parts = [
      issues.isEmpty
        ? "No issues"
        : "\(issues.count.counting("issue")) in \(places.counting("place")): \(severities.joined(separator: ", "))",
      hasBaseline ? "\(issues.count { $0.findings.contains(where: \.isNew) }.grouped) new" : nil,
      minor.isEmpty ? nil : "\(minor.count.grouped) worth a look",
      right == 0 ? nil : "\(right.grouped) done right",
      accepted == 0 ? nil : "\(accepted.grouped) accepted",
      omitted == 0 ? nil : "\(omitted.counting("finding")) left out",
      report.unopenedCount,
      unopened.otherGaps.isEmpty ? nil : unopened.otherGaps.count.counting("gap"),
      report.errors.isEmpty ? nil : "the audit was not completed",
    ]
    let hasMore = !issues.isEmpty || !minor.isEmpty || right > 0 || report.opaque.count > UnopenedText.mostListed
    let hint = hasMore && !options.listsPlaces ? " (--places lists them)" : ""
    return layout.lines((parts.compactMap { $0 }.joined(separator: "; ") + hint, .bold), margin: 0)
  }

  private func labelled(_ label: String, _ items: [String], margin: Int = labelWidth, style: Colour)
    -> [String]
  {
    items.enumerated().flatMap { index, item in
      layout.lines((item, .plain), label: (index == 0 ? label : "", style), margin: margin, hanging: "  ")
    }
  }
}

extension ReportDiff {
  /// `report` is the later of the two.
  package func text(in report: Report, options: RenderOptions) -> String { TextReport(report, options).text(of: self) }

  package var json: JSON { .of(["new": new, "fixed": fixed, "unchanged": unchanged, "notSearched": notSearched]) }
}
