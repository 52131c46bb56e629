import AtRestFindings
import AtRestModel

/// The issues and gaps of each app in a batch, with its groups and extensions, worst first.
struct AppTable {
  private struct App: Hashable {
    let input: String
    let name: String
  }

  private static let severities = Severity.allCases.filter { $0 > .info }.sorted(by: >)

  /// Of each app that has any: its issues by severity, and then its gaps.
  private let rows: [(app: App, counts: [Int])]
  private let appCount: Int

  init(_ report: Report, issues: [Report.Issue]) {
    let appOf = Dictionary(report.containers.map { ([$0.input, $0.id], App(input: $0.input, name: $0.app)) }) {
      first, _ in first
    }
    let issuesByApp = Dictionary(grouping: issues) { appOf[[$0.worst.input, $0.container]] }
    let gapsByApp = Dictionary(grouping: report.gaps) { appOf[[$0.input, $0.container]] }
    let apps = Set(appOf.values).sorted { ($0.name, $0.input) < ($1.name, $1.input) }
    appCount = apps.count
    rows = apps.map { app in
      let counts = Self.severities.map { severity in issuesByApp[app]?.count { $0.severity == severity } ?? 0 }
      return (app: app, counts: counts + [gapsByApp[app]?.count ?? 0])
    }.filter { $0.counts.contains { $0 > 0 } }.sorted { $1.counts.lexicographicallyPrecedes($0.counts) }
  }

  func lines(in layout: TextLayout) -> [String] {
    guard !rows.isEmpty else { return [] }
    let header = Self.severities.map(\.rawValue) + ["gaps"]
    let room = max(8, layout.width - header.joined(separator: "  ").count - 4)
    let isAmbiguous = Set(rows.map(\.app.name)).count < rows.count
    let cells = rows.map { app, counts in
      let name = isAmbiguous ? "\(app.name) in \(app.input)" : app.name
      return [name.printable.elided(to: room)] + counts.map { $0 == 0 ? "-" : $0.grouped }
    }
    let others = appCount - rows.count
    return TextTable([["App"] + header] + cells, rightAligned: Set(1...header.count)).lines
      + (others > 0 ? layout.lines(("and \(others.grouped) more without issues or gaps", .dim), margin: 0) : [])
  }
}
