import AtRestFindings
import AtRestModel

/// A section to paste into a client's report.
struct MarkdownReport {
  let report: Report

  var text: String {
    let absent = report.seeds.filter { $0.findings == 0 }.map { Self.escaped($0.name) }
    let blocks: [[String]] =
      [
        ["# Data at rest: \(Self.escaped(report.subject))"],
        [
          "\(report.tally). \(report.volume) searched."
            + (absent.isEmpty ? "" : " Not found: \(absent.joined(separator: ", ")).")
        ],
        report.isBatch ? Self.table(report.appTable) : [],
        report.findings.isEmpty ? [] : ["## Findings"],
      ] + report.findings.enumerated().map(finding)
      + [["## Checklist"], Self.table(report.checklistTable), [Report.editionNote]]
      + report.caveats.map { ["## \($0.title)", ""] + $0.items.map { "- \(Self.escaped($0))" } }
    return blocks.filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n")
  }

  private func finding(_ index: Int, _ finding: Finding) -> [String] {
    ["### \(index + 1). \(finding.severity.rawValue.uppercased()): \(Self.escaped(finding.heading))", ""]
      + finding.facts.map { "- **\($0.label):** \($0.isCode ? Self.code($0.text) : Self.escaped($0.text))" }
  }

  private static func table(_ rows: [[String]]) -> [String] {
    let lines = rows.map { "| \($0.map(escaped).joined(separator: " | ")) |" }
    return lines.prefix(1) + ["|" + String(repeating: "---|", count: rows[0].count)] + lines.dropFirst()
  }

  private static func escaped(_ text: String) -> String {
    text.printable.unicodeScalars.map { scalar in
      scalar == "<"
        ? "&lt;"
        : scalar == "&" ? "&amp;" : "\\`*_[]>|#~$@".unicodeScalars.contains(scalar) ? "\\\(scalar)" : String(scalar)
    }.joined()
  }

  /// Not every renderer honours a code span, so text that could be markup is escaped instead.
  private static func code(_ text: String) -> String {
    text.unicodeScalars.contains { $0 == "`" || $0 == "<" } ? escaped(text) : "`\(text.printable)`"
  }
}
