import AtRestFindings
import AtRestModel

/// What the report cannot vouch for.
struct LimitsText {
  private static let mostListed = 20

  let report: Report
  let names: LocalNames
  /// One for each app.
  let checklists: [[ChecklistItem]]

  var alert: [Block] {
    guard !report.errors.isEmpty else { return [] }
    let warning: Phrase = "\(strong: "This assessment is incomplete.") There may be issues that it does not list:"
    return [.group(.alert, [.paragraph(warning)] + list(report.errors, of: "error"))]
  }

  var paragraph: Block {
    let apps = checklists.count > 1 ? ", for some or all of the apps," : ""
    let sentences = [
      topics(.notAssessed).map { "The material did not allow\(apps) a verdict on \($0)." },
      topics(.byHand).map { "\($0.capitalizedFirst) need a manual test." }, unsearched, excluded,
    ]
    return .paragraph("\(sentences.compactMap { $0 }.joined(separator: " "))")
  }

  var appendix: [Block] {
    let main = report.mainContainer?.id
    let hasSeveralInputs = Set(report.containers.map(\.input)).count > 1
    // Those that may have lost whole files come first.
    let gaps = report.gaps.filter(\.reason.failsRun) + report.gaps.filter { !$0.reason.failsRun }
    let unsearched = Block.list(gaps, of: "such place", atMost: Self.mostListed) { gap in
      let path = gap.path.qualified(by: names.shortened(gap.container), unless: main)
      let input = hasSeveralInputs ? " in \(names[gap.input])" : ""
      return "\(code: path)\(input), \(Self.word(for: gap.reason)): \(names.shortened(gap.detail).forClient)"
    }
    let excluded = Block.list(report.exclusions.grouped(by: \.pattern), of: "exclusion", atMost: Self.mostListed) {
      "\(code: names.shortened($0[0].pattern)), left out: \($0.count.counting("file")), such as \(code: $0[0].path)"
    }
    // The summary and the checklist say in their own words that there were no test values.
    let notes = report.notes.filter { !$0.hasPrefix("No seeds were given") }
    // An entry of the config that matches nothing is the tester's housekeeping.
    let warnings = report.warnings.filter { !$0.contains(" is stale: ") }
    return Block.section("Files that were not searched in full", level: 2, unsearched + excluded)
      + Block.section("What the material does not show", level: 2, list(notes, of: "note"))
      + Block.section("Remarks on the test", level: 2, list(warnings, of: "remark"))
  }

  private func list(_ messages: [String], of noun: String) -> [Block] {
    Block.list(messages, of: noun, atMost: Self.mostListed) { "\(names.shortened(message: $0).forClient)" }
  }

  private func topics(_ status: ChecklistItem.Status) -> String? {
    let tests = checklists.joined().grouped(by: \.title).filter { $0.contains { $0.status == status } }
    return tests.isEmpty ? nil : tests.map { $0[0].topic }.listed()
  }

  private var unsearched: String? {
    let files = report.gaps.grouped { [$0.input, $0.container, $0.path] }.map { $0[0].reason }
    guard !files.isEmpty else { return nil }
    let causes = files.grouped { $0 }.map { "\($0.count.grouped) \(Self.word(for: $0[0]))" }.listed()
    return "\(files.count.counting("file or folder", "files or folders")) could not be searched in full (\(causes))."
  }

  private var excluded: String? {
    let count = report.exclusions.count
    return count == 0 ? nil : "\(count.counting("file was", "files were")) left out of the search."
  }

  private static func word(for reason: Gap.Reason) -> String {
    switch reason {
    case .limit: "too large or too deeply nested"
    case .unsupported: "of an unsupported format"
    case .encrypted: "apparently encrypted"
    case .unreadable, .missing, .damaged: reason.rawValue
    }
  }
}
