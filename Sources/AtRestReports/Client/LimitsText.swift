import AtRestFindings
import AtRestModel

/// What the report cannot vouch for.
struct LimitsText {
  private static let mostListed = 20

  private let report: Report
  private let names: LocalNames
  /// One for each app.
  private let checklists: [[ChecklistItem]]
  private let unopened: Unopened

  init(report: Report, names: LocalNames, checklists: [[ChecklistItem]]) {
    self.report = report
    self.names = names
    self.checklists = checklists
    unopened = Unopened(report)
  }

  var alert: [Block] {
    guard !report.errors.isEmpty else { return [] }
    let warning: Phrase = "\(strong: "This assessment is incomplete.") There may be issues that it does not list:"
    return [.group(.alert, [.paragraph(warning)] + list(report.errors, of: "error"))]
  }

  var paragraph: Block {
    let apps = checklists.count > 1 ? ", for some or all of the apps," : ""
    let sentences = [
      topics(.notAssessed).map { "The material did not allow\(apps) a verdict on \($0)." },
      topics(.byHand).map { "\($0.capitalizedFirst) need a manual test." }, unsearched, shut, excluded,
    ]
    return .paragraph("\(sentences.compactMap { $0 }.joined(separator: " "))")
  }

  var appendix: [Block] {
    let main = report.mainContainer?.id
    let hasSeveralInputs = Set(report.containers.map(\.input)).count > 1
    func file(_ path: String, in container: String, of input: String) -> Phrase {
      let path = path.qualified(by: names.shortened(container), unless: main)
      return "\(code: path)\(hasSeveralInputs ? " in \(names[input])" : "")"
    }
    // Those that may have lost whole files come first.
    let gaps = unopened.otherGaps.filter(\.reason.failsRun) + unopened.otherGaps.filter { !$0.reason.failsRun }
    let unsearched = Block.list(gaps, of: "such place", atMost: Self.mostListed) { gap in
      let file = file(gap.path, in: gap.container, of: gap.input)
      return "\(file), \(Self.word(for: gap.reason)): \(names.shortened(gap.detail).forClient)"
    }
    let shut = Block.list(unopened.places, of: "such place", atMost: Self.mostListed) { place in
      let file = file(
        place.opaque.path + names.shortened(place.within), in: place.opaque.container, of: place.opaque.input)
      return "\(file) \(place.appearance)"
    }
    let excluded = Block.list(report.exclusions.grouped(by: \.pattern), of: "exclusion", atMost: Self.mostListed) {
      "\(code: names.shortened($0[0].pattern)), left out: \($0.count.counting("file")), such as \(code: $0[0].path)"
    }
    // The summary and the checklist say in their own words that there were no test values.
    let notes = report.notes.filter { !$0.hasPrefix("No seeds were given") }
    // An entry of the config that matches nothing is the tester's housekeeping.
    let warnings = report.warnings.filter { !$0.contains(" is stale: ") }
    return Block.section("Files that were not searched in full", level: 2, unsearched + excluded)
      + Block.section("Places that were not opened", level: 2, shut)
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
    let files = unopened.otherGaps.grouped { [$0.input, $0.container, $0.path] }.map { $0[0].reason }
    guard !files.isEmpty else { return nil }
    let causes = files.grouped { $0 }.map { "\($0.count.grouped) \(Self.word(for: $0[0]))" }.listed()
    return "\(files.count.counting("file or folder", "files or folders")) could not be searched in full (\(causes))."
  }

  private var shut: String? {
    guard !unopened.places.isEmpty else { return nil }
    let places = unopened.places.count.counting("place looks encrypted and was", "places look encrypted and were")
    return "\(places) not opened, so neither the content nor the safety of the key is known. "
      + "That might be settled with \(unopened.needs.map(\.material).joined(separator: " or "))."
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
