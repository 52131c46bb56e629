import AtRestFindings
import AtRestModel

/// JUnit XML: a test for each finding, gap and unopened place, and each seed that was not found. It fails exactly when
/// the run does, and skips what is not proved.
struct JUnitReport {
  private struct Case {
    enum Outcome: String {
      case failure, error, skipped
    }

    let group: String
    let name: String
    var outcome: Outcome?
    var message = ""
    var lines: [String] = []

    var markup: Markup {
      let body: [Markup] = lines.map { "\($0)" }
      let result: Markup? = outcome.map { "<\($0.rawValue) message=\"\(message)\">\(body)</\($0.rawValue)>" }
      return "  <testcase classname=\"\(group)\" name=\"\(name)\">\(result)</testcase>"
    }
  }

  private let cases: [Case]

  init(_ report: Report, _ options: RenderOptions) {
    let failing = Set(report.failingFindings(atOrAbove: options.failOn))
    let findings = report.findings.map { finding in
      Case(
        group: finding.container, name: "\(finding.subject) in \(finding.path) [\(finding.fingerprint.prefix(8))]",
        outcome: failing.contains(finding) ? .failure : .skipped,
        message: "\(finding.severity.rawValue): \(finding.sentence)",
        lines: finding.facts.map { "\($0.label): \($0.text)" })
    }
    let unopened = Unopened(report)
    let shut = unopened.places.map { place in
      Case(
        group: place.opaque.container, name: "\(place.opaque.path)\(place.within) is opened", outcome: .skipped,
        message: "not opened: \(place.remark)")
    }
    let gaps = unopened.otherGaps.map { gap in
      Case(
        group: gap.container, name: "\(gap.path) is searched in full",
        outcome: gap.reason.failsRun && !options.allowsGaps ? .error : .skipped,
        message: "\(gap.reason.rawValue): \(gap.detail)")
    }
    let seeds = report.seeds.filter { $0.findings == 0 && !$0.expected }.map { seed in
      let doubt = report.doubt(aboutAbsenceOf: seed)
      return Case(
        group: "seeds", name: "\(seed.name) is not stored", outcome: doubt == nil ? nil : .skipped, message: doubt ?? ""
      )
    }
    let exclusions = report.exclusionSummaries.map {
      Case(group: "audit", name: $0, outcome: .skipped, message: "excluded")
    }
    let omitted = report.omitted?.summary.map {
      [Case(group: "audit", name: $0, outcome: .skipped, message: "left out")]
    }
    let audit = Case(
      group: "audit", name: "the audit is done as asked", outcome: report.errors.isEmpty ? nil : .error,
      message: report.errors.first ?? "", lines: report.errors)
    cases = findings + gaps + shut + seeds + exclusions + (omitted ?? []) + [audit]
  }

  var text: String {
    func count(_ outcome: Case.Outcome) -> Int { cases.count { $0.outcome == outcome } }
    let totals: Markup = #"tests="\#(cases.count)" failures="\#(count(.failure))" errors="\#(count(.error))""#
    let document: Markup = """
      <?xml version="1.0" encoding="UTF-8"?>
      <testsuites name="atrest" \(totals)>
      <testsuite name="atrest" \(totals) skipped="\(count(.skipped))">
      \(cases.map(\.markup))
      </testsuite>
      </testsuites>

      """
    return document.source
  }
}
