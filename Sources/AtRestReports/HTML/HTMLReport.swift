import AtRestFindings
import AtRestModel

/// One self-contained page. It is complete without its script, which only filters.
struct HTMLReport {
  let report: Report

  var text: String {
    let page: Markup = """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
      <title>Data at rest: \(report.subject)</title>
      <style>\(Self.style)</style>
      </head>
      <body>
      <header>
      <p class="muted">Data at rest · atrest \(atrestVersion)</p>
      <h1>\(report.subject)</h1>
      <p>\(report.tally). \(report.volume) searched\(report.gaps.isEmpty ? "" : ", with " + report.gaps.count.counting("gap")).</p>
      \(report.errors.map { "<p class=\"alert\">The audit was not completed: \($0)</p>" })
      </header>
      \(summary)
      \(report.isBatch ? section("Apps", table(report.appTable)) : nil)
      \(report.seeds.isEmpty ? nil : section("Where each value is", SeedGrid(report).markup))
      \(report.findings.isEmpty ? nil : section("Findings", findings))
      \(snapshots)
      \(section("Checklist", checklist))
      \(report.caveats.map { section($0.title, "<ul>\($0.items.map { "<li>\($0)</li>" })</ul>") })
      <script>\(Self.script)</script>
      </body>
      </html>

      """
    return page.source
  }

  private func section(_ title: String, _ body: Markup) -> Markup { "<section><h2>\(title)</h2>\(body)</section>" }

  private func table(_ rows: [[String]]) -> Markup {
    let head: [Markup] = rows[0].map { "<th>\($0)</th>" }
    let body: [Markup] = rows.dropFirst().map { "<tr>\($0.map { "<td>\($0)</td>" })</tr>" }
    return "<div class=\"scroll\"><table><thead><tr>\(head)</tr></thead><tbody>\(body)</tbody></table></div>"
  }

  private var summary: Markup {
    /// A zero that rests on no evidence is shown as a question mark.
    func tile(_ count: Int, _ label: String, _ style: String = "", isKnown: Bool = true) -> Markup {
      "<div class=\"tile \(count == 0 ? "zero" : style)\"><b>\(count > 0 || isKnown ? count.grouped : "?")</b>\(label)</div>"
    }
    let severities = Severity.allCases.reversed().map { severity in
      tile(report.findings.count { $0.severity == severity }, severity.rawValue, severity.rawValue)
    }
    let serious = report.findings.filter { $0.severity > .info }
    let exposures = [
      tile(serious.count { $0.backup.status == .included }, "in backups"),
      tile(
        serious.count { $0.protection.class == .unprotected }, "of class none",
        isKnown: serious.allSatisfy { $0.protection.class != .unknown }),
      tile(serious.count { $0.protection.class == .unknown }, "of unknown class"),
      tile(
        serious.count { $0.fileSharing == true }, "open to file sharing",
        isKnown: report.containers.contains { $0.coverage.contains(.bundle) }),
      tile(serious.count { $0.state == .deleted }, "deleted, recoverable"),
    ]
    return """
      <div class="pair">\(section("Severity", "<div class=\"tiles\">\(severities)</div>"))
      \(section("Exposure at a glance", "<div class=\"tiles\">\(exposures)</div>"))</div>
      """
  }

  private var findings: Markup {
    func menu(_ label: String, _ values: [String]) -> Markup {
      let options: [Markup] = values.withoutRepeats.map { "<option>\($0)</option>" }
      return
        "<select data-field=\"\(label)\" aria-label=\"\(label)\"><option value=\"\">Any \(label)</option>\(options)</select>"
    }
    let all = report.findings
    let menus =
      [
        menu("severity", all.map(\.severity.rawValue)), menu("value", all.map(\.subject)),
        menu("state", all.map(\.state.rawValue)),
        menu("backup", all.map(\.backup.phrase)),
      ] + (report.containers.count > 1 ? [menu("container", all.map(\.container))] : [])
    let main = report.mainContainer?.id
    return """
      <div id="filters" hidden><input type="search" placeholder="Search" aria-label="Search">\(menus)
      <output class="muted"></output></div>
      \(all.enumerated().map { row($1, index: $0, main: main) })
      """
  }

  private func row(_ finding: Finding, index: Int, main: String?) -> Markup {
    let facts: [Markup] = finding.facts.map {
      "<dt>\($0.label)</dt><dd\($0.isCode ? Markup(stringLiteral: " class=\"code\"") : nil)>\($0.text)</dd>"
    }
    let tags =
      (finding.state == .deleted ? ["deleted"] : []) + [finding.backup.phrase]
      + (finding.protection.class == .unprotected ? ["class none"] : [])
      + (finding.fileSharing == true ? ["file sharing"] : []) + finding.marks
    return """
      <details class="finding" id="f\(index)" data-severity="\(finding.severity.rawValue)" data-value="\(finding.subject)" \
      data-state="\(finding.state.rawValue)" data-backup="\(finding.backup.phrase)" data-container="\(finding.container)">
      <summary><span class="badge \(finding.severity.rawValue)">\(finding.severity.rawValue)</span><b>\(finding.subject)</b>
      <span class="place"><span class="code">\(finding.path.qualified(by: finding.container, unless: main))</span>
      <span class="muted">\(finding.location)</span></span><span class="muted tags">\(tags.joined(separator: " · "))</span></summary>
      <dl>\(facts)</dl></details>
      """
  }

  private var snapshots: Markup? {
    var seen = Set<String>()
    let figures: [Markup] = report.findings.compactMap { finding in
      guard let picture = finding.thumbnail, seen.insert(picture).inserted else { return nil }
      return
        "<figure><img alt=\"Snapshot\" src=\"data:image/png;base64,\(picture)\"><figcaption class=\"code\">\(finding.path)</figcaption></figure>"
    }
    return figures.isEmpty ? nil : section("Snapshots", "<div class=\"figures\">\(figures)</div>")
  }

  private var checklist: Markup {
    let rows: [Markup] = report.checklist.map { item in
      let style = item.status == .fail ? "high" : item.status == .pass ? "pass" : "info"
      return """
        <tr><td><span class="badge \(style)">\(item.status.rawValue)</span></td><td><b>\(item.title)</b><br>\(item.detail)</td>\
        <td class="muted">\(item.references.joined(separator: ", "))</td></tr>
        """
    }
    return "<table class=\"checklist\"><tbody>\(rows)</tbody></table><p class=\"muted\">\(Report.editionNote)</p>"
  }
}
