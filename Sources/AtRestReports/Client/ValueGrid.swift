import AtRestFindings
import AtRestModel

/// The test values and the detected secrets against the kinds of place that hold them.
struct ValueGrid {
  /// A proxy's capture can give thousands.
  private static let mostSeeds = 20

  private let report: Report
  /// Worst first.
  private let findings: [Finding]
  private let anchors: [String: String]

  init(_ share: AppShare, writeUps: [WriteUp]) {
    report = share.report
    findings = (share.issues + share.observations + share.accepted).flatMap(\.findings)
      .filter { $0.rule != Rule.snapshot.id }.sorted { $0.severity > $1.severity }
    let links = writeUps.flatMap { writeUp in writeUp.findings.map { ($0.fingerprint, writeUp.anchor) } }
    anchors = Dictionary(links) { first, _ in first }
  }

  var blocks: [Block] { table + omitted + absences }

  private var table: [Block] {
    let seeded = findings.filter { $0.seed != nil }.grouped(by: \.seed)
    var rows: [(name: Phrase, findings: [Finding])] = seeded.prefix(Self.mostSeeds).map { ("\($0[0].subject)", $0) }
    let rest = seeded.dropFirst(Self.mostSeeds)
    if !rest.isEmpty { rows.append(("\(rest.count.counting("more test value"))", Array(rest.joined()))) }
    rows += findings.filter { $0.seed == nil }.grouped(by: \.content.name).map {
      ("\($0[0].content.name) \(faint: "(detected)")", $0)
    }
    guard !rows.isEmpty else { return [] }
    let columns = Finding.columns.withoutRepeats.filter(Set(findings.map(\.column)).contains)
    let cells = rows.map { name, findings in
      let byColumn = Dictionary(grouping: findings, by: \.column)
      return [name] + columns.map { cell(byColumn[$0] ?? []) }
    }
    return [.group(.grid, [.table(header: ["Value"] + columns, rows: cells)])]
  }

  private func cell(_ findings: [Finding]) -> Phrase {
    let open = findings.filter { $0.accepted == nil }
    guard let worst = open.max(by: { $0.severity < $1.severity }) else {
      return "\(faint: findings.isEmpty ? "–" : "accepted")"
    }
    if worst.severity == .info && open.allSatisfy(\.isProperlyEncrypted) {
      return Phrase(.badge("Encrypted", tone: "pass"))
    }
    let badge: Phrase = "\(worst.severity)"
    let link = anchors[worst.fingerprint].map { Phrase(.link(badge, anchor: $0)) } ?? badge
    return "\(link)\(faint: open.count > 1 ? " ×\(open.count.grouped)" : "")"
  }

  private var omitted: [Block] {
    let names = (report.omitted?.findings ?? []).filter { !$0.isFalseAlarm }.map { $0.seed ?? $0.content.name }
      .withoutRepeats
    guard !names.isEmpty else { return [] }
    return [
      .paragraph("\(strong: "Found in places that this report leaves out:") \(names.listed(atMost: Self.mostSeeds)).")
    ]
  }

  private var absences: [Block] {
    guard !report.containers.isEmpty else { return [] }
    let absent = report.seeds.filter { !$0.expected && $0.findings == 0 }
    // Asking goes through every finding, and seeds that were not found differ only in their weak matches.
    let answers = absent.grouped { $0.weakMatches > 0 ? $0.weakMatchTests : [] }.map { seeds in
      (names: seeds.map(\.name), doubt: doubt(about: seeds[0]))
    }
    return answers.grouped(by: \.doubt).map { alike in
      let all = alike.flatMap(\.names)
      let names = all.listed(atMost: all.count > Self.mostSeeds ? 5 : .max)
      guard let doubt = alike[0].doubt else { return .paragraph("\(strong: "Not stored:") \(names).") }
      return .paragraph("\(strong: "Not ruled out:") \(names). \(doubt)")
    }
  }

  private func doubt(about seed: SeedSummary) -> String? {
    guard let doubt = report.doubt(aboutAbsenceOf: seed) else { return nil }
    return seed.weakMatches > 0
      ? "There are matches inside other data, perhaps by chance." : doubt.forClient.firstSentence
  }
}
