import AtRestFindings
import AtRestModel

/// The report that a consultant hands to a client. It names no local path and none of atrest's options.
struct ClientReport {
  private let report: Report
  private let names: LocalNames
  private let chapters: [AppChapter]
  /// The apps without a finding, if there are too many for a chapter each, as there are on any phone.
  private let quiet: [AppChapter]
  private let told: [AppChapter]

  init(_ report: Report) {
    self.report = report
    names = LocalNames(report)
    chapters = AppChapter.all(of: report.appShares, names: names)
    let empty = chapters.filter(\.share.report.allFindings.isEmpty)
    quiet = empty.count > 20 ? empty : []
    told = quiet.isEmpty ? chapters : chapters.filter { !$0.share.report.allFindings.isEmpty }
  }

  private var apps: [AppChapter] { chapters.filter { $0.share.main != nil } }
  private var isBatch: Bool { chapters.count > 1 }

  var title: String {
    if let title = report.title, !title.isEmpty { return title }
    if isBatch { return apps.count.counting("app") }
    let inputs = report.containers.map { names[$0.input] }.withoutRepeats
    return apps.first?.name ?? (inputs.isEmpty ? "No data" : inputs.listed(atMost: 2))
  }

  var blocks: [Block] {
    let scope = ScopeText(report: report, names: names)
    let limits = LimitsText(
      report: report, names: names, checklists: (isBatch ? apps : chapters).map(\.share.checklist))
    let summary = SummaryText(report: report, chapters: chapters)
    var blocks = [cover] + limits.alert
    blocks += Block.section("Scope", level: 2, scope.blocks)
    blocks += Block.section("Summary", level: 2, [summary.block] + (isBatch ? appTable : chapters[0].overview))
    blocks += isBatch ? told.map(\.inBatch) + quietApps : chapters[0].alone
    blocks += Block.section("What was not assessed", level: 2, [limits.paragraph])
    blocks += isBatch ? ChecklistText(chapters[0]).key : ChecklistText(chapters[0]).full
    blocks += limits.appendix
    return blocks + [.group(.small, [.paragraph("Made with atrest \(atrestVersion). \(Report.editionNote)")])]
  }

  private var cover: Block {
    let facts = (isBatch ? [] : chapters[0].identity) + [report.date].compactMap { $0 }.map { ("Date", "\($0)") }
    let heading: [Block] = [.heading(level: 1, "\(title)"), .paragraph("Assessment of data stored on iOS")]
    return .group(.cover, heading + (facts.isEmpty ? [] : [.facts(facts)]))
  }

  /// Those whose checklists are the same share one.
  private var quietApps: [Block] {
    quiet.grouped { $0.share.checklist.map(\.status) }.map { alike in
      let heading: Block = .heading(level: 2, "\(alike.count.counting("app")) in which nothing was found")
      let names = alike.map { chapter in chapter.name + (chapter.share.report.unopenedCount.map { " (\($0))" } ?? "") }
      let list: Block = .paragraph("\(faint: names.listed())")
      return .group(.app, [.group(.cover, [heading]), list] + ChecklistText(alike[0]).short(remarkingOnPasses: nil))
    }
  }

  private var appTable: [Block] {
    let rows: [[Phrase]] = told.map { chapter in
      let name = Phrase(.link("\(chapter.name)", anchor: chapter.anchor))
      let counts: [Phrase] = zip(Severity.ofIssues, chapter.share.counts).map { severity, count in
        count == 0 ? "\(faint: "–")" : Phrase(.badge(count.grouped, tone: severity.rawValue))
      }
      let statuses = chapter.share.checklist.map(\.status)
      let (failed, passed) = (statuses.count { $0 == .fail }, statuses.count { $0 == .pass })
      let tally = failed + passed == 0 ? "Not assessed" : "\(failed) failed, \(passed) passed"
      let shut = chapter.share.report.unopenedCount.map { ", \($0)" } ?? ""
      let tests = chapter.share.main == nil ? "" : tally + shut
      return ["\(name)\(faint: chapter.share.version.map { " " + $0 } ?? "")"] + counts + ["\(tests)"]
    }
    let header = ["App"] + Severity.ofIssues.map(\.rawValue.capitalizedFirst) + ["Storage tests"]
    return rows.isEmpty ? [] : [.group(.grid, [.table(header: header, rows: rows)])]
  }
}
