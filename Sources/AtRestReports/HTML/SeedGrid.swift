import AtRestFindings
import AtRestModel

/// The seeds against the kinds of place that they were found in.
struct SeedGrid {
  private let report: Report

  init(_ report: Report) {
    self.report = report
  }

  var markup: Markup {
    let cells = Dictionary(grouping: report.findings.enumerated().filter { $1.seed != nil }) {
      [$0.element.subject, $0.element.column]
    }
    let used = Set(cells.keys.map { $0[1] })
    let places = Finding.columns.filter(used.contains)
    let rows: [Markup] = report.seeds.map { seed in
      let row: [Markup] = places.map { place in
        guard let found = cells[[seed.name, place]], let worst = found.first else {
          return "<td class=\"muted\">·</td>"
        }
        let severity = worst.element.severity.rawValue
        return
          "<td><a class=\"badge \(severity)\" href=\"#f\(worst.offset)\" title=\"\(severity)\">\(found.count.grouped)</a></td>"
      }
      let absent: Markup = "<td colspan=\"\(max(1, places.count))\" class=\"muted\">not found</td>"
      return "<tr><th>\(seed.name)</th>\(seed.findings == 0 ? [absent] : row)</tr>"
    }
    return """
      <div class="scroll"><table class="grid"><thead><tr><th></th>\(places.map { "<th>\($0)</th>" })</tr></thead>
      <tbody>\(rows)</tbody></table></div>
      """
  }
}
