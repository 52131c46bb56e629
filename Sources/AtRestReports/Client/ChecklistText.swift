import AtRestFindings
import AtRestModel

/// OWASP's storage tests for one app.
struct ChecklistText {
  private static let results: [(status: ChecklistItem.Status, label: String, tone: String)] = [
    (.fail, "Failed", "high"), (.pass, "Passed", "pass"), (.notAssessed, "Not assessed", "known"),
    (.byHand, "Manual test", "known"),
  ]

  private let chapter: AppChapter
  private var items: [ChecklistItem] { chapter.share.checklist }

  init(_ chapter: AppChapter) {
    self.chapter = chapter
  }

  var full: [Block] {
    let rows: [[Phrase]] = Self.results.flatMap { status, label, tone in
      items.filter { $0.status == status }.map { item in
        [Phrase(.badge(label, tone: tone)), test(item), "\(remark(on: item))"]
      }
    }
    return Block.section("Checklist", level: 2, [.table(header: ["Result", "Test", "Remark"], rows: rows)])
  }

  /// For a batch, in which `key` gives each test's references once.
  func short(remarkingOnPasses remark: String?) -> [Block] {
    let facts: [(label: String, text: Phrase)] = Self.results.compactMap { status, label, _ in
      let topics = items.filter { $0.status == status }.map(\.topic)
      let shut = status == .pass ? remark.map { " (\($0))" } : nil
      return topics.isEmpty ? nil : (label, "\(topics.joined(separator: ", ").capitalizedFirst)\(shut ?? "").")
    }
    return Block.section("Checklist", level: 3, [.facts(facts)])
  }

  var key: [Block] {
    let rows: [[Phrase]] = items.map { ["\($0.topic.capitalizedFirst)", test($0)] }
    return Block.section("The tests in each checklist", level: 2, [.table(header: ["Topic", "Test"], rows: rows)])
  }

  private func test(_ item: ChecklistItem) -> Phrase {
    Phrase(lines: ["\(item.title)", "\(faint: item.references.joined(separator: ", "))"])
  }

  private func remark(on item: ChecklistItem) -> String {
    let report = chapter.share.report
    switch item.status {
    case .fail:
      let numbers = chapter.writeUps.filter { item.isFailed(by: $0.findings) }.map(\.number.description)
      if !numbers.isEmpty { return "\(numbers.count == 1 ? "Issue" : "Issues") \(numbers.listed(atMost: 8))." }
      return item.isFailed(by: chapter.share.accepted.flatMap(\.findings))
        ? "An accepted risk." : "Findings that this report leaves out."
    case .pass:
      return item.detail
    case .byHand:
      return "A search of files cannot settle this."
    case .notAssessed:
      let lacking = report.materialLacking(for: item)
      if !lacking.isEmpty { return "Needs \(lacking.listed())." }
      return report.seeds.allSatisfy(\.expected) ? "Needs test values." : item.detail.forClient.firstSentence
    }
  }
}
